import { type Problem, Refusal } from '../base/diagnostic.js';
import { relativePath } from '../base/files/paths.js';

const CAUSES: Record<string, readonly [cause: string, help: string]> = {
  EACCES: ['permission denied', 'check its owner and permissions'],
  EPERM: ['the operation is not permitted', 'check its owner and permissions, and that no other program holds it'],
  EBUSY: ['another program is using it', 'close that program, then run the command again'],
  ENOSPC: ['the disk is full', 'free some space, then run the command again'],
  EDQUOT: ['the disk quota is used up', 'free some space, then run the command again'],
  EROFS: ['the file system is read-only', 'work in a writable copy'],
  ENOTDIR: ['a file stands where a folder is needed', 'move that file'],
  EEXIST: ['a file stands where a folder is needed', 'move that file'],
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error && 'code' in error ? String(error.code) : undefined;
}

/** Gives nothing in place of an error of the system. Any other error is a bug, and is thrown on. */
export function unlessSystemError<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (!errorCode(error)) throw error;
    return undefined;
  }
}

/** Whether the error means that no file exists at the path. */
export function isAbsent(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP'].includes(errorCode(error) ?? '');
}

/** A system error as a refusal that names the file. Any other error is a bug, and is passed on as it is. */
export function ioRefusal(error: unknown, verb: string, path: string, folder: string): unknown {
  const code = errorCode(error);
  if (!code) return error;
  const [cause = code, help] = CAUSES[code] ?? [];
  return new Refusal({
    code: 'io-error',
    message: `cannot ${verb} ${relativePath(folder, path) || '.'}: ${cause}`,
    help,
  });
}

/** What to tell the user about something thrown. A bug is thrown on. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) return error.problem;
  if (error instanceof Error && errorCode(error)) return { code: 'io-error', message: error.message };
  throw error;
}
