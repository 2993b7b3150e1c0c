import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { discard, STAGED_NAME } from './atomic-write.js';
import { errorCode, unlessSystemError } from './io-errors.js';

/** A file this old is abandoned: its process may be on another machine, or its id may have been used again. */
const STALE_AFTER_MS = 60_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Whether the process that made a short-lived file has died. */
export function isAbandoned(path: string, isLocal: boolean, pid: number): boolean {
  const madeAt = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  const age = Math.abs(Date.now() - madeAt);
  // In a container every run gets the same process id, so a file older than this process is not its own.
  if (isLocal && pid === process.pid) return age > process.uptime() * 1000 + 50;
  return (isLocal && !isRunning(pid)) || age > STALE_AFTER_MS;
}

function namesIn(folder: string): string[] {
  const isRealFolder = (): unknown => lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
  return unlessSystemError(() => (isRealFolder() ? readdirSync(folder) : [])) ?? [];
}

/** Removes the temporary files that killed commands left in these folders. */
export function clearAbandonedFiles(folders: Iterable<string>): void {
  for (const folder of folders) {
    for (const name of namesIn(folder)) {
      const pid = STAGED_NAME.exec(name)?.[1];
      if (pid && isAbandoned(join(folder, name), true, Number(pid))) discard(join(folder, name));
    }
  }
}
