import type { Report } from '../../../base/diagnostic.js';
import type { SourceFile } from '../../../base/source-file.js';
import { formatNumber } from '../../../base/wording.js';
import { type JinjaSettings, lexTemplate, MAX_TAG_LENGTH } from '../../language/lex.js';
import { parsePrint } from '../../language/parse-tag.js';
import { createNode, type OwnNode } from '../../model/tree.js';
import { type Tag, tagOf } from './tags.js';

export const JINJA_FILE: RegExp = /\.(?:j2|jinja2?)$/i;

const CLOSERS: Readonly<Record<string, string>> = { '{{': '}}', '{%': '%}', '{#': '#}' };

/** The tags, prints and comments of a Jinja template, in order. Text that Jinja drops becomes a note. */
export function findJinjaNodes(source: SourceFile, settings: JinjaSettings, report: Report): (OwnNode | Tag)[] {
  // Jinja2 drops one line end from the end of a template before it reads it.
  const text = source.text.replace(/\n$/, '');
  const note = (start: number, end: number): OwnNode => createNode(source, { type: 'note', start, end });
  const nodes = lexTemplate(text, settings).map((piece): OwnNode | Tag => {
    const { start, end, marks } = piece;
    if (piece.kind === 'tag') return { ...tagOf(source, piece.lexed), start, end };
    if (piece.kind === 'print') {
      const { expr, problem } = parsePrint(source, piece.lexed);
      if (problem) report(problem);
      if (expr) return createNode(source, { type: 'print', start, end, marks, expr });
    }
    if (piece.kind !== 'unclosed') return note(start, end);
    const opener = text.slice(start, end);
    const closer = /^\{%\W*raw\b/.test(text.slice(start, start + 50)) ? '{% endraw %}' : CLOSERS[opener];
    const help = `end it with \`${closer}\` within ${formatNumber(MAX_TAG_LENGTH)} characters; if it is plain text, write \`{{ "${opener}" }}\``;
    report({ code: 'tag-invalid', at: { source, start, end }, message: `this \`${opener}\` is never closed`, help });
    return note(start, text.length);
  });
  return text.length < source.text.length ? [...nodes, note(text.length, source.text.length)] : nodes;
}
