// Chooses the findings to show: each mistake once, each remark once, and with `--base` only what is new.
import { groupBy } from '../base/collections.js';
import type { Diagnostic, Problem } from '../base/diagnostic.js';
import { fileOf } from '../base/problem-list.js';
import { lineAt, type Span, textOf } from '../base/source-file.js';
import { plural } from '../base/wording.js';

/** The codes of single files' checks that say the same as each of these, if they are at the same place. */
const SAID_ALREADY: Readonly<Record<string, readonly string[]>> = {
  'file-unloaded': ['target-invalid'],
  'setting-ignored': ['setting-misspelt'],
  'link-broken': ['link-broken', 'target-invalid'],
};
/** Each of these is a slip of its own, however alike their words are. */
const SLIPS = ['fence-unclosed', 'hidden-character', 'secret-exposed', 'conflict-markers', 'frontmatter-invalid'];
const FEWEST_FILES_GROUPED = 3;

function spanOf({ at }: Problem): Span | undefined {
  return typeof at === 'object' ? at : undefined;
}

function overlap(a: Problem, b: Problem): boolean {
  const [one, other] = [spanOf(a), spanOf(b)];
  return one !== undefined && other !== undefined && one.start < other.end && other.start < one.end;
}

/** Joins what the checks of single files found with what the checks of the repository found. */
export function merged(ofFiles: readonly Problem[], ofRepository: readonly Problem[]): Problem[] {
  const byFile = groupBy(ofFiles, fileOf);
  const explained = new Map<Problem, Problem>();
  const stale = new Map<string, Problem | undefined>();
  const others = ofRepository.filter((problem) => {
    const { code, message, help } = problem;
    const earlier = byFile.get(fileOf(problem)) ?? [];
    // A file that cannot be read, or lacks what it must have, has been reported for that.
    if (code === 'file-unloaded' && !spanOf(problem))
      return !earlier.some(
        (other) => other.severity === 'error' || /frontmatter|description/.test(other.code + other.message),
      );
    if (earlier.some((other) => SAID_ALREADY[code]?.includes(other.code) && overlap(other, problem))) return false;
    if (code !== 'path-stale' && code !== 'link-broken') return true;
    const link = earlier.find((other) => other.code === 'link-broken' && overlap(other, problem));
    if (link && code === 'path-stale' && !link.fix) explained.set(link, { ...link, message, help });
    // One path that a file names many times is one mistake.
    const key = `${fileOf(problem)}\0${'removed' in problem ? problem.removed : message}`;
    if (link || !stale.has(key)) stale.set(key, link ? undefined : problem);
    return false;
  });
  const paths = [...stale.values()].filter((problem) => problem !== undefined);
  return [...ofFiles.map((problem) => explained.get(problem) ?? problem), ...others, ...paths];
}

/** Lines move and counts change with any edit, so neither tells one finding from another. */
function identityOf(problem: Problem, renames: ReadonlyMap<string, string> = new Map()): string {
  const { code, message } = problem;
  const [file, span] = [fileOf(problem), spanOf(problem)];
  const subject = span && (code === 'path-stale' || code === 'link-broken') && textOf(span);
  const words = subject || message.replaceAll(file, '').replace(/(?<= )\d[\d,]*(?: \w+)?/g, '');
  return [code, renames.get(file) ?? file, words].join('\0');
}

/** Those of today's findings that the base did not have. `renames` gives the new path of each file that moved. */
export function newSince(
  base: readonly Problem[],
  today: readonly Problem[],
  renames: ReadonlyMap<string, string>,
): Problem[] {
  const known = groupBy(base, (problem) => identityOf(problem, renames));
  const lineOf = (problem: Problem): string => {
    const span = spanOf(problem);
    return span ? textOf(lineAt(span.source, span.start)) : '';
  };
  return [...groupBy(today, (problem) => identityOf(problem))].flatMap(([identity, problems]) => {
    const before = known.get(identity) ?? [];
    const lines = new Set(before.map(lineOf));
    // Where there are more than before, the new ones are those on new lines.
    return problems
      .toSorted((a, b) => Number(lines.has(lineOf(b))) - Number(lines.has(lineOf(a))))
      .slice(before.length);
  });
}

/** A remark that holds for many files is made at the first, and names the others. */
export function withRemarksOnce(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const groups = groupBy(diagnostics, (each) =>
    each.fix || SLIPS.includes(each.code) ? each : `${each.code}\0${each.message}`,
  );
  const grouped = new Map<Diagnostic, Diagnostic[]>();
  for (const [first, ...rest] of groups.values()) {
    const files = new Set([first, ...rest].map((each) => each?.file));
    if (!first || files.size < FEWEST_FILES_GROUPED) continue;
    const alsoAt = rest.map(({ file = '', line = 1 }) => ({ file, line }));
    grouped.set(first, [
      { ...first, message: `${first.message} (here and in ${plural(files.size - 1, 'more file')})`, alsoAt },
    ]);
    for (const other of rest) grouped.set(other, []);
  }
  return diagnostics.flatMap((each) => grouped.get(each) ?? each);
}
