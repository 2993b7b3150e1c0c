// The one way to rewrite or remove a file that a person wrote, as `pull`, `--fix`, `eject` and `import` do.
import { Refusal } from '../base/diagnostic.js';
import type { Host } from '../base/files/host.js';
import { relativePath } from '../base/files/paths.js';
import { modeOf } from './atomic-write.js';
import { readObjects } from './git/objects.js';
import { StateFolder } from './state-folder.js';
import { workTreeOf } from './work-tree.js';
import { type FileChange, writeFiles } from './write-files.js';

export interface UserFileChange extends FileChange {
  /** What it holds now was written by promptc, as a lock is. */
  readonly needsNoCopy?: boolean;
}

/** Both paths are from the manifest's folder. */
export interface Backup {
  readonly path: string;
  readonly copy: string;
}

interface Place extends Pick<Host, 'folder' | 'root'> {
  readonly onProgress?: ((activity: string) => void) | undefined;
}

const OWNER_WRITES = 0o200;

/** Renaming over a file needs no permission on it, so the system would not stop us. */
export function refuseReadOnly(changes: readonly FileChange[], folder: string): void {
  const readOnly = changes.find(({ realPath }) => ((modeOf(realPath) ?? OWNER_WRITES) & OWNER_WRITES) === 0);
  if (!readOnly) return;
  const path = relativePath(folder, readOnly.realPath);
  const help = 'make it writable and run the command again, or make the change by hand';
  throw new Refusal({
    code: 'io-error',
    at: path,
    message: `${path} is read-only, so promptc does not change it`,
    help,
  });
}

/** The changes that would destroy text that the last commit does not hold. The index is too easily overwritten to count. */
function uncommitted(changes: readonly FileChange[], root: string): FileChange[] {
  const names = changes.map(({ realPath }) => `HEAD:${relativePath(root, realPath)}`);
  const committed = workTreeOf(root) ? readObjects(root, names) : [];
  return changes.filter(({ before }, index) => !(before && committed[index]?.equals(before)));
}

/**
 * Makes all the changes or none. It refuses a read-only file, saves a copy of each text that git does not hold, and has
 * the new content on the disk before it takes the place of the old.
 */
export function changeUserFiles(changes: readonly UserFileChange[], { folder, root, onProgress }: Place): Backup[] {
  refuseReadOnly(changes, folder);
  const state = new StateFolder(folder);
  const atRisk = changes.filter(({ before, needsNoCopy }) => before?.length && !needsNoCopy);
  const backups = uncommitted(atRisk, root).map(({ realPath, before = new Uint8Array() }) => {
    const path = relativePath(folder, realPath);
    return { path, copy: state.backUp(path, before, modeOf(realPath)) };
  });
  writeFiles(changes, { folder, root, onProgress, flush: true });
  return backups;
}
