import type { Output } from '../../compiler/index.js';
import { isHashOfBytes } from '../output-text.js';
import type { KnownHashes } from './ownership.js';
import type { Outcome } from './plan-file.js';

/** Git keeps no other part of a mode, so no other can be drift. */
function isExecutable(mode: number | undefined): boolean {
  return Boolean((mode ?? 0) & 0o100);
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
    return isExecutable(modeOf(realPath)) === isExecutable(write.mode)
      ? { state: 'current' }
      : { state: 'outdated', ...write };
  // The lock's hash reads CRLF as LF, so it would take a change of line ends for no edit.
  const entries = write.bytes.includes('\r\n') ? recorded : [...locked, ...recorded];
  const replaces = entries.find((entry) => isHashOfBytes(entry, file));
  return replaces ? { state: 'outdated', ...write, replaces } : { state: 'unknown', ...write, backup: file };
}
