import type { Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import { JINJA_RAW_CLOSER, JINJA_RAW_OPENER } from '../../compiler/index.js';

export interface Text {
  readonly kind: 'text';
  readonly text: string;
}

/** A `{% … %}`, `{{ … }}` or `{# … #}`. */
export interface Mark {
  readonly kind: 'tag' | 'print' | 'comment';
  readonly at: Span;
  /** What stands between the delimiters. */
  readonly words: string;
  /** The white space that Jinja removes on each side. */
  readonly before: string;
  readonly after: string;
}

export const STRING: string = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;

const SYNTAX = {
  tag: { closer: '%}', pattern: new RegExp(`${STRING}|%\\}`, 'gs') },
  print: { closer: '}}', pattern: new RegExp(`${STRING}|\\}\\}`, 'gs') },
  comment: { closer: '#}', pattern: /#\}/g },
};

function search(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/** A closer inside a string does not count. */
function endOf(kind: Mark['kind'], text: string, from: number): number | undefined {
  const { closer, pattern } = SYNTAX[kind];
  let match = search(pattern, text, from);
  while (match && match[0] !== closer) match = pattern.exec(text);
  return match ? match.index + closer.length : undefined;
}

/**
 * Reads a template as Jinja does. The texts are exactly what Jinja writes, and a `raw` block is text like any other.
 * `trimsBlocks` stands for both `trim_blocks` and `lstrip_blocks`.
 */
export function lex(body: Span, trimsBlocks: boolean, report: Report): (Text | Mark)[] {
  const { source } = body;
  const text = source.text.replace(/\n$/, '');
  const pieces: (Text | Mark)[] = [];
  let copied = body.start;
  let raw: Span | undefined;
  const unclosed = (at: Span, closer: string): void => {
    const help = `end it with \`${closer}\`; plain text goes between \`{% raw %}\` and \`{% endraw %}\``;
    report({ code: 'import-invalid', at, message: 'this is never closed', help });
  };
  const next = (): RegExpExecArray | null => search(raw ? JINJA_RAW_CLOSER : /\{[%{#]/g, text, copied);
  for (let match = next(); match; match = next()) {
    const start = match.index;
    const kind = text[start + 1] === '%' ? 'tag' : text[start + 1] === '{' ? 'print' : 'comment';
    const end = endOf(kind, text, start + 2);
    if (!end) {
      unclosed({ source, start, end: start + 2 }, SYNTAX[kind].closer);
      return pieces;
    }
    const at = { source, start, end };
    const [, left = '', words = '', right = ''] = /^([-+]?)(.*?)([-+]?)$/s.exec(text.slice(start + 2, end - 2)) ?? [];
    const isRawTag = raw !== undefined || JINJA_RAW_OPENER.test(text.slice(start, end));
    raw = isRawTag && !raw ? at : undefined;

    const trims = trimsBlocks && kind !== 'print';
    const lead = text.slice(copied, start);
    const lineStart = lead.lastIndexOf('\n') + 1;
    const startsLine = (lineStart > 0 || (text[copied - 1] ?? '\n') === '\n') && !lead.slice(lineStart).trim();
    const kept = left === '-' ? lead.trimEnd() : trims && !left && startsLine ? lead.slice(0, lineStart) : lead;
    const takesLineEnd = trims && !right && !raw && text[end] === '\n';
    const after = right === '-' ? (search(/\s*/y, text, end)?.[0] ?? '') : takesLineEnd ? '\n' : '';
    if (kept) pieces.push({ kind: 'text', text: kept });
    if (!isRawTag) pieces.push({ kind, at, words: words.trim(), before: lead.slice(kept.length), after });
    copied = end + after.length;
  }
  if (raw) unclosed(raw, '{% endraw %}');
  return copied < text.length ? [...pieces, { kind: 'text', text: text.slice(copied) }] : pieces;
}
