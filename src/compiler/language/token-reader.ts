import type { Located, SourceFile, Span } from '../../base/source-file.js';
import { own } from '../../runtime/own.js';
import type { Lexed, Token } from './lex.js';
import { TagError } from './syntax.js';

/** What people type from other languages, and what to write instead. */
const INSTEAD: Readonly<Record<string, string>> = {
  '&&': 'write `and`',
  '||': 'write `or`',
  '!': 'write `not`',
  '=': 'write `==`',
  '?': 'write `a if test else b`',
  '“': 'write plain quotes: "',
  '‘': "write plain quotes: '",
  '"': 'close the quote',
  "'": 'close the quote',
};

/** Steps through the tokens of one tag. */
export class TokenReader {
  readonly #source: SourceFile;
  readonly #tokens: readonly Token[];
  readonly #end: Token;
  #next = 0;

  constructor(source: SourceFile, { tokens, closerStart, end }: Lexed) {
    this.#source = source;
    this.#tokens = tokens;
    this.#end = { kind: 'symbol', text: '', start: closerStart, end };
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#next + ahead] ?? this.#end;
  }

  take(): Located<string> {
    const { text, start, end } = this.peek();
    this.#next++;
    return { value: text, at: { source: this.#source, start, end } };
  }

  /** Takes the next token if it is one of these. */
  accept(...texts: string[]): Located<string> | undefined {
    return texts.includes(this.peek().text) ? this.take() : undefined;
  }

  /** From `start` to the end of the last token that was taken. */
  spanFrom(start: number): Span {
    return { source: this.#source, start, end: this.peek(-1).end };
  }

  unexpected(wanted: string, help: string): TagError {
    const { text, start, end } = this.peek();
    const found = text ? `found \`${text.slice(0, 40)}\`` : 'the tag ends';
    const at = { source: this.#source, start, end };
    return new TagError(at, `expected ${wanted}, but ${found}`, own(INSTEAD, text) ?? help);
  }

  expect(text: string, help: string): void {
    if (!this.accept(text)) throw this.unexpected(`\`${text}\``, help);
  }

  expectEnd(help: string): void {
    if (this.peek().text) throw this.unexpected('the end of the tag', help);
  }

  name(help: string): Located<string> {
    if (this.peek().kind !== 'name') throw this.unexpected('a name', help);
    return this.take();
  }
}
