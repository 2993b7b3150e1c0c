import { posix } from 'node:path';
import type { Ask } from '../memo.js';
import { indexAtOffset, type Range } from '../source-file.js';
import { type InlineNode, inlineNodesIn } from './inline.js';
import { outlineOf } from './outline.js';

/** A path that a text names. The range is the path as it is written, without an anchor or a query. */
export interface PathMention extends Range {
  /** Decoded. */
  readonly path: string;
}

/** After `](` or a definition's `]:`, in angle brackets or bare with paired parentheses. */
const DESTINATION = /(\]\(\s*|^[ \t>]*\[(?!\^)[^\]\n]+\]:[ \t]*)(?:<([^<>\n]*)>|((?:[^\s()]|\([^\s()]*\)){1,1000}))/gm;
const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]*:|[/~]|www\.|$)/i;

function decoded(written: string): string {
  const unescaped = written.replace(/\\([^\w\s])/g, '$1').replaceAll('&amp;', '&');
  try {
    return decodeURIComponent(unescaped);
  } catch {
    return unescaped;
  }
}

/** All that is shaped like the relative destination of a link, an image or a definition. See `isLinkIn`. */
export function linkCandidatesIn(text: string): PathMention[] {
  if (!text.includes('](') && !text.includes(']:')) return [];
  return [...text.matchAll(DESTINATION)].flatMap(({ 1: lead = '', 2: bracketed, 3: bare = '', index }) => {
    const written = (bracketed ?? bare).replace(/[#?].*/s, '');
    const start = index + lead.length + Number(bracketed !== undefined);
    return NOT_RELATIVE.test(written) ? [] : [{ start, end: start + written.length, path: decoded(written) }];
  });
}

/** Gives the inline nodes around an offset, or undefined in a code block. It parses only the blocks that are asked about. */
export type InlineAt = (offset: number) => InlineNode[] | undefined;

export function inlineReader(text: string, ask: Ask): InlineAt {
  let blocks: Range[] | undefined;
  const parsed = new Map<Range, InlineNode[]>();
  return (offset) => {
    if (!blocks) {
      const { paragraphs, headings } = outlineOf(text);
      blocks = [...paragraphs, ...headings].sort((a, b) => a.start - b.start);
    }
    const block = blocks[indexAtOffset(blocks, offset, ({ start }) => start)];
    if (!block || offset >= block.end) return undefined;
    if (!parsed.has(block)) parsed.set(block, inlineNodesIn(text, block, ask));
    return parsed.get(block)?.filter(({ start, end }) => start <= offset && offset < end);
  };
}

/** Whether remark-parse takes a candidate for a destination too. */
export function isLinkIn(inlineAt: InlineAt, { start, path }: PathMention): boolean {
  const { url } = inlineAt(start)?.at(-1) ?? {};
  return url !== undefined && decoded(url.replace(/[#?].*/s, '')) === path;
}

/** The way from a folder to a path, both from one base. `like` lends its leading `./` and its closing `/`. */
export function pathFrom(folder: string, path: string, like: string): string {
  const way = posix.relative(folder, path) || '.';
  return (like.startsWith('./') && !way.startsWith('.') ? './' : '') + way + (like.endsWith('/') ? '/' : '');
}

export function asDestination(path: string): string {
  return path.replace(/[\s()<>%#?\\]/g, (character) =>
    '()'.includes(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}
