import type { SourceFile, Span } from '../../../base/source-file.js';
import { type Lexed, spaceAfter, spaceBefore } from '../../language/lex.js';
import { parseTag, type TagSyntax } from '../../language/parse-tag.js';
import type { OwnNode } from '../../model/tree.js';

/** One `{% … %}`, before it is paired with the others. The range includes the white space that goes with it. */
export interface Tag extends Span, TagSyntax {
  readonly type: 'tag';
  /** From `{%` to `%}`. */
  readonly marks: Span;
}

export function tagOf(source: SourceFile, lexed: Lexed): Tag {
  const marks = { source, start: lexed.start, end: lexed.end };
  return { type: 'tag', ...marks, marks, ...parseTag(source, lexed) };
}

/** Widens each tag of a Markdown fragment over the white space that it removes: its line if only tags are on it, and all that a `-` strips. */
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
    if (before === '-') start = spaceBefore(text, start, floor);
    else if (isAlone && before !== '+') start = Math.max(floor, lineStart);
    if (after === '-') end = spaceAfter(text, end, ceiling);
    else if (isAlone && after !== '+') end = Math.min(ceiling, lineEnd + 1);
    widened[first] = { ...opening, start };
    widened[last] = { ...(widened[last] ?? closing), end };
  }
  return widened;
}
