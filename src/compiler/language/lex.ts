// The one reader of Jinja's syntax: for Markdown fragments, Jinja templates and Kimi CLI's files.
import type { Range } from '../../base/source-file.js';
import { SPACE } from '../../runtime/expr/text.js';

/** The most characters between a tag's marks. */
export const MAX_TAG_LENGTH = 20_000;
const MOST_OPEN_BRACES = 50;

export interface Token extends Range {
  readonly kind: 'name' | 'number' | 'string' | 'symbol';
  readonly text: string;
}

/** One `{% … %}` or `{{ … }}`, from its opener to its closer. */
export interface Lexed extends Range {
  readonly tokens: readonly Token[];
  /** Where the closer, or its `-` or `+`, starts. */
  readonly closerStart: number;
}

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/sy;
// After a dot, `0.1` is two indexes.
const NUMBER = /(?:(?<!\.)\d+(?:_\d+)*(?:\.\d+)?(?:[eE][-+]?\d+)?|\d+)(?![\p{L}\d_])/uy;
const NAME = /[\p{L}\p{N}_][\p{L}\p{M}\p{N}_]*/uy;
const SYMBOL = /[=!<>]=|\*\*|\/\/|&&|\|\||./suy;
const KINDS = [
  ['string', STRING],
  ['number', NUMBER],
  ['name', NAME],
  ['symbol', SYMBOL],
] as const;
const ONE_SPACE = new RegExp(`[${SPACE}]`);

function tokenAt(text: string, start: number): Token | undefined {
  for (const [kind, pattern] of KINDS) {
    pattern.lastIndex = start;
    if (pattern.test(text)) return { kind, text: text.slice(start, pattern.lastIndex), start, end: pattern.lastIndex };
  }
  return undefined;
}

/**
 * Reads the tag whose two-character opener is at `start`. A closer in a string or in braces does not end it. There is
 * no result if it is too long, or is not closed before another tag opens.
 */
export function lexTag(whole: string, start: number, closer: string): Lexed | undefined {
  const text = whole.slice(0, start + MAX_TAG_LENGTH + 4);
  const signs = closer === '%}' ? ['-', '+', ''] : ['-', ''];
  const tokens: Token[] = [];
  let braces = 0;
  let offset = start + (/[-+]/.test(text.charAt(start + 2)) ? 3 : 2);
  while (braces <= MOST_OPEN_BRACES) {
    while (ONE_SPACE.test(text.charAt(offset))) offset++;
    const sign = braces && closer !== '%}' ? undefined : signs.find((each) => text.startsWith(each + closer, offset));
    if (sign !== undefined) return { start, end: offset + sign.length + closer.length, tokens, closerStart: offset };
    const token = tokenAt(text, offset);
    if (!token || text.startsWith('{%', offset) || text.startsWith('{{', offset)) return undefined;
    if (token.text === '{') braces++;
    if (token.text === '}' && braces) braces--;
    tokens.push(token);
    offset = token.end;
  }
  return undefined;
}

export interface JinjaSettings {
  readonly trimBlocks: boolean;
  readonly lstripBlocks: boolean;
  /** Kimi CLI prints with `${…}`. */
  readonly printsWithDollar?: boolean;
}

export const DEFAULT_JINJA: JinjaSettings = { trimBlocks: false, lstripBlocks: false };

/** The range includes the white space that Jinja removes with it. `raw` is either tag of a raw block. */
export type Piece = Range & { readonly marks: Range } & (
    | { readonly kind: 'tag' | 'print'; readonly lexed: Lexed }
    | { readonly kind: 'comment' | 'raw' | 'unclosed' }
  );

export function spaceBefore(text: string, offset: number, floor: number, space = ONE_SPACE): number {
  let start = offset;
  while (start > floor && space.test(text.charAt(start - 1))) start--;
  return start;
}

export function spaceAfter(text: string, offset: number, ceiling: number, space = ONE_SPACE): number {
  let end = offset;
  while (end < ceiling && space.test(text.charAt(end))) end++;
  return end;
}

export function isRawTag({ tokens }: Lexed): boolean {
  return tokens.length === 1 && tokens[0]?.text === 'raw';
}

/** The next `{% endraw %}`. */
export function endOfRaw(text: string, from: number): Range | undefined {
  const closer = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;
  closer.lastIndex = from;
  const found = closer.exec(text);
  return found ? { start: found.index, end: closer.lastIndex } : undefined;
}

/** Every tag, print and comment of a text, as Jinja2 finds them. It stops at the first that is not closed. */
export function lexTemplate(text: string, { trimBlocks, lstripBlocks, printsWithDollar }: JinjaSettings): Piece[] {
  const pieces: Piece[] = [];
  const widen = (
    marks: Range,
    stripsLine: boolean,
    trimsLineEnd: boolean,
    closerLength = 2,
  ): Range & { marks: Range } => {
    const floor = pieces.at(-1)?.end ?? 0;
    const before = text[marks.start + 2];
    // In `{#-#}` the one sign belongs to the opener.
    const after = marks.end - closerLength - 1 > marks.start + 2 ? text[marks.end - closerLength - 1] : undefined;
    let { start, end } = marks;
    if (before === '-') start = spaceBefore(text, start, floor);
    else if (before !== '+' && stripsLine) {
      const lineStart = spaceBefore(text, start, floor, /[^\S\n]/);
      if (lineStart === 0 || text[lineStart - 1] === '\n') start = lineStart;
    }
    if (after === '-') end = spaceAfter(text, end, text.length);
    else if (after !== '+' && trimsLineEnd && text[end] === '\n') end++;
    return { start, end, marks: { start: marks.start, end: marks.end } };
  };
  const read = (start: number, opener: string): boolean => {
    if (opener === '{#') {
      const end = text.indexOf('#}', start + 2) + 2;
      return end > 1 && pieces.push({ kind: 'comment', ...widen({ start, end }, lstripBlocks, trimBlocks) }) > 0;
    }
    const closer = opener === '{%' ? '%}' : printsWithDollar ? '}' : '}}';
    const lexed = lexTag(text, start, closer);
    if (!lexed) return false;
    if (opener !== '{%') pieces.push({ kind: 'print', lexed, ...widen(lexed, false, false, closer.length) });
    else if (!isRawTag(lexed)) pieces.push({ kind: 'tag', lexed, ...widen(lexed, lstripBlocks, trimBlocks) });
    else {
      const closing = endOfRaw(text, lexed.end);
      if (!closing) return false;
      pieces.push({ kind: 'raw', ...widen(lexed, lstripBlocks, false) });
      pieces.push({ kind: 'raw', ...widen(closing, lstripBlocks, trimBlocks) });
    }
    return true;
  };
  const openers = printsWithDollar ? /\$\{|\{[%#]/g : /\{[{%#]/g;
  for (let found = openers.exec(text); found; found = openers.exec(text)) {
    const marks = { start: found.index, end: found.index + 2 };
    if (!read(found.index, found[0])) return [...pieces, { kind: 'unclosed', ...marks, marks }];
    openers.lastIndex = pieces.at(-1)?.end ?? marks.end;
  }
  return pieces;
}
