import type { Report } from '../../base/diagnostic.js';
import type { SourceFile } from '../../base/source-file.js';
import { type JinjaPiece, jinjaPieces, keywordOf } from '../shared/jinja-syntax.js';
import { type Token, withTextBetween } from '../shared/token.js';
import { KIMI_CLI_VARIABLES } from './options.js';

type Args = ReadonlyMap<string, string>;

const LOADING_TAGS = ['include', 'import', 'from', 'extends'];
const BINDING_TAGS = ['for', 'set', 'macro', 'with', 'call'];

const ASSIGNED_NAMES = /^\{%[-+]?\s*(?:(?:set|with)\s+([\w\s,]+)|for\s+([\w\s,()]+?)\sin\s|macro\s+\w+\s*\(([^)]*))/;
const ALLOWS_NO_VALUE = /\|\s*(?:default|d)\b|\bis\s+(?:not\s+)?(?:un)?defined\b/;

export function loadsFile(tag: Pick<JinjaPiece, 'text'>): boolean {
  return LOADING_TAGS.includes(keywordOf(tag));
}

function tokenOf({ kind, text }: JinjaPiece, args: Args): Token | undefined {
  if (kind === 'tag') return { kind: 'jinja', text };
  const [, name = '', string] = /^\$\{[ \t]*(?:([A-Za-z_]\w*)|("[^"\\]*"|'[^'\\]*'))[ \t]*\}$/.exec(text) ?? [];
  if (string) return { kind: 'text', text: string.slice(1, -1) };
  const value = args.get(name);
  if (value !== undefined) return { kind: 'var', text, name, value };
  return KIMI_CLI_VARIABLES.includes(name) ? { kind: 'placeholder', text, name } : undefined;
}

export function kimiTokens(text: string, args: Args): Token[] {
  return withTextBetween(
    text,
    jinjaPieces(text).flatMap((piece) => {
      const token = tokenOf(piece, args);
      return token ? [{ ...piece, token }] : [];
    }),
  );
}

/** Jinja trims the template's own whitespace beside a tag. A value that is filled in becomes part of the template. */
function losesWhitespace(text: string, { start, end }: JinjaPiece, value: string): boolean {
  const before = text.slice(Math.max(0, start - 200), start);
  const after = text.slice(end, end + 200);
  return (
    (/(?<!\+)[%#]\}$/.test(before) && (value + after).startsWith('\n')) ||
    (/-[%#]\}\s*$/.test(before) && /^\s/.test(value + after)) ||
    (/^[ \t]*\{[%#](?!\+)/.test(after) && /\n[ \t]+$/.test(before + value + /^[ \t]*/.exec(after)?.[0])) ||
    (/^\s*\{[%#]-/.test(after) && /\s$/.test(before + value))
  );
}

/** Reports what in a template will not mean the same after the import. */
export function checkKimiTemplate(source: SourceFile, args: Args, report: Report): void {
  const pieces = jinjaPieces(source.text);
  const bound = pieces
    .filter((piece) => BINDING_TAGS.includes(keywordOf(piece)))
    .flatMap(({ text }) => text.split(/\W+/));
  const defined = new Set([...KIMI_CLI_VARIABLES, ...args.keys(), ...bound, ...(bound.length ? ['loop'] : [])]);
  const filled = new Set(
    pieces.map((piece) => tokenOf(piece, args)).flatMap((token) => (token?.kind === 'var' ? token.name : [])),
  );
  for (const piece of pieces) {
    const at = { source, start: piece.start, end: piece.end };
    const shown = piece.text.slice(0, 60);
    const warn = (message: string, help: string): void => report({ code: 'import-incomplete', at, message, help });
    const token = tokenOf(piece, args);
    const head = /^\$\{[\s(]*(?:(\w+)(?![\w:])|["'])/.exec(piece.text);
    const assigned = ASSIGNED_NAMES.exec(piece.text)?.slice(1).join(' ').split(/\W+/);
    const shadowed = assigned?.find((name) => filled.has(name));
    if (loadsFile(piece)) {
      warn('the file that this tag loads is not imported', 'keep it beside the built prompt, or make it a fragment');
    } else if (shadowed) {
      const message = `this tag gives \`${shadowed}\` a new value, but the build fills in that of \`system_prompt_args\``;
      report({ code: 'import-invalid', at, message, help: 'use another name in the tag, and import again' });
    } else if (token?.kind === 'var' && losesWhitespace(source.text, piece, token.value)) {
      warn(
        `once \`${shown}\` is filled in, the tag beside it trims more whitespace`,
        'write `+%}` or `{%+` to keep it',
      );
    } else if (!token && head && (head[1] === undefined || defined.has(head[1]) || ALLOWS_NO_VALUE.test(piece.text))) {
      report({
        code: 'import-invalid',
        at,
        message: `a fragment cannot hold the Jinja expression \`${shown}\``,
        help: `write it as a tag, \`{%+ print ${shown.slice(2).replace(/\}$/, '').trim()} +%}\`, and import again`,
      });
    } else if (!token) {
      warn(`Kimi has no value for \`${shown}\`, so it is imported as plain text`, 'if it needs a value, make it a var');
    }
  }
}
