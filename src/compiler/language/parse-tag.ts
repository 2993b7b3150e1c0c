import type { Problem } from '../../base/diagnostic.js';
import type { Located, SourceFile } from '../../base/source-file.js';
import { nearest, suggest } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import { own } from '../../runtime/own.js';
import type { Lexed } from './lex.js';
import { ExprParser, RESERVED_WORDS } from './parse-expr.js';
import { type Syntax, TagError } from './syntax.js';
import { TokenReader } from './token-reader.js';

export interface LoopSyntax {
  readonly names: readonly Located<string>[];
  readonly list: Syntax;
  /** The test after `if`. */
  readonly filter: Syntax | undefined;
}

/** What a tag says. A faulty one has its keyword and a problem, so that it still opens or closes its block. */
export interface TagSyntax {
  readonly keyword: string;
  /** The test of `if` and `elif`, the value of `set` and `print`, or the path of `include`. */
  readonly expr?: Syntax;
  readonly loop?: LoopSyntax;
  /** What `set` assigns to. */
  readonly names?: readonly Located<string>[];
  /** Whether an `include` has `ignore missing`. */
  readonly isOptional?: boolean;
  readonly problem?: Problem;
}

export const KEYWORDS: readonly string[] = [
  ...['if', 'elif', 'else', 'endif', 'for', 'endfor', 'set', 'endset', 'include', 'print', 'raw'],
];
const LOOP_FORM = 'a loop is `{% for item in list %}`, or `{% for key, value in map.items() %}`';
const AN_INCLUDE = 'put the text in a file of its own and include that, after a `set` for each value that it needs';

/** Jinja's other tags, and how to do without each. */
const INSTEAD: Readonly<Record<string, string>> = {
  macro: AN_INCLUDE,
  call: AN_INCLUDE,
  import: AN_INCLUDE,
  from: AN_INCLUDE,
  extends: 'put the shared parts in files of their own, and include those',
  block: 'put the shared parts in files of their own, and include those',
  with: 'write `{% set name = value %}`',
  filter: 'write `{% set text %}…{% endset %}`, and then print `text` through the filter',
  autoescape: 'remove it, and write `| escape` where a value needs that',
  do: 'a template cannot change a value: build the list with `select` or `map`, or in your program',
  break: 'leave items out with `{% for item in list if test %}`, or with a slice',
  continue: 'leave items out with `{% for item in list if test %}`',
  endraw: 'put `{% raw %}` before it, or remove it',
};

function readNames(reader: TokenReader, help: string): Located<string>[] {
  const isBracketed = reader.accept('(');
  const names = [reader.name(help)];
  while (reader.accept(',')) names.push(reader.name(help));
  if (isBracketed) reader.expect(')', help);
  const reserved = names.find(({ value }) => value === 'loop' || RESERVED_WORDS.includes(value));
  if (reserved) throw new TagError(reserved.at, `\`${reserved.value}\` cannot name a value`, 'choose another name');
  return names;
}

function readLoop(reader: TokenReader, parser: ExprParser): LoopSyntax {
  const names = readNames(reader, LOOP_FORM);
  reader.expect('in', LOOP_FORM);
  const list = parser.tuple(false);
  const filter = reader.accept('if') && parser.expression();
  reader.expectEnd(reader.peek().text === 'recursive' ? 'flatten the list in your program' : LOOP_FORM);
  return { names, list, filter };
}

function readSet(reader: TokenReader, parser: ExprParser): Partial<TagSyntax> {
  const help = 'write `{% set name = value %}`; in place of a `namespace`, use `select` or `sum`, or your program';
  const names = readNames(reader, help);
  if (!reader.peek().text && names.length === 1) return { names };
  reader.expect('=', help);
  return { names, expr: parser.tuple() };
}

function readInclude(reader: TokenReader, parser: ExprParser): Partial<TagSyntax> {
  const help = 'write `{% include "path" %}`, and `ignore missing` if the file may be absent';
  const expr = parser.expression();
  const isOptional = reader.accept('ignore') !== undefined;
  if (isOptional) reader.expect('missing', help);
  if (reader.accept('with')) reader.expect('context', help);
  reader.expectEnd(help);
  return { expr, isOptional };
}

function readParts(reader: TokenReader, { value: keyword, at }: Located<string>): Partial<TagSyntax> {
  const parser = new ExprParser(reader);
  if (keyword === 'for') return { loop: readLoop(reader, parser) };
  if (keyword === 'set') return readSet(reader, parser);
  if (keyword === 'include') return readInclude(reader, parser);
  if (keyword === 'if' || keyword === 'elif') return { expr: parser.tuple(false) };
  if (keyword === 'print') return { expr: parser.tuple() };
  if (KEYWORDS.includes(keyword)) return {};
  const instead = own(INSTEAD, keyword) ?? own(INSTEAD, keyword.replace(/^end/, ''));
  if (instead) throw new TagError(at, `promptc has no \`${keyword}\` tag`, instead);
  const help = suggest(keyword, KEYWORDS, `the tags are ${listOf(KEYWORDS, 20)}`);
  throw new TagError(at, keyword ? `unknown tag \`${keyword}\`` : 'this tag is empty', help);
}

/** Whether a word opens or closes one of Jinja's tags, also one that promptc does not have. */
export function isJinjaKeyword(word: string): boolean {
  return KEYWORDS.includes(word) || own(INSTEAD, word.replace(/^end(?!raw)/, '')) !== undefined;
}

export function parseTag(source: SourceFile, lexed: Lexed): TagSyntax {
  const reader = new TokenReader(source, lexed);
  const word = reader.take();
  const keyword = word.value;
  try {
    const parts = readParts(reader, word);
    // Jinja allows a colon there, for those who are used to Python.
    if (['if', 'elif', 'else'].includes(keyword)) reader.accept(':');
    const usual = parts.expr ? 'join tests with `and` or `or`, and texts with `~`' : `write \`{% ${keyword} %}\``;
    reader.expectEnd(keyword === 'else' ? 'for a test, write `elif`' : usual);
    return { keyword, ...parts };
  } catch (error) {
    if (!(error instanceof TagError)) throw error;
    return { keyword: isJinjaKeyword(keyword) ? keyword : (nearest(keyword, KEYWORDS) ?? ''), problem: error.problem };
  }
}

/** What stands in `{{ … }}`. */
export function parsePrint(source: SourceFile, lexed: Lexed): Pick<TagSyntax, 'expr' | 'problem'> {
  const reader = new TokenReader(source, lexed);
  try {
    const expr = new ExprParser(reader).tuple();
    reader.expectEnd('join texts with `~`, and put a filter after `|`');
    return { expr };
  } catch (error) {
    if (!(error instanceof TagError)) throw error;
    return { problem: error.problem };
  }
}
