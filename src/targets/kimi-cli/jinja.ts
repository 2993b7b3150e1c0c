// Writes a prompt as the Jinja that Kimi CLI runs.
import type { Span } from '../../base/source-file.js';
import { escapeMatches, exprOf, type Segment, type TagSegment } from '../../compiler/model.js';
import { spellExpr, spellTest } from '../../compiler/syntax.js';
import type { Expr } from '../../runtime/expr/expr.js';

const OPENER = /\$\{|\{[%#]/g;
/** A last `$` would form an opener with the brace of the tag that follows. */
const OPENER_BEFORE_TAG = /\$\{|\{[%#]|\$$/g;

/** Gives an expression with Kimi's own variables, and with the defaults of the placeholders that it has none for. */
type InKimi = (expr: Expr, at: Span) => Expr;

/** Kimi's Jinja has `${` for `{{`. A raw block would lose whitespace, so each opener becomes a string. */
function asString(opener: string): string {
  return `\${"${opener}"}`;
}

function withEscapes(segments: readonly Segment[], at: Span): Segment[] {
  const runs: Segment[][] = [];
  let literalStart = 0;
  for (const [index, segment] of segments.entries()) {
    if (segment.kind !== 'placeholder' && segment.kind !== 'expression' && segment.kind !== 'tag') continue;
    const openers = segment.kind === 'tag' ? OPENER_BEFORE_TAG : OPENER;
    runs.push(escapeMatches(segments.slice(literalStart, index), openers, asString, at), [segment]);
    literalStart = index + 1;
  }
  return [...runs, escapeMatches(segments.slice(literalStart), OPENER, asString, at)].flat();
}

/** `blocks` holds the keywords of the open blocks. */
function wordsOf({ role, when, loop, origin }: TagSegment, blocks: string[], inKimi: InKimi): string {
  if (role === 'end') return `end${blocks.pop()}`;
  if (role !== 'else') blocks.push(role);
  if (loop) {
    const { over } = loop;
    const list =
      'each' in over ? { ...over, in: inKimi(over.in, origin), if: inKimi(over.if, origin) } : inKimi(over, origin);
    return `for ${loop.names.join(', ')} in ${spellTest(list)}`;
  }
  return typeof when === 'boolean'
    ? 'else'
    : `${role === 'if' ? 'if' : 'elif'} ${spellTest(inKimi(exprOf(when), origin))}`;
}

/**
 * Kimi sets `trim_blocks` and `lstrip_blocks`, so a tag that starts a line can have the line to itself, and any other
 * needs a `+` to keep the white space beside it.
 */
export function toJinja(segments: readonly Segment[], inKimi: InKimi, at: Span): Segment[] {
  const filled = segments.filter(({ kind, text }) => text || kind === 'tag');
  const blocks: string[] = [];
  let line: 'empty' | 'indented' | 'filled' = 'empty';
  const spelt = filled.map((segment, index) => {
    let { text } = segment;
    if (segment.kind === 'expression') text = `\${${spellExpr(inKimi(segment.expr, segment.origin))}}`;
    if (segment.kind === 'tag') {
      const next = filled[index + 1];
      const keepsLineEnd = line !== 'empty' && next?.kind !== 'tag' && next?.text.startsWith('\n');
      text = `{%${line === 'indented' ? '+' : ''} ${wordsOf(segment, blocks, inKimi)} ${keepsLineEnd ? '+' : ''}%}${line === 'empty' ? '\n' : ''}`;
    }
    const tail = text.slice(text.lastIndexOf('\n') + 1);
    const startsLine = line !== 'filled' || tail.length < text.length;
    line = !tail ? 'empty' : startsLine && !tail.trim() ? 'indented' : 'filled';
    return { ...segment, text };
  });
  return withEscapes(spelt, at);
}
