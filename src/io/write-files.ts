import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Refusal } from '../base/diagnostic.js';
import type { Host } from '../base/files/host.js';
import { isInside, relativePath } from '../base/files/paths.js';
import { listOf } from '../base/wording.js';
import { clearAbandonedFiles } from './abandoned.js';
import { discard, existingParent, modeOf, retryWhileBusy, stage, writeAtomically } from './atomic-write.js';
import { isSameFile, readOwnFile } from './disk-host.js';
import { ioRefusal } from './io-errors.js';

export interface FileChange {
  readonly realPath: string;
  /** The content that the change was worked out from; undefined if there was no file. */
  readonly before: Uint8Array | undefined;
  /** Undefined removes the file, and the folders that this leaves empty. */
  readonly after: Uint8Array | undefined;
  /** Without it, a file keeps the permissions that it has. */
  readonly mode?: number | undefined;
}

interface WriteOptions extends Pick<Host, 'folder' | 'root'> {
  /** Files and folders whose names change only in case, on a disk that ignores case. */
  readonly renames?: readonly { readonly from: string; readonly to: string }[];
  /** Waits until new content is on the disk, so that a power cut cannot leave an empty file in the place of a full one. */
  readonly flush?: boolean;
  readonly onProgress?: ((activity: string) => void) | undefined;
}

/** Another program saved a file after promptc had read it. */
export class FileChanged extends Refusal {
  readonly realPath: string;

  constructor(realPath: string, folder: string) {
    const path = relativePath(folder, realPath);
    const message = `${path} was changed while promptc was running`;
    super({ code: 'output-modified', at: path, message, help: 'run the command again' });
    this.realPath = realPath;
  }
}

/** Removes `start` and then the folders above it, while they are empty and `mayRemove` allows it. */
function removeEmptyFolders(start: string, mayRemove: (folder: string) => boolean): void {
  try {
    for (let folder = start; mayRemove(folder); folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // This folder holds something, and so do those above it.
  }
}

/** The steps of one `writeFiles`, each of which records how to undo it. */
class Transaction {
  readonly #options: WriteOptions;
  readonly #staged = new Map<FileChange, string>();
  readonly #undoSteps: { readonly realPath: string; readonly undo: () => void }[] = [];

  constructor(options: WriteOptions) {
    this.#options = options;
  }

  #attempt<Value>(verb: string, realPath: string, work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      throw ioRefusal(error, verb, realPath, this.#options.folder);
    }
  }

  stage(change: FileChange): void {
    const { realPath, before, after } = change;
    if (!after) return;
    this.#options.onProgress?.(`writing ${relativePath(this.#options.folder, realPath)}`);
    this.#attempt('write', realPath, () => {
      const mode = change.mode ?? (before && modeOf(realPath));
      this.#staged.set(change, stage(realPath, after, mode, this.#options.flush));
    });
  }

  #rename(from: string, to: string): void {
    this.#attempt('rename', from, () => retryWhileBusy(() => renameSync(from, to)));
    this.#undoSteps.push({ realPath: to, undo: () => retryWhileBusy(() => renameSync(to, from)) });
  }

  changeCase(from: string, to: string): void {
    this.#rename(from, to);
    // POSIX lets a rename do nothing when both names are one file, and some disks take it so. A third name gets round that.
    if (!this.#attempt('rename', from, () => readdirSync(dirname(from))).includes(basename(from))) return;
    const between = `${to}.promptc-${process.pid}`;
    this.#rename(from, between);
    this.#rename(between, to);
  }

  /** Runs `replace` right after checking that the file still holds what the caller read. */
  #replaceIfUnchanged({ realPath, before, after }: FileChange, replace: () => void): void {
    const { folder } = this.#options;
    const mode = before && modeOf(realPath);
    // Asking first is quicker than the error that reading a new file would throw.
    const mayExist = before !== undefined || existsSync(realPath);
    const current = mayExist ? readOwnFile(realPath, folder) : undefined;
    if (!isSameFile(current, before)) {
      if (isSameFile(current, after)) return;
      throw new FileChanged(realPath, folder);
    }
    replace();
    const undo = (): void => {
      // Text that was saved since then must not be lost to the undo either.
      if (!isSameFile(readOwnFile(realPath, folder), after)) throw new FileChanged(realPath, folder);
      if (before) {
        mkdirSync(dirname(realPath), { recursive: true });
        writeAtomically(realPath, before, mode, this.#options.flush);
      } else retryWhileBusy(() => rmSync(realPath, { force: true }));
    };
    this.#undoSteps.push({ realPath, undo });
  }

  remove(change: FileChange): void {
    const { realPath } = change;
    const { folder, root } = this.#options;
    this.#attempt('remove', realPath, () =>
      retryWhileBusy(() => this.#replaceIfUnchanged(change, () => rmSync(realPath, { force: true }))),
    );
    removeEmptyFolders(dirname(realPath), (parent) => isInside(root, parent) && !isInside(parent, folder));
  }

  #makeFolderOf(realPath: string): void {
    const existing = existingParent(realPath);
    if (existing === dirname(realPath)) return;
    const undo = (): void => removeEmptyFolders(existingParent(realPath), (folder) => !isInside(folder, existing));
    this.#undoSteps.push({ realPath, undo });
    mkdirSync(dirname(realPath), { recursive: true });
  }

  moveIntoPlace(): void {
    for (const [change, staged] of this.#staged) {
      const move = (): void => {
        renameSync(staged, change.realPath);
        this.#staged.delete(change);
      };
      this.#attempt('write', change.realPath, () => {
        if (!change.before) this.#makeFolderOf(change.realPath);
        retryWhileBusy(() => this.#replaceIfUnchanged(change, move));
      });
    }
  }

  /** Returns the paths that could not be put back. */
  rollBack(): string[] {
    return this.#undoSteps.toReversed().flatMap(({ realPath, undo }) => {
      try {
        undo();
        return [];
      } catch {
        return [relativePath(this.#options.folder, realPath)];
      }
    });
  }

  discardStaged(): void {
    for (const staged of this.#staged.values()) discard(staged);
  }
}

/**
 * Makes all the changes or none. New content is staged first, so a full disk touches no file. Removals come next,
 * since a removed file may be in a new one's way. Then the new files are renamed into place, in the order given.
 */
export function writeFiles(changes: readonly FileChange[], options: WriteOptions): void {
  const transaction = new Transaction(options);
  try {
    clearAbandonedFiles(new Set(changes.map(({ realPath }) => dirname(realPath))));
    for (const { from, to } of options.renames ?? []) transaction.changeCase(from, to);
    for (const change of changes) transaction.stage(change);
    for (const change of changes.filter(({ after }) => !after)) transaction.remove(change);
    transaction.moveIntoPlace();
  } catch (error) {
    const notRestored = transaction.rollBack();
    if (!notRestored.length || !(error instanceof Refusal)) throw error;
    const message = `${error.message}; ${listOf(notRestored)} had already been changed, and could not be put back`;
    throw new Refusal({ ...error.problem, message });
  } finally {
    transaction.discardStaged();
  }
}
