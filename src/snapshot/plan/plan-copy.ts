import type { Output } from '../../compiler/model.js';
import { isHashOfBytes } from '../output-text.js';
import type { KnownHashes } from './ownership.js';
import type { Outcome } from './plan-file.js';

/** Git keeps only whether a file is executable, so a copy may differ otherwise, as long as no more people can read it. */
function hasFitMode(copy = 0, source = 0): boolean {
  const isAsExecutable = (copy & 0o100) === (source & 0o100);
  const addedReaders = copy & ~source & 0o044;
  return isAsExecutable && !addedReaders;
}

/** Plans a side file, which is its source's bytes with its source's mode. */
export function planCopy(
  { realPath, copy }: Required<Pick<Output, 'realPath' | 'copy'>>,
  file: Buffer | undefined,
  { locked, recorded }: KnownHashes,
  modeOf: (realPath: string) => number | undefined,
): Outcome {
  const write = { bytes: Buffer.from(copy.bytes), mode: modeOf(copy.from.realPath) };
  if (!file) return { state: 'missing', ...write };
  if (file.equals(copy.bytes))
    return hasFitMode(modeOf(realPath), write.mode) ? { state: 'current' } : { state: 'outdated', ...write };
  // The lock's hash reads CRLF as LF, so it would take a change of line ends for no edit.
  const entries = write.bytes.includes('\r\n') ? recorded : [...locked, ...recorded];
  const replaces = entries.find((entry) => isHashOfBytes(entry, file));
  return replaces ? { state: 'outdated', ...write, replaces } : { state: 'unknown', ...write, backup: file };
}
