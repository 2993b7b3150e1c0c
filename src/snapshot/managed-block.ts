import type { Range } from '../base/source-file.js';
import { BLOCK_END, BLOCK_START } from '../targets/agents-md.js';

// These work on text with one character for each byte, so that the user's bytes survive whatever their encoding.

export interface Block {
  /** With the marker lines. */
  readonly outer: Range;
  readonly inner: Range;
}

export interface MarkerFault {
  readonly fault: string;
  readonly offset: number;
}

const BOM = '\xef\xbb\xbf';
const MARKER_LINE = new RegExp(`(?<=^|^${BOM})[ \\t]*(${BLOCK_START}|${BLOCK_END})[ \\t]*(?:\\r?\\n|$)`, 'gm');

export function findBlock(file: string): Block | MarkerFault | undefined {
  const [first, second, third] = file.matchAll(MARKER_LINE);
  if (!first) return undefined;
  if (first[1] !== BLOCK_START)
    return { fault: `\`${BLOCK_END}\` has no \`${BLOCK_START}\` before it`, offset: first.index };
  if (!second) return { fault: `\`${BLOCK_START}\` has no \`${BLOCK_END}\` after it`, offset: first.index };
  const repeated = second[1] === BLOCK_START ? second : third;
  if (repeated) return { fault: `\`${repeated[1]}\` appears twice`, offset: repeated.index };
  return {
    outer: { start: first.index, end: second.index + second[0].length },
    inner: { start: first.index + first[0].length, end: second.index },
  };
}

function gapAfter(file: string): string {
  if (!file || file === BOM) return '';
  return file.endsWith('\n') ? '\n' : '\n\n';
}

/** Puts `content` in the block, in the file's own line ends. A new block goes at the end. */
export function withBlock(file: string, block: Block | undefined, content: string): string {
  const inOwnLineEnds = (text: string): string => (/^[^\n]*\r\n/.test(file) ? text.replaceAll('\n', '\r\n') : text);
  if (block) return file.slice(0, block.inner.start) + inOwnLineEnds(content) + file.slice(block.inner.end);
  return file + inOwnLineEnds(`${gapAfter(file)}${BLOCK_START}\n${content}${BLOCK_END}\n`);
}

/** A block at the end takes with it the blank line that `withBlock` put before it. */
export function withoutBlock(file: string, { outer }: Block): string {
  const before = file.slice(0, outer.start);
  const after = file.slice(outer.end);
  return after ? before + after : before.replace(/(?<=\n)\r?\n$/, '');
}
