import type { Problem } from '../../../base/diagnostic.js';
import { MAX_NESTING } from '../../../base/limits.js';
import { type Located, type Span, textOf } from '../../../base/source-file.js';
import { own } from '../../../runtime/own.js';
import type { Test } from '../../model/tree.js';

/** A mistake in a tag. It ends the reading of that tag. */
export class TagError {
  readonly problem: Problem;

  constructor(at: Span, message: string, help: string) {
    this.problem = { code: 'tag-invalid', at, message, help };
  }
}

const TOKEN = /\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[A-Za-z_][\w.-]*|[=!<>]=|&&|\|\||\d+|\S)/suy;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', '\\': '\\', '"': '"', "'": "'" };
const KEYWORDS = ['and', 'or', 'not', 'in', 'is', 'if', 'else'];
const BOOLEAN = /^(?:[Tt]rue|[Ff]alse)$/;
const TESTS = 'a test is a name, `NAME == "text"`, `NAME in ["a", "b"]`, `"text" in LIST` or `NAME is defined`';

/** What people type from other languages, and what to write instead. */
const INSTEAD: Readonly<Record<string, string>> = {
  '|': 'there are no filters: work the value out in your program, or give it a `default` in the manifest',
  '&&': 'write `and`',
  '||': 'write `or`',
  '!': 'write `not`',
  '=': 'write `==`',
  '“': 'write plain quotes: "',
  '‘': "write plain quotes: '",
  '"': 'close the quote',
  "'": 'close the quote',
};

/** Reads the words of one tag. There is no expression language, so that every branch can be known. */
export class TagReader {
  readonly #tokens: Located<string>[] = [];
  readonly #end: Located<string>;
  #next = 0;

  constructor(inside: Span) {
    const { source, start } = inside;
    const text = textOf(inside);
    TOKEN.lastIndex = 0;
    for (let match = TOKEN.exec(text); match?.[1]; match = TOKEN.exec(text)) {
      const end = start + TOKEN.lastIndex;
      this.#tokens.push({ value: match[1], at: { source, start: end - match[1].length, end } });
    }
    this.#end = { value: '', at: { source, start: inside.end, end: inside.end + 2 } };
  }

  #peek(): Located<string> {
    return this.#tokens[this.#next] ?? this.#end;
  }

  #take(): Located<string> {
    return this.#tokens[this.#next++] ?? this.#end;
  }

  #accept(word: string): boolean {
    const isThere = this.#peek().value === word;
    this.#next += Number(isThere);
    return isThere;
  }

  #unexpected(wanted: string, help: string): TagError {
    const { value, at } = this.#peek();
    const found = value ? `found \`${value}\`` : 'the tag ends';
    return new TagError(at, `expected ${wanted}, but ${found}`, own(INSTEAD, value) ?? help);
  }

  expect(word: string, help: string): void {
    if (!this.#accept(word)) throw this.#unexpected(`\`${word}\``, help);
  }

  expectEnd(help: string): void {
    if (this.#peek().value) throw this.#unexpected('the end of the tag', help);
  }

  keyword(): Located<string> {
    return this.#take();
  }

  name(help: string): Located<string> {
    const { value } = this.#peek();
    if (!/^[A-Za-z_]/.test(value) || KEYWORDS.includes(value)) throw this.#unexpected('a name', help);
    return this.#take();
  }

  get #isAtString(): boolean {
    return /^["']./s.test(this.#peek().value);
  }

  #text(): Located<string> {
    if (BOOLEAN.test(this.#peek().value)) return { ...this.#peek(), value: this.#take().value.toLowerCase() };
    if (!this.#isAtString) throw this.#unexpected('text in quotes', `write \`"${this.#peek().value || 'text'}"\``);
    const { value, at } = this.#take();
    return { value: value.slice(1, -1).replace(/\\(.)/gs, (typed, letter) => ESCAPES[letter] ?? typed), at };
  }

  #texts(): Located<string>[] {
    const help = 'write `NAME in ["a", "b"]`, or `"text" in LIST`';
    const closer = this.#accept('(') ? ')' : ']';
    if (closer === ']') this.expect('[', help);
    const values: Located<string>[] = [];
    while (this.#peek().value !== closer) {
      values.push(this.#text());
      if (!this.#accept(',')) break;
    }
    this.expect(closer, help);
    return values;
  }

  #comparison(): Test {
    const value = this.#isAtString ? this.#text() : undefined;
    const name = value ? undefined : this.name(TESTS);
    const negatedIf = (isNegated: boolean, test: Test): Test => (isNegated ? { type: 'not', test } : test);
    const operator = this.#peek().value;
    if (this.#accept('==') || this.#accept('!=')) {
      const values = [value ?? this.#text()];
      return negatedIf(operator === '!=', { type: 'equals', name: name ?? this.name(TESTS), values });
    }
    if (name && this.#accept('is')) {
      const isNegated = this.#accept('not') !== this.#peek().value.startsWith('un');
      if (!this.#accept('undefined')) this.expect('defined', TESTS);
      return negatedIf(isNegated, { type: 'defined', name });
    }
    if (name && operator !== 'in' && operator !== 'not') return { type: 'truthy', name };
    const isNegated = this.#accept('not');
    this.expect('in', TESTS);
    if (value) return negatedIf(isNegated, { type: 'contains', name: this.name(TESTS), value });
    return negatedIf(isNegated, { type: 'equals', name: name ?? this.#end, values: this.#texts() });
  }

  #operand(depth: number): Test {
    if (depth > MAX_NESTING)
      throw new TagError(this.#peek().at, `this test is nested over ${MAX_NESTING} deep`, 'simplify it');
    if (this.#accept('not')) return { type: 'not', test: this.#operand(depth + 1) };
    if (!this.#accept('(')) return this.#comparison();
    const test = this.test(depth + 1);
    this.expect(')', TESTS);
    return test;
  }

  #joined(type: 'and' | 'or', read: () => Test): Test {
    const first = read();
    const tests = [first];
    while (this.#accept(type)) tests.push(read());
    return tests.length > 1 ? { type, tests } : first;
  }

  test(depth = 0): Test {
    const test = this.#joined('or', () => this.#joined('and', () => this.#operand(depth)));
    if (!depth) this.expectEnd(`${TESTS}; join tests with \`and\` or \`or\``);
    return test;
  }
}
