import { isNearer, isOnTheWay } from '../snapshot/on-the-way.js';

interface Texts {
  readonly base: string;
  readonly edited: string;
  /** What today's sources give. */
  readonly current: string;
  /** The file at commits before its base. */
  readonly earlier: readonly string[];
  /** What the sources gave at commits since, which may have been built along with an edit. */
  readonly later: readonly string[];
}

const linesOf = (text: string): Set<string> => new Set(text.split('\n'));

/** An editor or an agent that saves an old copy takes back every change since, and the sources still have those. */
export function isOlderCopy({ base, edited, current, earlier }: Texts): boolean {
  const [inBase, inCurrent] = [linesOf(base), linesOf(current)];
  const added = new Set(
    [...linesOf(edited)].filter((line) => line.trim() && !inBase.has(line) && !inCurrent.has(line)),
  );
  const takesAllBack = (old: string): boolean => isOnTheWay(base, old, edited) && !isOnTheWay(base, old, current);
  // An edit of the copy can hide one of those changes. A line that has come back still gives it away.
  const takesMostBack = (old: string): boolean =>
    old.split('\n').some((line) => added.has(line)) && isNearer(edited, old, base);
  return earlier.some((old) => takesAllBack(old) || takesMostBack(old));
}

/** A line that the sources changed after the base and then changed back, while the file is as it was in between. */
export function revivedLine({ base, edited, current, later }: Texts): string | undefined {
  const [inBase, inEdited, inCurrent] = [linesOf(base), linesOf(edited), linesOf(current)];
  const onlyByFile = [...new Set([...inBase, ...inEdited])].filter(
    (line) => line.trim() && inEdited.has(line) !== inBase.has(line) && inCurrent.has(line) === inBase.has(line),
  );
  const versions = later.map(linesOf);
  return onlyByFile.find((line) => versions.some((lines) => lines.has(line) === inEdited.has(line)));
}
