import type { Problem, Report } from '../../base/diagnostic.js';
import type { Span } from '../../base/source-file.js';
import { pairTags, parseTag, type Tag, type Test } from '../../compiler/index.js';
import { own } from '../../runtime/own.js';
import { lex, type Mark, STRING, type Text } from './lex.js';

/** What a `default` filter gives. False stands for `false`, `none` and `[]`. */
export type Fallback = string | boolean;

export interface Logic extends Pick<Mark, 'at' | 'words' | 'before' | 'after'> {
  readonly kind: 'tag';
  readonly keyword: string;
  readonly test?: Test | undefined;
  readonly loop?: Tag['loop'];
  /** By name. These filters are taken out of `words`. */
  readonly fallbacks?: ReadonlyMap<string, Fallback>;
}

export interface Print {
  readonly kind: 'print';
  readonly at: Span;
  readonly name: string;
  readonly fallback?: string | undefined;
  /** Whether the fallback stands in for an empty value too. */
  readonly replacesEmpty?: boolean;
}

export interface Include {
  readonly kind: 'include';
  readonly at: Span;
  readonly path: string;
}

export type Piece = Text | Logic | Print | Include | { readonly kind: 'comment'; readonly words: string };

const NAME = String.raw`[A-Za-z_][\w.]*`;
const DEFAULT = String.raw`\s*\|\s*(?:default|d)\(\s*`;
const PRINT = new RegExp(String.raw`^(${NAME})(?:${DEFAULT}(${STRING}|\d+)\s*(,\s*[Tt]rue\s*)?\))?$`, 's');
const TESTED_DEFAULT = new RegExp(
  String.raw`${STRING}|\b(${NAME})${DEFAULT}(${STRING}|[Tt]rue|[Ff]alse|[Nn]one|\[\])\s*\)`,
  'gs',
);
const INCLUDE = new RegExp(String.raw`^include\s*(${STRING})(?:\s*ignore\s+missing)?(?:\s*with\s+context)?$`);
const WHOLE_STRING = new RegExp(`^(?:${STRING})$`, 's');
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', '\\': '\\', '"': '"', "'": "'" };

const LOGIC = ['if', 'elif', 'else', 'endif', 'for', 'endfor'];
const IN_PROGRAM = 'work the value out in your program, and pass it under a name of its own';
const AS_INCLUDE = 'put the shared text in a file of its own, and `{% include %}` that';
const INSTEAD: Readonly<Record<string, string>> = {
  set: `write the text where it is used, or ${IN_PROGRAM}`,
  with: IN_PROGRAM,
  filter: 'write the text as the filter would leave it',
  macro: AS_INCLUDE,
  call: AS_INCLUDE,
  import: AS_INCLUDE,
  from: AS_INCLUDE,
  extends: AS_INCLUDE,
  block: AS_INCLUDE,
  break: 'shorten the list in your program',
  continue: 'put the rest of the loop inside an `{% if %}`',
};

/** Matches the start of a tag that Jinja knows. */
export const KNOWN_TAG: RegExp = new RegExp(
  String.raw`\{%[-+]?\s*(?:${[...LOGIC, 'include', 'raw', ...Object.keys(INSTEAD)].join('|')})\b`,
  'g',
);

/** Nothing, if it has an escape such as `\u00e9`, which only Python reads. */
function stringOf(typed: string): string | undefined {
  if (/\\[\dabfrvxuUN\n]/.test(typed.replaceAll('\\\\', ''))) return undefined;
  return typed.slice(1, -1).replace(/\\(.)/gs, (pair, letter) => ESCAPES[letter] ?? pair);
}

class Parser {
  readonly #report: Report;
  readonly #tags: Tag[] = [];
  readonly #refusedEnds = new Set<string>();

  constructor(report: Report) {
    this.#report = report;
  }

  #refuse({ at }: Mark, message: string, help: Problem['help']): [] {
    this.#report({ code: 'import-invalid', at, message, help });
    return [];
  }

  #print(mark: Mark): Piece[] {
    const { at, words } = mark;
    if (WHOLE_STRING.test(words)) return [{ kind: 'text', text: stringOf(words) ?? '' }];
    const [, name, typed, orEmpty] = PRINT.exec(words) ?? [];
    const fallback = typed && WHOLE_STRING.test(typed) ? stringOf(typed) : typed;
    if (name) return [{ kind: 'print', at, name, fallback, replacesEmpty: orEmpty !== undefined }];
    if (/\|\s*join\b/.test(words)) {
      const help = 'write a loop: `{% for x in LIST %}{{ x }}{% if not loop.last %}, {% endif %}{% endfor %}`';
      return this.#refuse(mark, 'a fragment has no `join` filter', help);
    }
    const help = /\sif\s/.test(words) ? 'write it with `{% if %}` and `{% else %}`' : IN_PROGRAM;
    return this.#refuse(mark, 'a fragment can write only a name or a field, with no filter but `default`', help);
  }

  #include(mark: Mark): Piece[] {
    const path = stringOf(INCLUDE.exec(mark.words)?.[1] ?? '');
    if (path) return [{ kind: 'include', at: mark.at, path }];
    const help = 'write `{% include "file" %}` for each file that it may be, each in a branch of an `{% if %}`';
    return this.#refuse(mark, 'a fragment can include only one file, whose name is in quotes', help);
  }

  #logic(mark: Mark): Piece[] {
    const fallbacks = new Map<string, Fallback>();
    const words = mark.words.replace(/\s*\n\s*/g, ' ').replace(TESTED_DEFAULT, (typed, name, value) => {
      if (name) fallbacks.set(name, WHOLE_STRING.test(value) ? (stringOf(value) ?? '') : /^t/i.test(value));
      return name ?? typed;
    });
    const text = `{% ${words} %}`;
    const tag = parseTag({ source: { path: '', text }, start: 0, end: text.length }, ({ message, help }) =>
      message.endsWith('`|`')
        ? this.#refuse(mark, 'a fragment has no filter but `default`', IN_PROGRAM)
        : this.#refuse(mark, `a fragment cannot hold this tag: ${message}`, help),
    );
    this.#tags.push({ ...tag, ...mark.at, marks: mark.at });
    return [{ ...mark, kind: 'tag', words, keyword: tag.keyword, test: tag.test, loop: tag.loop, fallbacks }];
  }

  piecesOf(mark: Text | Mark): Piece[] {
    if (mark.kind === 'text') return [mark];
    if (mark.kind === 'comment') return mark.words ? [{ kind: 'comment', words: mark.words }] : [];
    if (stringOf(` ${mark.words} `) === undefined)
      this.#refuse(mark, 'a fragment cannot hold this escape', 'write the character itself');
    if (mark.kind === 'print') return this.#print(mark);
    const keyword = /^\w*/.exec(mark.words)?.[0] ?? '';
    if (keyword === 'include') return this.#include(mark);
    if (LOGIC.includes(keyword)) return this.#logic(mark);
    // The tag that opens the block has been reported.
    if (this.#refusedEnds.has(keyword)) return [];
    this.#refusedEnds.add(`end${keyword}`);
    const help = own(INSTEAD, keyword) ?? 'the tags are `if`, `for`, `include` and `raw`';
    return this.#refuse(mark, `a fragment has no \`${keyword}\` tag`, help);
  }

  checkPairs(): void {
    pairTags(this.#tags, (problem) => this.#report({ ...problem, code: 'import-invalid' }));
  }
}

/** Reads a template, and reports each part of it that a fragment cannot express. */
export function parseTemplate(body: Span, trimsBlocks: boolean, report: Report): Piece[] {
  const parser = new Parser(report);
  const pieces = lex(body, trimsBlocks, report).flatMap((mark) => parser.piecesOf(mark));
  parser.checkPairs();
  return pieces;
}
