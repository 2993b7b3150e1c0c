import { chmodSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, isAbsent, unlessSystemError } from './io-errors.js';

export const STAGED_NAME: RegExp = /^\.promptc-(\d+)-\w+\.tmp$/;
const BUSY_CODES: readonly (string | undefined)[] = ['EPERM', 'EACCES', 'EBUSY'];
const RETRY_DELAYS_MS = [10, 20, 40, 80, 150, 300, 400];

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

/** The permissions of the file at `path`, if there is one. */
export function modeOf(path: string): number | undefined {
  const stats = statOf(path);
  return stats?.isFile() ? stats.mode & 0o7777 : undefined;
}

/** For a new file that holds text of these. Where everyone may read them all, it is left to the umask. */
export function modeForCopyOf(originals: Iterable<string>): number | undefined {
  const shared = [...originals].reduce((mode, path) => mode & (modeOf(path) ?? mode), 0o666);
  return (shared & 0o044) === 0o044 ? undefined : shared | 0o600;
}

/** The nearest folder above `path` that exists. */
export function existingParent(path: string): string {
  const parent = dirname(path);
  return parent === path || statOf(parent)?.isDirectory() ? parent : existingParent(parent);
}

/** Windows cannot rename or remove a file while a virus scanner or an indexer reads it, which is soon over. */
export function retryWhileBusy<Value>(work: () => Value): Value {
  for (const delay of process.platform === 'win32' ? RETRY_DELAYS_MS : []) {
    try {
      return work();
    } catch (error) {
      if (!BUSY_CODES.includes(errorCode(error))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    }
  }
  return work();
}

/** Writes `content` to a temporary file that one rename can move to `path`, and returns it. It makes no folder. */
export function stage(path: string, content: string | Uint8Array, mode: number | undefined, flush = false): string {
  const staged = join(existingParent(path), `.promptc-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    // A private file must not be readable even for a moment. The umask may then have taken away too much.
    writeFileSync(staged, content, { flag: 'wx', mode, flush });
    if (mode !== undefined) chmodSync(staged, mode);
  } catch (error) {
    discard(staged);
    throw error;
  }
  return staged;
}

/** Failing to remove a temporary file must not hide the error that led here. */
export function discard(staged: string): void {
  unlessSystemError(() => retryWhileBusy(() => rmSync(staged, { force: true })));
}

/** Writes one file, in a folder that exists, so that no reader sees a part of it. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  mode: number | undefined = modeOf(path),
  flush = false,
): void {
  const staged = stage(path, content, mode, flush);
  try {
    retryWhileBusy(() => renameSync(staged, path));
  } catch (error) {
    discard(staged);
    throw error;
  }
}
