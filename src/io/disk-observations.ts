import { unlessRefused } from '../base/diagnostic.js';
import type { Host } from '../base/files/host.js';
import { type HostAnswers, Observations, readersOf } from '../base/files/observations.js';
import { childPath } from '../base/files/paths.js';
import { withFolders } from '../base/files/project-tree.js';
import { hashOf } from '../base/hash.js';
import { modeOf } from './atomic-write.js';
import { readOwnFile } from './disk-host.js';
import type { StateFolder } from './state-folder.js';

interface Answers extends HostAnswers {
  /** A file that a build may have written. */
  readonly own: Buffer | 'folder' | undefined;
  readonly mode: number | undefined;
  /** A file in `.promptc/`, by its name. */
  readonly state: string | undefined;
}

const CR = 0x0d;

type Question = keyof Answers;

export type Fingerprint = readonly [question: Question, path: string, answer: string];

function digestOfFile(hash: string): string {
  return `#${hash}`;
}

const digests = new WeakMap<object, string>();

function digestOf(answer: Answers[Question]): string {
  if (answer === undefined) return '';
  if (typeof answer === 'number') return String(answer);
  if (typeof answer === 'string') return hashOf(answer);
  const digest =
    digests.get(answer) ??
    (answer instanceof Uint8Array ? digestOfFile(hashOf(answer)) : hashOf(JSON.stringify([...answer])));
  digests.set(answer, digest);
  return digest;
}

export type DiskObservations = Observations<Answers>;

/** Beside the sources, a command reads what earlier builds left. */
export function observeDisk(disk: Host, state: StateFolder): DiskObservations {
  return new Observations<Answers>({
    ...readersOf(disk),
    own: (path) => readOwnFile(path, disk.folder),
    mode: modeOf,
    state: (name) => state.read(name),
  });
}

/** `outputHashes` are those of the files that are known to be up to date, by real path, so that none is hashed twice. */
export function fingerprintsOf({ all }: DiskObservations, outputHashes: ReadonlyMap<string, string>): Fingerprint[] {
  return all.map(({ question, path, answer }) => {
    // A file in CRLF holds the same text in other bytes.
    const hash = question === 'own' && Buffer.isBuffer(answer) && !answer.includes(CR) && outputHashes.get(path);
    return [question, path, hash ? digestOfFile(hash) : digestOf(answer)];
  });
}

/** Asks in the same order and stops at the first difference, so it reads nothing that a compile would not. */
export function matchesFingerprints(observations: DiskObservations, fingerprints: readonly Fingerprint[]): boolean {
  return fingerprints.every(([question, path, digest]) => digestOf(observations.ask(question, path)) === digest);
}

/**
 * Lists again each folder in which a build has made these files, so that they do not count as a change next time. A
 * folder that differs in any other name keeps its old listing.
 */
export function noteOwnEntries(observations: DiskObservations, disk: Host, made: readonly string[]): void {
  const own = withFolders(new Set(made));
  for (const folder of [...observations.pathsOf('list')].filter((path) => own.has(path))) {
    const [before, now] = [observations.ask('list', folder), disk.list(folder)];
    const others = (listing: typeof now): string =>
      JSON.stringify([...(listing ?? [])].filter(([name]) => !own.has(childPath(folder, name))).sort());
    if (others(before) === others(now)) observations.note('list', folder, now);
  }
}

/** Whether the disk would give a run the same answers now. */
export function isStillTrue(run: DiskObservations, disk: Host, state: StateFolder): boolean {
  return unlessRefused(() => matchesFingerprints(observeDisk(disk, state), fingerprintsOf(run, new Map()))) ?? false;
}

/** Whether an earlier run read every source that this one did, and found the same bytes. */
export function hasSameSources(now: DiskObservations, earlier: DiskObservations): boolean {
  const sources = ({ all }: DiskObservations): Map<string, Answers[Question]> =>
    new Map(all.filter(({ question }) => question === 'source').map(({ path, answer }) => [path, answer]));
  const old = sources(earlier);
  return [...sources(now)].every(([path, answer]) => {
    const before = old.get(path);
    if (answer === before) return true;
    return answer instanceof Uint8Array && before instanceof Uint8Array && Buffer.compare(answer, before) === 0;
  });
}
