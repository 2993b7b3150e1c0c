import { join } from 'node:path';
import { type Compilation, compileProject } from '../compiler/compile.js';
import { FileSystem } from '../compiler/files/file-system.js';
import type { Host } from '../compiler/files/host.js';
import { Memo } from '../compiler/memo.js';
import type { Snapshot } from '../snapshot/baseline.js';
import { contentHash, lockAgent } from '../snapshot/lock.js';
import { filesInLock } from '../snapshot/plan.js';
import { readLock, type StoredLock } from '../snapshot/read-lock.js';
import { readWriteRecord, type WriteRecord } from '../snapshot/write-record.js';
import { MAX_OUTPUT_BYTES } from '../source/limits.js';
import { loadMemo, saveMemo } from './cache.js';
import { diskHost, readUpTo, unlessAbsent } from './disk-host.js';
import { findManifest, lockNameOf, type ManifestPlace, stemOf } from './find-manifest.js';
import type { Options } from './options.js';
import { StateFolder } from './state-folder.js';
import { loadTokenizer } from './tokenizers.js';

/** Large enough for any output and any lock. */
const MOST_READ_BYTES = 16 * MAX_OUTPUT_BYTES;

export interface WorkspaceOptions extends Options {
  readonly onProgress?: ((activity: string) => void) | undefined;
}

/** What earlier builds left. */
export interface History {
  readonly stored: StoredLock;
  readonly record: WriteRecord;
  readonly recordText: string | undefined;
}

/** A project on disk: its manifest, its lock and its local state. It lives as long as a command does. */
export class Workspace {
  readonly place: ManifestPlace;
  readonly host: Host;
  readonly state: StateFolder;
  readonly lockName: string;
  readonly recordName: string;
  readonly options: WorkspaceOptions;
  readonly #cacheName: string;
  readonly #memo: Memo;

  constructor(options: WorkspaceOptions) {
    this.options = options;
    this.place = findManifest(options.config);
    const { folder, name } = this.place;
    this.host = diskHost(folder, () => options.onProgress?.('reading sources'));
    this.state = new StateFolder(folder);
    this.lockName = lockNameOf(name);
    this.recordName = `${stemOf(name)}.written.json`;
    this.#cacheName = `${stemOf(name)}.cache`;
    this.#memo = options.cache === false ? new Memo() : loadMemo(this.state, this.#cacheName);
  }

  /** Starts a run, with a fresh view of the disk. */
  open(): FileSystem {
    this.#memo.advance();
    return new FileSystem(this.host);
  }

  read(realPath: string): Buffer | 'folder' | undefined {
    return unlessAbsent(realPath, this.place.folder, () => readUpTo(realPath, MOST_READ_BYTES));
  }

  /** A file that a build may have written, by its path from the manifest's folder. */
  readOwn(files: FileSystem, path: string): string | undefined {
    const realPath = files.writablePath(path);
    const content = realPath === undefined ? undefined : this.read(realPath);
    return content === 'folder' ? undefined : content?.toString();
  }

  history(files: FileSystem): History {
    const recordText = this.state.read(this.recordName);
    const lockText = this.readOwn(files, this.lockName);
    const stored = lockText === undefined ? readLock(lockText) : this.#memo.held('lock', lockText, readLock);
    return { stored, record: readWriteRecord(recordText), recordText };
  }

  compile(
    files: FileSystem,
    { stored, record }: Omit<History, 'recordText'>,
    manifestName = this.place.name,
  ): Compilation {
    const formerOutputs = new Set(
      [...filesInLock(stored), ...record.files].flatMap(({ path }) => files.writablePath(path) ?? []),
    );
    const { onProgress } = this.options;
    return compileProject({
      files,
      manifestName,
      memo: this.#memo,
      tokenizer: loadTokenizer,
      formerOutputs,
      onProgress,
    });
  }

  snapshots({ agents }: Compilation): Snapshot[] {
    const wanted = this.options.agents ?? [];
    const hash = (text: string): string => this.#memo.held('hash', text, contentHash);
    return agents
      .filter(({ name }) => !wanted.length || wanted.includes(name))
      .map((built) => ({ built, locked: lockAgent(built, hash) }));
  }

  get lockPath(): string {
    return join(this.place.folder, this.lockName);
  }

  saveCache(): void {
    if (this.options.cache !== false) saveMemo(this.state, this.#cacheName, this.#memo);
  }
}
