import { groupBy } from '../../base/collections.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { contentHash, type LockedFile } from '../lock/lock.js';
import type { StoredLock } from '../lock/read-lock.js';
import type { OwnedFile, WriteRecord } from '../lock/write-record.js';
import { placeKey, splitKey } from '../managed-block.js';
import { hashOfText, isHashOfBytes } from '../output-text.js';
import type { Base, FileHistory } from './base.js';
import { foldCase, spellingOnDisk } from './path-case.js';

/** The hashes that earlier runs stored for one file. Content that matches one of them is promptc's to replace. */
export interface KnownHashes {
  readonly locked: readonly OwnedFile[];
  readonly recorded: readonly OwnedFile[];
  readonly imported: readonly LockedFile[];
}

/** A base counts as a text that promptc is known to have written. */
export function withBase(known: KnownHashes, base: Base, agent: string): KnownHashes {
  if (!('text' in base)) return known;
  const { text, output } = base;
  const entry = {
    path: output.path,
    hash: hashOfText(text, output),
    managed: output.managed?.name,
    agent,
  };
  return { ...known, recorded: [...known.recorded, entry] };
}

export interface OwnershipInput {
  readonly stored: StoredLock;
  readonly record: WriteRecord;
  readonly files: FileSystem;
  readonly read: (realPath: string) => Buffer | 'folder' | undefined;
  /** The real paths of every agent's outputs. */
  readonly outputPaths: ReadonlySet<string>;
  readonly history: FileHistory;
  /** Copies that a mirror made of sources that are gone. They count as if the lock listed them. */
  readonly orphans: readonly OwnedFile[];
}

/** A format 2 lock has no hashes, so its entries match no text. */
export function filesInLock({ sides }: StoredLock): OwnedFile[] {
  return sides.flatMap(({ agents, paths = [] }) => [
    ...[...agents].flatMap(([agent, { outputs }]) => outputs.map((output) => ({ ...output, agent }))),
    ...[...paths].flatMap(([agent, own]) => own.map((key) => ({ ...splitKey(key), hash: '', agent }))),
  ]);
}

/** Those that a glob must pass over. A file with a named block is the user's own. */
export function wholeFilesInLock(stored: StoredLock): OwnedFile[] {
  return filesInLock(stored).filter(({ managed }) => typeof managed !== 'string');
}

/** What the lock and the write record say about each file or named block, by the `placeKey` of its real path. */
export class Ownership {
  /** Outputs that an earlier build wrote under a name in another case, on a disk that ignores case. */
  readonly respelled: Set<string> = new Set();
  readonly #input: OwnershipInput;
  readonly #locked: Map<string | undefined, OwnedFile[]>;
  readonly #recorded: Map<string | undefined, OwnedFile[]>;
  readonly #imported: Map<string | undefined, LockedFile[]>;
  #outputsByFoldedPath: Map<string, string> | undefined;

  constructor(input: OwnershipInput) {
    this.#input = input;
    this.#locked = this.#byRealPath([...filesInLock(input.stored), ...input.orphans]);
    this.#recorded = this.#byRealPath(input.record.files);
    this.#imported = this.#byRealPath(input.stored.sides.flatMap(({ imported }) => imported));
  }

  /** The real path of a stored path. If the disk takes it for an output in another case, it is that output's path. */
  realPathOf(path: string): string | undefined {
    const { files, read, outputPaths } = this.#input;
    const realPath = files.writablePath(path);
    if (!realPath || outputPaths.has(realPath)) return realPath;
    this.#outputsByFoldedPath ??= new Map([...outputPaths].map((output) => [foldCase(output), output]));
    const output = this.#outputsByFoldedPath.get(foldCase(realPath));
    if (!output || !read(output) || !read(realPath)) return realPath;
    if (spellingOnDisk(output, files) !== spellingOnDisk(realPath, files)) return realPath;
    this.respelled.add(output);
    return output;
  }

  #byRealPath<File extends LockedFile>(files: readonly File[]): Map<string | undefined, File[]> {
    return groupBy(files, (file) => {
      const realPath = this.realPathOf(file.path);
      return realPath && placeKey(realPath, file);
    });
  }

  /** All that earlier builds wrote. */
  get keys(): string[] {
    return [...new Set([...this.#locked.keys(), ...this.#recorded.keys()])].flatMap((path) => path ?? []);
  }

  /** Whether a commit took the file out of the lock but kept it, as `eject` does. The local record then lags behind. */
  isReleased(key: string): boolean {
    const { stored, history } = this.#input;
    return stored.state === 'valid' && !this.#locked.has(key) && history.isTracked(splitKey(key).path);
  }

  /** The lock's entries that lead out of the project. */
  get lockedOutside(): readonly OwnedFile[] {
    return this.#locked.get(undefined) ?? [];
  }

  of(key: string): KnownHashes {
    return {
      locked: this.#locked.get(key) ?? [],
      recorded: this.#recorded.get(key) ?? [],
      imported: this.#imported.get(key) ?? [],
    };
  }
}

/** The stored entry that `text` matches, as a whole file or as a managed block. */
export function entryFor<File extends LockedFile>(
  text: string,
  kind: 'file' | 'block',
  ...lists: (readonly File[])[]
): File | undefined {
  const hash = contentHash(text);
  return lists.flat().find((entry) => entry.hash === hash && Boolean(entry.managed) === (kind === 'block'));
}

/** The stored entry that a whole file matches, when it is not known whether that was text or a side file. */
export function wholeFileEntry(file: Buffer, entries: readonly OwnedFile[]): OwnedFile | undefined {
  return entries.find((entry) => isHashOfBytes(entry, file)) ?? entryFor(file.toString(), 'file', entries);
}
