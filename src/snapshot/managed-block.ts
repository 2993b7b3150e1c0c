import type { Range } from '../base/source-file.js';
import { MARKER, markerOf } from '../targets/agents-md.js';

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
const MARKER_LINE = new RegExp(`(?<=^|^${BOM})[ \\t]*${MARKER}[ \\t]*(?:\\r?\\n|$)`, 'gm');

/** An output, or an entry of the lock or the record. */
interface MaybeBlock {
  readonly managed?: string | true | { readonly name: string | true } | undefined;
}

/** The name of its block, `true` for a block with no name, or nothing for a whole file. */
export function blockOf({ managed }: MaybeBlock): string | true | undefined {
  return typeof managed === 'object' ? managed.name : managed;
}

/** Each named block has a history of its own. A block with no name shares the file's, since one can become the other. */
export function placeKey(path: string, place: MaybeBlock): string {
  const block = blockOf(place);
  return typeof block === 'string' ? `${path}\0${block}` : path;
}

export function splitKey(key: string): { readonly path: string; readonly managed?: string } {
  const [path = '', managed] = key.split('\0');
  return managed === undefined ? { path } : { path, managed };
}

/** A fault of any block counts, since it leaves in doubt where the others end. */
export function findBlock(file: string, name: string | true): Block | MarkerFault | undefined {
  const blocks = new Map<string | true, Block>();
  let open: { readonly name: string | true; readonly start: number; readonly end: number } | undefined;
  // The pattern is tried at every character, so a file with no marker is passed over first.
  for (const { 0: line, 1: edge, 2: typed, index } of file.includes('<!-- promptc:')
    ? file.matchAll(MARKER_LINE)
    : []) {
    const own = typed ?? true;
    const fault = (text: string): MarkerFault => ({ fault: `\`${line.trim()}\` ${text}`, offset: index });
    if (blocks.has(own) && !(edge === 'end' && open)) return fault('appears twice');
    if (edge === 'start') {
      if (open) return fault(open.name === own ? 'appears twice' : 'stands inside another block');
      open = { name: own, start: index, end: index + line.length };
    } else if (!open || (typed && typed !== open.name)) return fault(`has no \`${markerOf('start', own)}\` before it`);
    else {
      const outer = { start: open.start, end: index + line.length };
      blocks.set(open.name, { outer, inner: { start: open.end, end: index } });
      open = undefined;
    }
  }
  if (!open) return blocks.get(name);
  const fault = `\`${markerOf('start', open.name)}\` has no \`${markerOf('end', open.name)}\` after it`;
  return { fault, offset: open.start };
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
export function builtPartOf(file: Buffer, place: MaybeBlock): string {
  const name = blockOf(place);
  const block = name && findBlock(file.toString('latin1'), name);
  const text = block && 'inner' in block ? ownText(file, block, () => false).text : file.toString();
  return text.replaceAll('\r\n', '\n');
}

function gapAfter(file: string): string {
  if (!file || file === BOM) return '';
  return file.endsWith('\n') ? '\n' : '\n\n';
}

/** Puts `content` in place of `own`, in the file's line ends. Without `own`, a new block goes at the end. */
export function withBlock(file: string, own: Range | undefined, content: string, name: string | true): string {
  const inOwnLineEnds = (text: string): string => (/^[^\n]*\r\n/.test(file) ? text.replaceAll('\n', '\r\n') : text);
  if (own) return file.slice(0, own.start) + inOwnLineEnds(content) + file.slice(own.end);
  return file + inOwnLineEnds(`${gapAfter(file)}${markerOf('start', name)}\n${content}${markerOf('end', name)}\n`);
}

/** A block takes with it the blank line that `withBlock` put before it, unless its neighbours need that. */
export function withoutBlock(file: string, { outer }: Block): string {
  const before = file.slice(0, outer.start);
  const after = file.slice(outer.end);
  if (!before) return after.replace(/^\r?\n/, '');
  return /^(?:\r?\n|$)/.test(after) ? before.replace(/(?<=\n)\r?\n$/, '') + after : before + after;
}
