import { fenced } from '../report/fence.js';

/** A diff under its heading, in a fence that nothing in it can close. */
export function diffSection(diff: Buffer): Buffer {
  if (!diff.length) return diff;
  // Latin-1 maps each byte to one character and back, so files in any encoding come through.
  const lines = diff.toString('latin1', 0, diff.length - 1);
  return Buffer.from(`## Current git diff\n\n${fenced(lines, 'diff')}`, 'latin1');
}
