import type { Range } from '../base/source-file.js';
import { BLOCK_END, BLOCK_START } from '../targets/agents-md.js';

// A file is handled as Latin-1, one character for each byte, so that the user's bytes survive in any encoding.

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
  // The pattern is tried at every character, so a file with no marker is passed over first.
  const [first, second, third] =
    file.includes(BLOCK_START) || file.includes(BLOCK_END) ? file.matchAll(MARKER_LINE) : [];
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

/**
 * The part of a block that a build wrote. Prettier puts blank lines between it and the markers, which are left out
 * unless `isKnown` recognizes the text with them.
 */
export function ownText(
  file: Buffer,
  { inner }: Block,
  isKnown: (text: string) => unknown,
): Range & { readonly text: string } {
  const whole = file.toString('utf8', inner.start, inner.end);
  if (!whole.trim() || isKnown(whole)) return { ...inner, text: whole };
  const lines = whole.split(/(?<=\n)/);
  const hasText = (line: string): boolean => /[^ \t\r\n]/.test(line);
  const start = inner.start + lines.slice(0, lines.findIndex(hasText)).join('').length;
  const end = inner.end - lines.slice(lines.findLastIndex(hasText) + 1).join('').length;
  return { start, end, text: file.toString('utf8', start, end) };
}

/** The text that stands where a build writes, with LF: the managed block's own text, or else the whole file. */
export function builtPartOf(file: Buffer, { managed }: { readonly managed?: unknown }): string {
  const block = managed ? findBlock(file.toString('latin1')) : undefined;
  const text = block && 'inner' in block ? ownText(file, block, () => false).text : file.toString();
  return text.replaceAll('\r\n', '\n');
}

function gapAfter(file: string): string {
  if (!file || file === BOM) return '';
  return file.endsWith('\n') ? '\n' : '\n\n';
}

/** Puts `content` in place of `own`, in the file's line ends. Without `own`, a new block goes at the end. */
export function withBlock(file: string, own: Range | undefined, content: string): string {
  const inOwnLineEnds = (text: string): string => (/^[^\n]*\r\n/.test(file) ? text.replaceAll('\n', '\r\n') : text);
  if (own) return file.slice(0, own.start) + inOwnLineEnds(content) + file.slice(own.end);
  return file + inOwnLineEnds(`${gapAfter(file)}${BLOCK_START}\n${content}${BLOCK_END}\n`);
}

/** A block at the end takes with it the blank line that `withBlock` put before it. */
export function withoutBlock(file: string, { outer }: Block): string {
  const before = file.slice(0, outer.start);
  const after = file.slice(outer.end);
  return after ? before + after : before.replace(/(?<=\n)\r?\n$/, '');
}
