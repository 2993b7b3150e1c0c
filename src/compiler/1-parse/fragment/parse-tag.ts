import type { Report } from '../../../base/diagnostic.js';
import { type Located, type Span, textOf } from '../../../base/source-file.js';
import { nearest, suggest } from '../../../base/suggest.js';
import { listOf } from '../../../base/wording.js';
import { own } from '../../../runtime/own.js';
import type { ForNode, OwnNode, Test } from '../../model/tree.js';
import { TagError, TagReader } from './parse-test.js';

/** One `{% … %}`, before it is paired with the others. The range includes the white space that goes with it. */
export interface Tag extends Span {
  readonly type: 'tag';
  /** From `{%` to `%}`. */
  readonly marks: Span;
  readonly keyword: string;
  readonly test?: Test | undefined;
  readonly loop?: ForNode['loop'];
}

const KEYWORDS = ['if', 'elif', 'else', 'endif', 'for', 'endfor'];
const LOOP_FORM = 'a loop is `{% for item in LIST %}`; to leave items out, put an `{% if %}` inside it';
const AS_TEXT = 'if it is plain text, write `\\{%`';

const INSTEAD: Readonly<Record<string, string>> = {
  include: 'write `{file:path}`',
  set: 'declare the value under `vars`',
  raw: 'put a backslash before each tag, or `literal: true` in the frontmatter',
  endraw: 'remove it, with its `raw`',
  macro: 'put the text in a file of its own, and include that with `{file:path}`',
};

function readParts(reader: TagReader, { value: keyword, at }: Located<string>): Pick<Tag, 'test' | 'loop'> {
  if (keyword === 'if' || keyword === 'elif') return { test: reader.test() };
  if (keyword === 'for') {
    const item = reader.name(LOOP_FORM);
    if (!/^(?!loop$)\w+$/.test(item.value))
      throw new TagError(item.at, `\`${item.value}\` cannot name an item`, LOOP_FORM);
    reader.expect('in', LOOP_FORM);
    const list = reader.name(LOOP_FORM);
    reader.expectEnd(LOOP_FORM);
    return { loop: { item, list } };
  }
  if (!KEYWORDS.includes(keyword)) {
    const help = own(INSTEAD, keyword) ?? suggest(keyword, KEYWORDS, `the tags are ${listOf(KEYWORDS)}`);
    throw new TagError(at, keyword ? `unknown tag \`${keyword}\`` : 'this tag is empty', `${help}\n${AS_TEXT}`);
  }
  reader.expectEnd(keyword === 'else' ? 'for a test, write `elif`' : `write \`{% ${keyword} %}\``);
  return {};
}

/** A faulty tag still opens or closes its block, so that one slip gives one error. */
export function parseTag(marks: Span, report: Report): Tag {
  const typed = textOf(marks);
  const start = marks.start + (/^\{%[-+]/.test(typed) ? 3 : 2);
  const end = Math.max(start, marks.end - (/[-+]%\}$/.test(typed) ? 3 : 2));
  const reader = new TagReader({ source: marks.source, start, end });
  const word = reader.keyword();
  const tag = { type: 'tag', ...marks, marks, keyword: word.value } as const;
  try {
    return { ...tag, ...readParts(reader, word) };
  } catch (error) {
    if (!(error instanceof TagError)) throw error;
    report(error.problem);
    const isKnown = KEYWORDS.includes(word.value) || own(INSTEAD, word.value);
    return isKnown ? tag : { ...tag, keyword: nearest(word.value, KEYWORDS) ?? '' };
  }
}

function spaceBefore(text: string, offset: number, floor: number, space: RegExp): number {
  let start = offset;
  while (start > floor && space.test(text.charAt(start - 1))) start--;
  return start;
}

function spaceAfter(text: string, offset: number, ceiling: number, space: RegExp): number {
  let end = offset;
  while (end < ceiling && space.test(text.charAt(end))) end++;
  return end;
}

/** Widens each tag over the white space that it removes: its line if only tags are on it, and all that a `-` strips. */
export function withWhiteSpace(nodes: readonly (OwnNode | Tag)[], text: string, bodyStart: number): (OwnNode | Tag)[] {
  const widened = [...nodes];
  for (let first = 0, last = 0; first < nodes.length; first = ++last) {
    const opening = nodes[first];
    if (opening?.type !== 'tag') continue;
    while (nodes[last + 1]?.type === 'tag' && nodes[last + 1]?.start === nodes[last]?.end) last++;
    const closing = nodes[last] ?? opening;
    const floor = widened[first - 1]?.end ?? bodyStart;
    const ceiling = nodes[last + 1]?.start ?? text.length;
    const lineStart = spaceBefore(text, opening.start, bodyStart, /[ \t]/);
    const lineEnd = spaceAfter(text, closing.end, text.length, /[ \t]/);
    const isAlone = (lineStart === bodyStart || text[lineStart - 1] === '\n') && (text[lineEnd] ?? '\n') === '\n';
    const [before, after] = [text[opening.start + 2], text[closing.end - 3]];
    let { start } = opening;
    let { end } = closing;
    if (before === '-') start = spaceBefore(text, start, floor, /\s/);
    else if (isAlone && before !== '+') start = Math.max(floor, lineStart);
    if (after === '-') end = spaceAfter(text, end, ceiling, /\s/);
    else if (isAlone && after !== '+') end = Math.min(ceiling, lineEnd + 1);
    widened[first] = { ...opening, start };
    widened[last] = { ...(widened[last] ?? closing), end };
  }
  return widened;
}
