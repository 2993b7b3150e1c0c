import { isSameFile } from '../io/disk-host.js';
import { placeKey } from '../snapshot/managed-block.js';
import { textOfFile, textOfOutput } from '../snapshot/output-text.js';
import type { Place } from '../snapshot/plan/base.js';
import type { Commits, PastOutput } from './commits.js';

/** What one commit's sources give for a file. */
export interface Version extends PastOutput {
  readonly commit: string;
  readonly text: string;
  /** Whether the commit changed the file itself. Only then can it hold a new build. */
  readonly changedFile: boolean;
}

/** Both lists have the newest first. */
export interface Walk {
  /** The newest commit whose sources compile to its file. After a merge there may be one for each side. */
  readonly builds: readonly Version[];
  /** The commits since then. */
  readonly later: readonly Version[];
  /** Whether the commits ran out before the file's history did. */
  readonly isCutShort: boolean;
}

/** Goes back through the commits that led to a file, until it meets one whose sources compile to it. */
export function walkBack(commits: Commits, place: Place): Walk {
  const { realPath } = place;
  const allParents = new Set(commits.recent.flatMap(({ parents }) => parents));
  const toVisit = new Set(commits.recent.map(({ id }) => id).filter((id) => !allParents.has(id)));
  const beforeABuild = new Set<string>();
  const builds: Version[] = [];
  const later: Version[] = [];
  for (const { id, parents } of commits.recent) {
    const isWanted = toVisit.delete(id);
    if (beforeABuild.has(id)) for (const parent of parents) beforeABuild.add(parent);
    const file = isWanted && !beforeABuild.has(id) ? commits.fileAt(id, realPath) : undefined;
    if (!file) continue;

    const past = commits.outputAt(id, placeKey(realPath, place));
    const isAsBuilt = past && textOfFile(file, past.output) === textOfOutput(past.output);
    const sameIn = isAsBuilt ? [] : parents.filter((parent) => isSameFile(commits.fileAt(parent, realPath), file));
    const version = past && { ...past, commit: id, text: textOfOutput(past.output), changedFile: !sameIn.length };
    if (version && isAsBuilt) {
      builds.push(version);
      for (const parent of parents) beforeABuild.add(parent);
    } else {
      if (version) later.push(version);
      // A merge that took the file from one side has only that side's history.
      for (const parent of sameIn.length ? sameIn : parents) toVisit.add(parent);
    }
  }
  return { builds, later, isCutShort: toVisit.size > 0 };
}
