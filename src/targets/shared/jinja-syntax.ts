import type { Range } from '../../base/source-file.js';
import { JINJA_RAW_CLOSER, JINJA_RAW_OPENER } from '../../compiler/index.js';

export interface JinjaPiece extends Range {
  readonly kind: 'tag' | 'expression' | 'unclosed';
  readonly text: string;
}

/** The tags, comments and `${…}` expressions of a text, as Kimi's Jinja would see them. */
export function jinjaPieces(text: string): JinjaPiece[] {
  const closers = { tag: /%\}/g, comment: /#\}/g, raw: JINJA_RAW_CLOSER };
  // Looking again for a closer that is not there would be quadratic.
  const exhausted = new Set<RegExp>();
  const endOf = (closer: RegExp, from: number): number | undefined => {
    closer.lastIndex = from;
    if (!exhausted.has(closer) && closer.test(text)) return closer.lastIndex;
    exhausted.add(closer);
    return undefined;
  };
  const pieces: JinjaPiece[] = [];
  const openers = /\$\{(?:[ \t]*(?:"[^"\\\n]*"|'[^'\\\n]*')[ \t]*\}|[^{}$\n]*\}?)|\{[%#]/g;
  for (let match = openers.exec(text); match; match = openers.exec(text)) {
    const start = match.index;
    const isExpression = match[0].startsWith('$');
    let end = isExpression ? openers.lastIndex : endOf(match[0] === '{%' ? closers.tag : closers.comment, start + 2);
    if (end && JINJA_RAW_OPENER.test(text.slice(start, end))) end = endOf(closers.raw, end);
    const kind = isExpression ? 'expression' : 'tag';
    openers.lastIndex = end ?? start + 2;
    pieces.push({
      kind: end ? kind : 'unclosed',
      start,
      end: openers.lastIndex,
      text: text.slice(start, openers.lastIndex),
    });
  }
  return pieces;
}

export function keywordOf({ text }: Pick<JinjaPiece, 'text'>): string {
  return /^\{%[-+]?\s*(\w+)/.exec(text)?.[1] ?? '';
}

/** The outermost blocks, and the tags outside them, in order. */
export function jinjaBlocks(text: string): Range[] {
  const tags = jinjaPieces(text).filter(({ kind }) => kind === 'tag');
  const openByKeyword = new Map<string, number[]>();
  const blocks: Range[] = [];
  for (const tag of tags) {
    const keyword = keywordOf(tag);
    const start = (keyword.startsWith('end') ? openByKeyword.get(keyword.slice(3))?.pop() : undefined) ?? tag.start;
    const open = openByKeyword.get(keyword) ?? [];
    open.push(tag.start);
    openByKeyword.set(keyword, open);
    let first = start;
    while ((blocks.at(-1)?.end ?? 0) > start) first = Math.min(first, blocks.pop()?.start ?? first);
    blocks.push({ start: first, end: tag.end });
  }
  return blocks;
}
