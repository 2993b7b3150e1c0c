// Reads a prompt as Kimi CLI's Jinja does, and spells its logic as a Markdown fragment does.
import type { Report } from '../../base/diagnostic.js';
import { askOnce } from '../../base/memo.js';
import { type SourceFile, textOf } from '../../base/source-file.js';
import {
  childrenOf,
  type JinjaSettings,
  lexTemplate,
  namesIn,
  type Piece,
  parseFragment,
  parsePrint,
  parseTag,
  type Syntax,
} from '../../compiler/syntax.js';
import type { Token } from '../shared/token.js';
import { KIMI_CLI_VARIABLES } from './options.js';

type Args = ReadonlyMap<string, string>;

export const KIMI_JINJA: JinjaSettings = { trimBlocks: true, lstripBlocks: true, printsWithDollar: true };

/** Whether a tag opens or closes nothing, as in text that only shows some tags. */
export function hasStrayTag(text: string): boolean {
  const { problems } = parseFragment({ path: '', text }, askOnce, { jinja: KIMI_JINJA });
  return problems.some(({ at }) => typeof at === 'object' && /^\{%[-+]?\s*(?:end|el|if|for)/.test(textOf(at)));
}

/** What stands between a piece's marks, without the signs for white space. */
function insideOf(text: string, piece: Piece): string {
  const closer = piece.kind === 'print' ? 1 : 2;
  return text.slice(piece.marks.start + 2, piece.marks.end - closer).replace(/^[-+]|[-+]$/g, '');
}

/** The names that a text's loops and `set` tags give, each with its tag. */
function localsOf(source: SourceFile, pieces: readonly Piece[]): Map<string, Piece> {
  return new Map(
    pieces.flatMap((piece) => {
      const tag = piece.kind === 'tag' ? parseTag(source, piece.lexed) : undefined;
      const names = (tag?.loop?.names ?? tag?.names ?? []).map(({ value }) => value);
      return [...names, ...(tag?.loop ? ['loop'] : [])].map((name) => [name, piece] as const);
    }),
  );
}

function allowsNoValue(expr: Syntax): boolean {
  return (
    (expr.type === 'applied' && /^(?:\|d|\|default|is (?:un)?defined)$/.test(expr.op)) ||
    childrenOf(expr).some(allowsNoValue)
  );
}

/** Nothing, if Kimi could not print it. It is then most likely a shell's variable. */
function printedToken(
  source: SourceFile,
  piece: Piece,
  args: Args,
  locals: ReadonlyMap<string, unknown>,
): Token | undefined {
  const expr = piece.kind === 'print' ? parsePrint(source, piece.lexed).expr : undefined;
  if (!expr) return undefined;
  if (expr.type === 'literal' && typeof expr.value === 'string') return { kind: 'text', text: expr.value };
  const inside = insideOf(source.text, piece);
  const names = namesIn(expr).map(({ name }) => name);
  const [name = ''] = names;
  if (expr.type === 'name' && inside.trim() === name && !locals.has(name)) {
    const [text, value] = [`\${${inside}}`, args.get(name)];
    if (value !== undefined) return { kind: 'var', text, name, value };
    return KIMI_CLI_VARIABLES.includes(name) ? { kind: 'placeholder', text, name } : undefined;
  }
  const isKnown = (each: string): boolean => args.has(each) || locals.has(each) || KIMI_CLI_VARIABLES.includes(each);
  // In Markdown, double braces run only if they hold a known name.
  if (names.length && names.every(isKnown)) return { kind: 'logic', text: `{{ ${inside.trim()} }}` };
  return !names.length || allowsNoValue(expr) ? { kind: 'logic', text: `{%+ print ${inside.trim()} +%}` } : undefined;
}

/** In a fragment only a tag that is alone on its line takes white space with it, and then it takes all of the line. */
function logicText(text: string, piece: Piece, written: string): string {
  const inside = insideOf(text, piece);
  const line = written.slice(written.lastIndexOf('\n') + 1);
  if (piece.kind === 'comment') {
    const comment = `{# ${inside.trim().replace(/\{#/g, '{ #')} #}`;
    const lineEnd = /^[ \t]*\n/.exec(text.slice(piece.end, piece.end + 200))?.[0];
    // A comment on a line of its own takes one of the blank lines around it too.
    const takesBlankLine = /(?:^|\n\n)$/.test(written) && lineEnd === '\n';
    if (line) return line.trim() || !lineEnd ? comment : `{%+ print "" +%}${comment}`;
    return `${comment}\n${takesBlankLine ? '\n' : ''}`;
  }
  if (!line) return `{%${inside}%}\n`;
  return line.replace(/\{%.*?%\}/g, '').trim() ? `{%${inside}%}` : `{%+${inside}+%}`;
}

export function kimiTokens(text: string, args: Args): Token[] {
  const source = { path: '', text };
  const pieces = lexTemplate(text, KIMI_JINJA);
  const locals = localsOf(source, pieces);
  const tokens: Token[] = [];
  let [copied, written] = [0, ''];
  const add = (token: Token): void => {
    tokens.push(token);
    written = (written + token.text).slice(-2000);
  };
  for (const piece of pieces) {
    const printed = printedToken(source, piece, args, locals);
    if (piece.kind === 'unclosed' || (piece.kind === 'print' && !printed)) continue;
    add({ kind: 'text', text: text.slice(copied, piece.start) });
    if (piece.kind !== 'raw') add(printed ?? { kind: 'logic', text: logicText(text, piece, written) });
    copied = piece.end;
  }
  return [...tokens, { kind: 'text', text: text.slice(copied) }];
}

/** Reports what in a template will not mean the same after the import. */
export function checkKimiTemplate(source: SourceFile, args: Args, report: Report): void {
  const pieces = lexTemplate(source.text, KIMI_JINJA);
  const locals = localsOf(source, pieces);
  for (const [name, { marks }] of locals) {
    const message = `this tag gives \`${name}\` a new value, but the build fills in that of \`system_prompt_args\``;
    const help = 'use another name in the tag, and import again';
    if (args.has(name)) report({ code: 'import-invalid', at: { source, ...marks }, message, help });
  }
  for (const piece of pieces) {
    const at = { source, ...piece.marks };
    const shown = source.text.slice(at.start, at.end).slice(0, 60);
    if (piece.kind === 'unclosed') {
      const help = `close it, or write \`\${"${shown}"}\` if it is plain text, and import again`;
      report({
        code: 'import-invalid',
        at,
        message: `this \`${shown}\` is never closed, so Kimi cannot read the prompt`,
        help,
      });
    } else if (piece.kind === 'tag' && piece.lexed.tokens[0]?.text === 'include') {
      const help = 'remove the tag, import again, and put `{file:PATH}` in its place in the fragment';
      report({ code: 'import-invalid', at, message: 'an import does not follow the includes of a Kimi prompt', help });
    } else if (piece.kind === 'print' && !printedToken(source, piece, args, locals)) {
      const message = `Kimi has no value for \`${shown}\`, so it is imported as plain text`;
      report({ code: 'import-incomplete', at, message, help: 'if it needs a value, make it a var' });
    }
  }
}
