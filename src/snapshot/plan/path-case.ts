import { basename, dirname, join } from 'node:path';
import type { FileSystem } from '../../base/files/file-system.js';

export interface Rename {
  readonly from: string;
  readonly to: string;
}

/** Paths that fold to the same text are one file on a usual macOS or Windows disk. */
export function foldCase(path: string): string {
  return path.normalize('NFC').toLowerCase();
}

/** A real path as the disk spells it. It takes a name in another case only where the exact name is not listed. */
export function spellingOnDisk(realPath: string, files: FileSystem): string {
  if (realPath.length <= files.host.root.length) return realPath;
  const parent = spellingOnDisk(dirname(realPath), files);
  const name = basename(realPath).normalize('NFC');
  const entries = files.list(parent);
  const entry = entries?.get(name) ?? [...(entries ?? [])].find(([other]) => foldCase(other) === foldCase(name))?.[1];
  return entry?.path ?? join(parent, name);
}

/** The renames that give a file, and each folder above it, the case that `realPath` has. */
export function renamesToSpell(realPath: string, files: FileSystem): Rename[] {
  if (realPath.length <= files.host.root.length) return [];
  const from = spellingOnDisk(realPath, files);
  const to = join(dirname(from), basename(realPath));
  const above = renamesToSpell(dirname(realPath), files);
  return from.normalize('NFC') === to.normalize('NFC') ? above : [{ from, to }, ...above];
}
