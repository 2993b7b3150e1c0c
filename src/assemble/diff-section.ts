import remarkStringify from 'remark-stringify';
import { unified } from 'unified';

/** A diff under its heading, in a fence that nothing in it can close. */
export function diffSection(diff: Buffer): Buffer {
  if (!diff.length) return diff;
  // Latin-1 maps each byte to one character and back, so files in any encoding come through.
  const lines = diff.toString('latin1', 0, diff.length - 1);
  const block = unified()
    .use(remarkStringify)
    .stringify({ type: 'root', children: [{ type: 'code', lang: 'diff', value: lines }] });
  return Buffer.from(`## Current git diff\n\n${block}`, 'latin1');
}
