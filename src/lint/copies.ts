// Text that a model gets twice, and copies for two runtimes that no longer say the same.
import { groupBy, remembered } from '../base/collections.js';
import type { Problem } from '../base/diagnostic.js';
import type { Span } from '../base/source-file.js';
import { formatNumber, listOf, plural } from '../base/wording.js';
import { isUnder, nameOf } from '../loading/paths.js';
import type { RepoFile } from '../loading/repo-file.js';
import type { Repository } from '../loading/repository.js';
import type { Loaded } from '../loading/session.js';
import { stemOf } from '../loading/shelves.js';
import type { Survey } from '../loading/survey.js';
import type { View } from './view.js';

/** Shorter lines, such as headings and fences, are the same by chance. */
const SHORTEST_LINE = 12;
/** A line in more files than this is a form that they all follow. It also bounds the pairs to compare. */
const MOST_HOLDERS = 8;
const MANY_CHARACTERS = 1000;
const RUNTIME_WORDS = /\b(?:claude(?:[ -]code)?|codex|gemini(?: cli)?|(?:github )?copilot|cursor|opencode|agents)\b/g;
/** A manifest has put it in each of its files on purpose. */
const NAMED_BLOCK = /<!-- promptc:start \S+ -->(?:(?!<!-- promptc:)[\s\S])*<!-- promptc:end \S+ -->/g;

type Lines = ReadonlyMap<string, Span>;

const linesByFile = new WeakMap<RepoFile, Lines>();

/** The lines of a file's body, without what differs between runtimes or formatters. */
function linesOf(file: RepoFile): Lines {
  const known = linesByFile.get(file);
  if (known) return known;
  const lines = new Map<string, Span>();
  const bodyStart = file.frontmatter?.bodyStart ?? 0;
  const ownText = file.body.replace(NAMED_BLOCK, (block) => '\n'.repeat(block.length));
  for (const { 0: line, index } of ownText.matchAll(/\S.*/g)) {
    const words = line
      .toLowerCase()
      .replace(RUNTIME_WORDS, '')
      .replace(/mdc:|[^\p{L}\p{N}]+/gu, '');
    const at = { source: file.source, start: bodyStart + index, end: bodyStart + index + line.length };
    if (words.length >= SHORTEST_LINE && !/^@\S+\s*$/.test(line) && !lines.has(words)) lines.set(words, at);
  }
  linesByFile.set(file, lines);
  return lines;
}

function sizeOf(lines: Iterable<string>): number {
  return [...lines].reduce((sum, line) => sum + line.length, 0);
}

function loadTogether(a: Loaded, b: Loaded, repository: Repository): boolean {
  const deeper = isUnder(a.folder, b.folder) ? b.folder : a.folder;
  if (![a, b].every(({ folder }) => isUnder(folder, deeper))) return false;
  if (
    (!a.scope && !b.scope) ||
    (a.folder === b.folder && (!a.scope || !b.scope || String(a.scope.globs) === String(b.scope.globs)))
  )
    return true;
  const matchesBoth = (path: string): boolean => [a, b].every(({ scope }) => !scope || scope.matches(path));
  return [...repository.tree.keys()].some((path) => isUnder(deeper, path) && matchesBoth(path));
}

interface Repeat {
  readonly first: Loaded;
  readonly second: Loaded;
  readonly shared: string[];
  readonly runtime: string;
}

function repeatsIn({ loaded, runtime }: Survey, repository: Repository): Repeat[] {
  const entries = loaded.filter(({ when }) => when !== 'listed');
  const holders = new Map<string, Loaded[]>();
  return entries.flatMap((second) => {
    const sharedWith = new Map<Loaded, string[]>();
    for (const line of linesOf(second.file).keys()) {
      const earlier = holders.get(line) ?? [];
      if (earlier.length >= MOST_HOLDERS) continue;
      for (const first of earlier) remembered(sharedWith, first, (): string[] => []).push(line);
      holders.set(line, [...earlier, second]);
    }
    const repeats = [...sharedWith].filter(([first, shared]) => {
      const smaller = Math.min(...[first, second].map(({ file }) => sizeOf(linesOf(file).keys())));
      const size = sizeOf(shared);
      const isMuch = size === smaller || (shared.length > 2 && size * (size >= MANY_CHARACTERS ? 3 : 2) > smaller);
      const mayBeOnce = first.file.realPath === second.file.realPath && second.unsure;
      return isMuch && !mayBeOnce && loadTogether(first, second, repository);
    });
    const [most] = repeats.sort(([, a], [, b]) => sizeOf(b) - sizeOf(a));
    return most ? { first: most[0], second, shared: most[1], runtime: runtime.title } : [];
  });
}

function pairOf(a: RepoFile, b: RepoFile): string {
  return [a.realPath, b.realPath].sort().join('\0');
}

function loadedTwice(repeats: readonly Repeat[], { count }: View): Problem | [] {
  const [repeat] = repeats;
  if (!repeat) return [];
  const { first, second, shared } = repeat;
  const runtimes = [...new Set(repeats.map(({ runtime }) => runtime))];
  const who = `${listOf(runtimes)} ${runtimes.length > 1 ? 'load' : 'loads'}`;
  const importer = second.importer ?? first.importer;
  if (first.file.realPath === second.file.realPath) {
    const at = importer ? { source: importer.file.source, start: importer.start, end: importer.end } : second.file.path;
    const isStandIn = importer && nameOf(importer.file.path) === 'CLAUDE.md' && nameOf(first.file.path) === 'AGENTS.md';
    const help = isStandIn ? 'make CLAUDE.md a symbolic link to AGENTS.md, which loads once' : 'load it in one way';
    return {
      code: 'text-loaded-twice',
      at,
      message: `${who} ${importer ? 'this import' : 'this file'} a second time`,
      help,
    };
  }
  const [here, there] = [linesOf(second.file), linesOf(first.file)];
  const spans = shared.flatMap((line) => here.get(line) ?? []);
  const tokens = count(spans.map(({ start, end }) => second.file.text.slice(start, end)).join('\n'));
  const other = there.get(shared[0] ?? '');
  const part =
    shared.length === here.size
      ? 'this text'
      : `${formatNumber(shared.length)} of this file's ${plural(here.size, 'line')}`;
  return {
    code: 'text-loaded-twice',
    at: spans[0],
    message: `${who} ${part} twice, here and in ${first.file.realPath}`,
    related: other && [{ at: other, message: 'the other copy' }],
    help: `keep one copy, which saves about ${plural(tokens, 'token')}`,
  };
}

/** Files of one kind and name in one folder, which are there for different runtimes. */
function twinsIn({ surveys }: View): RepoFile[][] {
  const entries = surveys.flatMap(({ loaded }) => loaded.filter(({ importer }) => !importer));
  const groups = groupBy(entries, ({ file, kind, folder }) => {
    const name = kind === 'instructions' ? '' : stemOf(file).replace(/\.instructions$/, '');
    return [folder, kind, name].join('\0');
  });
  return [...groups.values()].map((group) => [...new Map(group.map(({ file }) => [file.realPath, file])).values()]);
}

function drifted(copy: RepoFile, original: RepoFile): Problem | undefined {
  const [here, there] = [linesOf(copy), linesOf(original)];
  const onlyIn = (own: Lines, other: Lines): Span[] =>
    [...own].flatMap(([line, at]) =>
      other.has(line) || /^(?:# |<!--)/.test(at.source.text.slice(at.start, at.start + 4)) ? [] : at,
    );
  const [added, lacking] = [onlyIn(here, there), onlyIn(there, here)];
  const shared = [...here.keys()].filter((line) => there.has(line)).length;
  if (shared < 2 || shared * 2 < Math.max(here.size, there.size) || !(added.length + lacking.length)) return undefined;
  const differences = `${plural(added.length, 'line')} only here, and ${formatNumber(lacking.length)} only there`;
  return {
    code: 'copy-drifted',
    at: added[0] ?? copy.realPath,
    message: `this copy of ${original.realPath} has drifted from it: ${differences}`,
    related: lacking.slice(0, 1).map((at) => ({ at, message: 'this line is only there' })),
    help: 'make them agree, and keep them so with a symbolic link or a mirror',
  };
}

export function copies(view: View): Problem[] {
  const repeats = view.surveys.flatMap((survey) => repeatsIn(survey, view.repository));
  const pairs = groupBy(repeats, ({ first, second }) => pairOf(first.file, second.file));
  const drifts = twinsIn(view).flatMap((twins) =>
    twins.slice(0, MOST_HOLDERS).flatMap((copy, index) => {
      const others = twins.slice(0, index).filter((other) => !pairs.has(pairOf(copy, other)));
      // A third copy that equals an earlier one adds nothing to what is said of that one.
      if (others.some((other) => other.body === copy.body)) return [];
      return others.map((other) => drifted(copy, other)).find(Boolean) ?? [];
    }),
  );
  return [...[...pairs.values()].flatMap((group) => loadedTwice(group, view)), ...drifts];
}
