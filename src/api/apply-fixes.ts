import type { Diagnostic, Problem } from '../base/diagnostic.js';
import type { FileSystem } from '../base/files/file-system.js';
import type { ProblemList } from '../base/problem-list.js';
import { editsOverlap, type TextEdit } from '../base/text-edit.js';
import { changesForEdits, ownRealPath } from '../io/edit-sources.js';
import { type Backup, changeUserFiles } from '../io/user-files.js';

/** One fix can bring the next mistake to light, as when a corrected path leads to a fragment with a slip in it. */
const MOST_ROUNDS = 10;

interface Checked {
  readonly problems: ProblemList;
  readonly files: FileSystem;
}

/** The problems whose fixes can be made together. Of two that touch the same text, the later waits for the next round. */
function independent(problems: readonly Problem[], files: FileSystem): Problem[] {
  const taken = new Map<string | undefined, TextEdit[]>();
  const isFree = (edit: TextEdit): boolean => {
    const path = ownRealPath(edit.at.source.path, files);
    const clashes = (other: TextEdit): boolean => editsOverlap(edit, other) || edit.at.start === other.at.start;
    return path !== undefined && !taken.get(path)?.some(clashes);
  };
  return problems.filter(({ fix }) => {
    if (!fix?.length || !fix.every(isFree)) return false;
    for (const edit of fix) {
      const path = ownRealPath(edit.at.source.path, files);
      taken.set(path, [...(taken.get(path) ?? []), edit]);
    }
    return true;
  });
}

/** Checks and writes the fixes until none is left. Returns what was fixed, located as it was before its fix. */
export async function applyFixes(
  checkAnew: () => Checked | Promise<Checked>,
  agents: readonly string[] = [],
): Promise<{ fixed: Diagnostic[]; written: string[]; backups: Backup[] }> {
  const fixed: Diagnostic[] = [];
  const backups: Backup[] = [];
  const changed = new Set<string>();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { problems, files } = await checkAnew();
    const listed = problems.problems(agents);
    const chosen = new Set(independent(listed, files));
    if (!chosen.size) break;
    const edits = [...chosen].flatMap(({ fix = [] }) => fix);
    const changes = changesForEdits(edits, files).map((each) => ({ ...each, needsNoCopy: changed.has(each.realPath) }));
    backups.push(...changeUserFiles(changes, files.host));
    for (const { realPath } of changes) changed.add(realPath);
    fixed.push(...problems.diagnostics(agents).filter((_, index) => chosen.has(listed[index] as Problem)));
  }
  return { fixed, backups, written: [...new Set(fixed.flatMap(({ fix = [] }) => fix.map(({ file }) => file)))] };
}
