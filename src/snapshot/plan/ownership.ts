import { groupBy } from '../../base/collections.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { contentHash, type LockedFile, type LockedText } from '../lock/lock.js';
import type { StoredLock } from '../lock/read-lock.js';
import { type OwnedFile, recordedLock, type WriteRecord } from '../lock/write-record.js';
import { foldCase, spellingOnDisk } from './path-case.js';
import type { LastBuild } from './refusal.js';

/** The hashes that earlier runs stored for one file. Content that matches one of them is promptc's to replace. */
export interface KnownHashes extends LastBuild {
  readonly locked: readonly OwnedFile[];
  readonly recorded: readonly OwnedFile[];
  readonly imported: readonly LockedFile[];
  readonly doubt?: GitEvidence['doubt'];
}

/** What the sources in git say of a file. It stands in for the hashes that `lock: paths` does not keep. */
export interface GitEvidence {
  /** What the sources at some commits compile to. */
  readonly built: readonly OwnedFile[];
  /** Content that is very likely promptc's. It is replaced once a copy is saved. */
  readonly replaceable: readonly LockedFile[];
  readonly fragments: readonly LockedText[];
  /** Why the file may be unedited though nothing shows it, and what to do about that. */
  readonly doubt?: { readonly cause: string; readonly help: string } | undefined;
}

export interface OwnershipInput {
  readonly stored: StoredLock;
  readonly record: WriteRecord;
  readonly files: FileSystem;
  readonly read: (realPath: string) => Buffer | 'folder' | undefined;
  /** The real paths of every agent's outputs. */
  readonly outputPaths: ReadonlySet<string>;
  readonly isTracked: (realPath: string) => boolean;
  readonly lastBuiltText?: LastBuild['textOf'];
  /** Absent if the lock has hashes. It is slow, so it is asked last. */
  readonly askGit?: ((realPath: string) => GitEvidence) | undefined;
}

/** A format 2 lock has no hashes, so its entries match no text. */
export function filesInLock({ sides }: StoredLock): OwnedFile[] {
  return sides.flatMap(({ agents, paths = [] }) => [
    ...[...agents].flatMap(([agent, { outputs }]) => outputs.map((output) => ({ ...output, agent }))),
    ...[...paths].flatMap(([agent, own]) => own.map((path) => ({ path, hash: '', agent }))),
  ]);
}

/** What the lock and the write record say about each file, by its real path. */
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
    this.#locked = this.#byRealPath(filesInLock(input.stored));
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
    return groupBy(files, ({ path }) => this.realPathOf(path));
  }

  /** The real paths of all that earlier builds wrote. */
  get realPaths(): string[] {
    return [...new Set([...this.#locked.keys(), ...this.#recorded.keys()])].flatMap((path) => path ?? []);
  }

  /** Whether a commit took the file out of the lock but kept it, as `eject` does. The local record then lags behind. */
  isReleased(realPath: string): boolean {
    return this.#input.stored.state === 'valid' && !this.#locked.has(realPath) && this.#input.isTracked(realPath);
  }

  /** The lock's entries that lead out of the project. */
  get lockedOutside(): readonly OwnedFile[] {
    return this.#locked.get(undefined) ?? [];
  }

  of(realPath: string, git?: GitEvidence): KnownHashes {
    const { stored, record } = this.#input;
    const locked = this.#locked.get(realPath) ?? [];
    const recorded = this.#recorded.get(realPath) ?? [];
    let fragments: readonly LockedText[] | undefined;
    const wasBuilt = (text: string): boolean => {
      if (!fragments) {
        const { agents } = stored.lock.paths ? recordedLock(record) : stored.lock;
        fragments = [...locked.flatMap(({ agent }) => agents.get(agent)?.fragments ?? []), ...(git?.fragments ?? [])];
      }
      const hash = contentHash(text);
      return fragments.some((fragment) => fragment.hash === hash);
    };
    return {
      locked,
      recorded: [...recorded, ...(git?.built ?? [])],
      imported: [...(this.#imported.get(realPath) ?? []), ...(git?.replaceable ?? [])],
      wasBuilt,
      textOf: this.#input.lastBuiltText,
      doubt: recorded.length ? undefined : git?.doubt,
    };
  }

  /** Decides from the lock and the record. If they leave the file unexplained, it decides again with what git knows. */
  decide<Decision>(
    realPath: string,
    decideFrom: (known: KnownHashes) => Decision,
    isExplained: (decision: Decision) => unknown,
  ): Decision {
    const { askGit } = this.#input;
    const known = this.of(realPath);
    const decision = decideFrom(known);
    if (!askGit || isExplained(decision) || known.imported.length) return decision;
    return decideFrom(this.of(realPath, askGit(realPath)));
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
