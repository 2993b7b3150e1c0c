// Looks at a whole repository: all that a runtime could load, wherever it starts and whatever it works on.
import { remembered } from '../base/collections.js';
import type { CountTokens } from '../runtime/estimate-tokens.js';
import { RUNTIMES } from './index.js';
import { chainTo, describeFolder, nameOf, parentOf, within } from './paths.js';
import type { Repository } from './repository.js';
import type { Runtime } from './runtime.js';
import { type Fault, type Loaded, Session } from './session.js';
import { SKILL_FILE } from './shelves.js';

export interface Survey {
  readonly runtime: Runtime;
  /** A file that can load twice is here twice. */
  readonly loaded: readonly Loaded[];
  /** Why each file that never loads does not. */
  readonly skipped: ReadonlyMap<string, string>;
  readonly faults: readonly Fault[];
  /** What loads at start, for each folder that has agent files. */
  readonly starts: ReadonlyMap<string, readonly Loaded[]>;
}

/** The top, and each folder that holds a runtime's files. Nobody starts work in a runtime's own folder or in a skill. */
export function agentFoldersIn(repository: Repository): string[] {
  const atTop = new Session(repository, '');
  const places = RUNTIMES.flatMap(({ signs, instructionFiles, configuredFiles, shelves }) => [
    ...[...signs, ...instructionFiles, ...(configuredFiles?.(atTop) ?? [])],
    ...shelves.map(({ folder }) => folder),
  ]);
  const names = new Set(places.map((place) => place.replace(/\/.*/, '').toLowerCase()));
  const isMark = (path: string): boolean => names.has(nameOf(path).toLowerCase());
  const isWorkedIn = (folder: string): boolean =>
    !folder || !(isMark(folder) || repository.tree.has(within(folder, SKILL_FILE)));
  const folders = new Set(['', ...[...repository.tree.keys()].filter(isMark).map(parentOf)]);
  return [...folders].filter((folder) => chainTo(folder).every(isWorkedIn)).sort();
}

export function surveyOf(runtime: Runtime, repository: Repository, folders: readonly string[]): Survey {
  const touches = folders.map((path) => ({ path, isFolder: true }));
  const fromTop = new Session(repository, '', touches, true);
  runtime.load(fromTop);
  runtime.list(fromTop);
  const loaded = [...fromTop.loaded];
  const paths = new Set(loaded.map(({ file }) => file.path));
  const sessions = [fromTop];
  const starts = new Map([['', loaded.filter(({ when }) => when === 'start')]]);
  for (const start of folders.filter(Boolean)) {
    const session = new Session(repository, start);
    runtime.load(session);
    if (runtime.shelves.some(({ folder }) => repository.find(within(start, folder)))) runtime.list(session);
    sessions.push(session);
    starts.set(
      start,
      session.loaded.filter(({ when }) => when === 'start'),
    );
    const fresh = session.loaded.filter(({ file }) => !paths.has(file.path));
    for (const entry of fresh) {
      const reason = `${entry.reason}${entry.reason === 'at start' ? '' : ', at start'} in ${describeFolder(start)}`;
      loaded.push({ ...entry, reason });
      paths.add(entry.file.path);
    }
  }
  const skipped = sessions
    .toReversed()
    .flatMap((session) => [...session.deferred, ...session.skipped].filter(([path]) => !paths.has(path)));
  return { runtime, loaded, starts, skipped: new Map(skipped), faults: sessions.flatMap(({ faults }) => faults) };
}

/** Most texts load in several runtimes and folders. */
export function countingOnce(count: CountTokens): CountTokens {
  const known = new Map<string, number>();
  return (text) => remembered(known, text, () => count(text));
}

export function totalOf(loaded: readonly Loaded[], count: CountTokens): number {
  return loaded.reduce((sum, { when, text }) => sum + (when === 'listed' ? 0 : count(text)), 0);
}
