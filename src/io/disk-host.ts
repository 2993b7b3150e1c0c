import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  statSync,
} from 'node:fs';
import { Refusal } from '../base/diagnostic.js';
import type { EntryKind, Host } from '../base/files/host.js';
import { relativePath } from '../base/files/paths.js';
import { MAX_SOURCE_BYTES, MAX_WRITTEN_BYTES } from '../base/limits.js';
import { ignoredIn, unmergedIn } from './git/listings.js';
import { ioRefusal, isAbsent } from './io-errors.js';
import { workTreeOf } from './work-tree.js';

/** Reads as many bytes as `lengthFor` gives for the file's size. Opening does not wait, so a named pipe cannot hang the build. */
function readUpTo(file: string, lengthFor: (size: number) => number): Buffer | 'folder' {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return 'folder';
    // A watcher keeps these bytes, and a slice of Node's pool would keep the pool's whole 8 KB alive.
    const bytes = Buffer.allocUnsafeSlow(lengthFor(stats.size));
    let length = 0;
    for (let count = 1; count && length < bytes.length; length += count)
      count = readSync(descriptor, bytes, length, bytes.length - length, length);
    return bytes.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

export function unlessAbsent<Value>(path: string, folder: string, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw ioRefusal(error, 'read', path, folder);
  }
}

export function isFolder(path: string): boolean {
  return unlessAbsent(path, process.cwd(), () => statSync(path).isDirectory()) ?? false;
}

/** A file that promptc may have written. One that is far too large for that is refused unread. */
export function readOwnFile(realPath: string, folder: string): Buffer | 'folder' | undefined {
  const wholeOrRefused = (size: number): number => {
    if (size <= MAX_WRITTEN_BYTES) return size;
    const path = relativePath(folder, realPath);
    const message = `${path} is over ${MAX_WRITTEN_BYTES / 2 ** 20} MiB, so promptc neither reads nor replaces it`;
    throw new Refusal({ code: 'limit-exceeded', at: path, message, help: 'move it, or delete it' });
  };
  return unlessAbsent(realPath, folder, () => readUpTo(realPath, wholeOrRefused));
}

/** `folder` is a real path. */
export function diskHost(folder: string, onRead?: () => void): Host {
  return {
    folder,
    root: workTreeOf(folder) ?? folder,
    list: (path) =>
      unlessAbsent(path, folder, () => {
        const entries = new Map<string, EntryKind>();
        for (const entry of readdirSync(path, { withFileTypes: true })) {
          if (entry.isFile()) entries.set(entry.name, 'file');
          else if (entry.isDirectory()) entries.set(entry.name, 'folder');
          else if (entry.isSymbolicLink()) entries.set(entry.name, 'link');
        }
        return entries;
      }),
    read(path) {
      onRead?.();
      const bytes = unlessAbsent(path, folder, () => readUpTo(path, (size) => Math.min(size, MAX_SOURCE_BYTES + 1)));
      return bytes === 'folder' ? undefined : bytes;
    },
    readLink: (path) =>
      path.includes('\0')
        ? undefined
        : unlessAbsent(path, folder, () =>
            lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined,
          ),
    ignoredIn: (path) => ignoredIn(path, folder),
    unmergedIn,
  };
}

/** Whether a file that was read holds these bytes, or both are absent. */
export function isSameFile(found: Uint8Array | 'folder' | undefined, bytes: Uint8Array | undefined): boolean {
  return found instanceof Uint8Array && bytes ? Buffer.compare(found, bytes) === 0 : found === bytes;
}
