import { join } from 'node:path';
import { FileSystem } from '../../base/files/file-system.js';
import { HASH, Memo, type Query } from '../../base/memo.js';
import { BUILT_IN } from '../../built-in.js';
import { type BuiltAgent, type Compilation, compileProject } from '../../compiler/index.js';
import { readSealed, writeSealed } from '../../io/cache.js';
import { type DiskObservations, observeDisk } from '../../io/disk-observations.js';
import { lockNameOf } from '../../io/manifest/names.js';
import { loadTokenizer } from '../../io/tokenizers.js';
import type { Snapshot } from '../../snapshot/lock/lock.js';
import { contentHash, type Lock, lockAgent, lockText } from '../../snapshot/lock/lock.js';
import { readLock, type StoredLock } from '../../snapshot/lock/read-lock.js';
import { readWriteRecord, type WriteRecord } from '../../snapshot/lock/write-record.js';
import { keptFormerOutputs } from '../../snapshot/plan/left-overs.js';
import { filesInLock } from '../../snapshot/plan/ownership.js';
import { CommittedBuilds } from './committed-builds.js';
import { ProjectFolder } from './project-folder.js';

/** What earlier builds left. */
export interface History {
  readonly stored: StoredLock;
  readonly record: WriteRecord;
  readonly recordText: string | undefined;
}

/** The real paths of what earlier builds wrote. */
export function writtenPaths({ stored, record }: Omit<History, 'recordText'>, files: FileSystem): string[] {
  const paths = new Set([...filesInLock(stored), ...record.files].map(({ path }) => path));
  return [...paths].flatMap((path) => files.writablePath(path) ?? []);
}

/** The context is the lock that the text was made from, if that is at hand. */
const LOCK: Query<string, StoredLock, Lock | undefined> = {
  compute: (text, { context: lock }) => (lock ? { state: 'valid', lock, sides: [lock] } : readLock(text)),
};

const SNAPSHOT: Query<BuiltAgent, Snapshot> = {
  compute: (built, { ask }) => ({
    built,
    locked: lockAgent(built, (text) => contentHash(text, (lf) => ask(HASH, lf))),
  }),
};

/** A project on disk: its manifest, its lock and its local state. It lives as long as a command does. */
export class Workspace extends ProjectFolder {
  readonly lockName: string = lockNameOf(this.place.name);
  #loadedMemo: Memo | undefined;

  static in({ options, place }: ProjectFolder): Workspace {
    return new Workspace(options, place);
  }

  get #memo(): Memo {
    this.#loadedMemo ??= new Memo(this.options.cache === false ? {} : readSealed(this.state, this.stateName('cache')));
    return this.#loadedMemo;
  }

  /** Starts a run, with a fresh view of the disk unless it is given one. */
  open(observations: DiskObservations = observeDisk(this.host, this.state)): FileSystem {
    this.#loadedMemo?.sweep();
    this.observations = observations;
    return new FileSystem(this.host, this.observations);
  }

  read(realPath: string): Buffer | 'folder' | undefined {
    return this.observations.ask('own', realPath);
  }

  /** A file that a build may have written, by its path from the manifest's folder. */
  readOwnBytes(files: FileSystem, path: string): Buffer | undefined {
    const realPath = files.writablePath(path);
    const content = realPath === undefined ? undefined : this.read(realPath);
    return content === 'folder' ? undefined : content;
  }

  history(files: FileSystem): History {
    const recordText = this.observations.ask('state', this.stateName('written.json'));
    const text = this.readOwnBytes(files, this.lockName)?.toString();
    const stored = text === undefined ? readLock(text) : this.#memo.start(undefined).ask(LOCK, text);
    return { stored, record: readWriteRecord(recordText), recordText };
  }

  /** Saves the next run from parsing the lock that this one writes. */
  lockTextOf(lock: Lock): string {
    const { ask } = this.#memo.start(lock);
    const text = lockText(lock, ask);
    ask(LOCK, text);
    return text;
  }

  compile(files: FileSystem, history: Omit<History, 'recordText'>, manifestName = this.place.name): Compilation {
    const written = writtenPaths(history, files);
    const compilation = this.#compile(files, manifestName, new Set(written));
    const outputPaths = compilation.project?.outputPaths;
    if (!outputPaths || written.every((path) => outputPaths.has(path))) return compilation;
    // Globs pass over former outputs. One that stays on disk must count now, as it will in the next build.
    const { evidenceFor, isTracked } = new CommittedBuilds(this, files, compilation);
    const askGit = history.stored.lock.paths && evidenceFor;
    const read = (realPath: string): Buffer | 'folder' | undefined => this.read(realPath);
    const kept = keptFormerOutputs({ ...history, files, outputPaths, askGit, isTracked, read });
    if (!kept.length) return compilation;
    return this.#compile(files, manifestName, new Set(written.filter((path) => !kept.includes(path))));
  }

  #compile(files: FileSystem, manifestName: string, formerOutputs: ReadonlySet<string>): Compilation {
    const { onProgress } = this.options;
    return compileProject({
      ...BUILT_IN,
      files,
      manifest: manifestName,
      memo: this.#memo,
      tokenizer: loadTokenizer,
      formerOutputs,
      onProgress,
    });
  }

  snapshots({ agents }: Compilation): Snapshot[] {
    const wanted = this.options.agents ?? [];
    const { ask } = this.#memo.start(undefined);
    return agents.filter(({ name }) => !wanted.length || wanted.includes(name)).map((built) => ask(SNAPSHOT, built));
  }

  snapshotOf(built: BuiltAgent): Snapshot {
    return this.#memo.start(undefined).ask(SNAPSHOT, built);
  }

  get lockPath(): string {
    return join(this.place.folder, this.lockName);
  }

  saveCache(): void {
    const news = this.options.cache !== false && this.#loadedMemo?.takeNews();
    if (news) writeSealed(this.state, this.stateName('cache'), news);
  }
}
