import { closeSync, constants, fstatSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from 'node:fs';
import type { EntryKind, Host } from '../base/files/host.js';
import { MAX_OUTPUT_BYTES, MAX_SOURCE_BYTES } from '../base/limits.js';
import { ignoredIn, unmergedIn } from './git-listings.js';
import { ioRefusal, isAbsent } from './io-errors.js';
import { workTreeOf } from './work-tree.js';

/** At most `limit` + 1 bytes. Opening does not wait, so a named pipe cannot hang the build. */
function readUpTo(file: string, limit: number): Buffer | 'folder' {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return 'folder';
    // A watcher keeps these bytes, and a slice of Node's pool would keep the pool's whole 8 KB alive.
    const bytes = Buffer.allocUnsafeSlow(Math.min(stats.size, limit + 1));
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

/** Large enough for any output and any lock. */
const MOST_OWN_BYTES = 16 * MAX_OUTPUT_BYTES;

/** A file that promptc may have written. */
export function readOwnFile(path: string, folder: string): Buffer | 'folder' | undefined {
  return unlessAbsent(path, folder, () => readUpTo(path, MOST_OWN_BYTES));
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
      const bytes = unlessAbsent(path, folder, () => readUpTo(path, MAX_SOURCE_BYTES));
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
