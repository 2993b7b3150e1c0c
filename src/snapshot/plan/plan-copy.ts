import { isUtf8 } from 'node:buffer';
import type { Output } from '../../compiler/index.js';
import { contentHash } from '../lock/lock.js';
import { entryFor, type KnownHashes } from './ownership.js';
import type { Outcome } from './plan-file.js';

/** Git keeps no other part of a mode, so no other can be drift. */
function isExecutable(mode: number | undefined): boolean {
  return Boolean((mode ?? 0) & 0o100);
}

/** Plans a side file, which is its source's bytes with its source's mode. */
export function planCopy(
  { path, realPath, content, copy }: Output & Required<Pick<Output, 'copy'>>,
  file: Buffer | undefined,
  known: KnownHashes,
  modeOf: (realPath: string) => number | undefined,
): Outcome {
  const write = { bytes: Buffer.from(copy.bytes), mode: modeOf(copy.from.realPath) };
  if (!file) return { state: 'missing', ...write };
  const text = file.toString();
  const isText = isUtf8(file) && isUtf8(copy.bytes) && !file.includes(0);
  const isSame = file.equals(copy.bytes) || (isText && contentHash(text) === contentHash(content));
  if (isSame && isExecutable(modeOf(realPath)) === isExecutable(write.mode)) return { state: 'current' };
  const replaces = entryFor(text, 'file', known.locked, known.recorded);
  // Hashes are taken of text, so they could miss an edit to a binary file. Its backup keeps that edit.
  if (isSame || replaces) return { state: 'outdated', ...write, replaces, backup: isSame || isText ? undefined : file };
  const refusal = {
    at: path,
    message: `${path} is not what promptc copied from ${copy.from.path}`,
    help: `to keep it, copy it to ${copy.from.path}; \`--force\` saves a backup and replaces it`,
  };
  return { state: 'foreign', ...write, backup: file, refusal };
}
