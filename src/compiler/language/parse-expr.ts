// Jinja's expression grammar, with its precedence.
import type { Located, Span } from '../../base/source-file.js';
import { MAX_EXPR_DEPTH, type Scalar } from '../../runtime/expr/expr.js';
import { own } from '../../runtime/own.js';
import { type AppliedSyntax, childrenOf, type Syntax, TagError } from './syntax.js';
import type { TokenReader } from './token-reader.js';

const CONSTANTS: Readonly<Record<string, Scalar>> = {
  true: true,
  True: true,
  false: false,
  False: false,
  none: null,
  None: null,
};
export const RESERVED_WORDS: readonly string[] = [
  'and',
  'or',
  'not',
  'in',
  'is',
  'if',
  'else',
  ...Object.keys(CONSTANTS),
];

const ESCAPES: Readonly<Record<string, string>> = {
  ...{ n: '\n', t: '\t', r: '\r', a: '\x07', b: '\b', f: '\f', v: '\v' },
  ...{ '\\': '\\', '"': '"', "'": "'", '\n': '' },
};
const ESCAPE = /\\(?:x(\p{AHex}{2})|u(\p{AHex}{4})|U(00(?:0\p{AHex}|10)\p{AHex}{4})|([0-7]{1,3})|(.))/gsu;

function unquote(typed: string): string {
  return typed.slice(1, -1).replace(ESCAPE, (whole, x?: string, u?: string, long?: string, octal?: string) => {
    const digits = x ?? u ?? long ?? octal;
    if (digits) return String.fromCodePoint(Number.parseInt(digits, octal ? 8 : 16));
    return own(ESCAPES, whole.slice(1)) ?? whole;
  });
}

/** From the loosest to the tightest. */
const ARITHMETIC = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];
const AN_OPERAND = 'write a name, a number, or text in quotes';

type Arguments = Pick<AppliedSyntax, 'args' | 'named'>;
const NO_ARGUMENTS: Arguments = { args: [], named: [] };

export function nestedTooDeep(at: Span): TagError {
  return new TagError(at, `this expression is nested over ${MAX_EXPR_DEPTH} deep`, 'simplify it', 'limit-exceeded');
}

export class ExprParser {
  readonly #reader: TokenReader;
  readonly #heights = new Map<Syntax, number>();
  #depth = 0;

  constructor(reader: TokenReader) {
    this.#reader = reader;
  }

  #applied(op: string, start: number, opAt: Span, args: readonly Syntax[], named: Arguments['named'] = []): Syntax {
    const syntax: Syntax = { type: 'applied', op, args, named, at: this.#reader.spanFrom(start), opAt };
    const height = 1 + childrenOf(syntax).reduce((most, child) => Math.max(most, this.#heights.get(child) ?? 0), 0);
    if (height > MAX_EXPR_DEPTH) throw nestedTooDeep(opAt);
    this.#heights.set(syntax, height);
    return syntax;
  }

  #nested(read: () => Syntax): Syntax {
    if (++this.#depth > MAX_EXPR_DEPTH) throw nestedTooDeep(this.#reader.take().at);
    const syntax = read();
    this.#depth--;
    return syntax;
  }

  /** An expression, or several with commas between them, which are a tuple. */
  tuple(allowsIf = true): Syntax {
    const reader = this.#reader;
    const { start } = reader.peek();
    const read = (): Syntax => (allowsIf ? this.expression() : this.#joined('or'));
    const first = read();
    if (reader.peek().text !== ',') return first;
    const items = [first];
    while (reader.accept(',') && !['', ')', ']'].includes(reader.peek().text)) items.push(read());
    return this.#applied('tuple', start, first.at, items);
  }

  expression(): Syntax {
    return this.#nested(() => {
      const reader = this.#reader;
      const { start } = reader.peek();
      let syntax = this.#joined('or');
      for (let word = reader.accept('if'); word; word = reader.accept('if')) {
        const test = this.#joined('or');
        const otherwise = reader.accept('else') ? this.expression() : this.#applied('undefined', start, word.at, []);
        syntax = this.#applied('if', start, word.at, [test, syntax, otherwise]);
      }
      return syntax;
    });
  }

  #joined(op: 'and' | 'or'): Syntax {
    const { start } = this.#reader.peek();
    const read = (): Syntax => (op === 'or' ? this.#joined('and') : this.#negation());
    const first = read();
    const parts = [first];
    while (this.#reader.accept(op)) parts.push(read());
    return parts.length > 1 ? this.#applied(op, start, first.at, parts) : first;
  }

  #negation(): Syntax {
    const word = this.#reader.accept('not');
    if (!word) return this.#comparison();
    return this.#applied('not', word.at.start, word.at, [this.#nested(() => this.#negation())]);
  }

  /** `a < b < c` is `a < b and b < c`. */
  #comparison(): Syntax {
    const reader = this.#reader;
    const { start } = reader.peek();
    let left = this.#arithmetic(0);
    const tests: Syntax[] = [];
    for (;;) {
      const isNotIn = reader.peek(1).text === 'in' && reader.accept('not');
      const op = reader.accept('==', '!=', '<', '<=', '>', '>=', 'in');
      if (!op) break;
      const right = this.#arithmetic(0);
      const test = this.#applied(op.value === '!=' ? '==' : op.value, start, op.at, [left, right]);
      tests.push(isNotIn || op.value === '!=' ? this.#applied('not', start, op.at, [test]) : test);
      // Both tests share the middle operand, so a chain inside a chain would double the work at each level.
      if (tests.length > 1 && (this.#heights.get(left) ?? 0) > 4)
        throw new TagError(op.at, 'this chain of comparisons is too intricate', 'write `a < b and b < c`');
      left = right;
    }
    return tests.length > 1 ? this.#applied('and', start, left.at, tests) : (tests[0] ?? left);
  }

  #arithmetic(level: number): Syntax {
    const operators = ARITHMETIC[level];
    if (!operators) return this.#filtered();
    const reader = this.#reader;
    const { start } = reader.peek();
    let left = this.#arithmetic(level + 1);
    for (let op = reader.accept(...operators); op; op = reader.accept(...operators)) {
      const operands = [left, this.#arithmetic(level + 1)];
      while (op.value === '~' && reader.accept('~')) operands.push(this.#arithmetic(level + 1));
      left = this.#applied(op.value, start, op.at, operands);
    }
    return left;
  }

  #filtered(): Syntax {
    const reader = this.#reader;
    const { start } = reader.peek();
    let syntax = this.#signed();
    for (let mark = reader.accept('|', 'is'); mark; mark = reader.accept('|', 'is')) {
      const isFilter = mark.value === '|';
      const isNegated = !isFilter && reader.accept('not');
      const name = reader.name(isFilter ? 'name a filter, as in `| trim`' : 'name a test, as in `is defined`');
      const { args, named } = reader.accept('(') ? this.#arguments() : isFilter ? NO_ARGUMENTS : this.#bareArgument();
      syntax = this.#applied((isFilter ? '|' : 'is ') + name.value, start, name.at, [syntax, ...args], named);
      if (isNegated) syntax = this.#applied('not', start, name.at, [syntax]);
    }
    return syntax;
  }

  /** As in `is divisibleby 3`. */
  #bareArgument(): Arguments {
    const { kind, text } = this.#reader.peek();
    const isOperand = kind === 'symbol' ? text === '[' || text === '{' : !['else', 'or', 'and', 'if'].includes(text);
    return isOperand ? { args: [this.#nested(() => this.#postfixed())], named: [] } : NO_ARGUMENTS;
  }

  #signed(): Syntax {
    const sign = this.#reader.accept('-');
    if (!sign) return this.#postfixed();
    return this.#applied('negative', sign.at.start, sign.at, [this.#nested(() => this.#signed())]);
  }

  #postfixed(): Syntax {
    const reader = this.#reader;
    const { start } = reader.peek();
    let syntax = this.#operand();
    for (let mark = reader.accept('.', '[', '('); mark; mark = reader.accept('.', '[', '(')) {
      if (mark.value === '.') syntax = this.#member(syntax, start);
      else if (mark.value === '[') syntax = this.#subscript(syntax, start, mark.at);
      else if (syntax.type === 'name' && syntax.name === 'range') {
        const { args, named } = this.#arguments();
        syntax = this.#applied('range', start, syntax.at, args, named);
      } else {
        const message = `\`${syntax.type === 'name' ? syntax.name : 'this'}\` cannot be called`;
        throw new TagError(syntax.at, message, 'work the value out in your program, and pass the result');
      }
    }
    return syntax;
  }

  #member(holder: Syntax, start: number): Syntax {
    const reader = this.#reader;
    const isIndex = reader.peek().kind === 'number';
    const { value, at } = isIndex ? reader.take() : reader.name('name a field after the dot');
    if (isIndex || !reader.accept('('))
      return this.#applied('get', start, at, [holder, { type: 'literal', value: isIndex ? Number(value) : value, at }]);
    const { args, named } = this.#arguments();
    return this.#applied(`.${value}`, start, at, [holder, ...args], named);
  }

  #subscript(holder: Syntax, start: number, at: Span): Syntax {
    const reader = this.#reader;
    const none: Syntax = { type: 'literal', value: null, at };
    const part = (): Syntax => ([':', ']'].includes(reader.peek().text) ? none : this.expression());
    const parts = [reader.peek().text === ':' ? none : this.tuple()];
    while (parts.length < 3 && reader.accept(':')) parts.push(part());
    reader.expect(']', 'close the bracket');
    if (parts.length === 1) return this.#applied('get', start, at, [holder, ...parts]);
    return this.#applied('slice', start, at, [holder, ...parts, none].slice(0, 4));
  }

  #untilCloser(closer: string, readItem: () => void): void {
    const reader = this.#reader;
    while (reader.peek().text !== closer) {
      readItem();
      if (!reader.accept(',')) break;
    }
    reader.expect(closer, 'put a comma between the items, and close the bracket');
  }

  #arguments(): Arguments {
    const reader = this.#reader;
    const args: Syntax[] = [];
    const named: { name: Located<string>; value: Syntax }[] = [];
    this.#untilCloser(')', () => {
      if (reader.peek(1).text !== '=' && !named.length) args.push(this.expression());
      else {
        const name = reader.name('an argument that has no name goes first');
        reader.expect('=', 'an argument that has no name goes first');
        named.push({ name, value: this.expression() });
      }
    });
    return { args, named };
  }

  #operand(): Syntax {
    const reader = this.#reader;
    const { kind, text, start } = reader.peek();
    const constant = own(CONSTANTS, text);
    if (constant !== undefined) return { type: 'literal', value: constant, at: reader.take().at };
    if (kind === 'name' && !RESERVED_WORDS.includes(text)) return { type: 'name', name: text, at: reader.take().at };
    if (kind === 'number') {
      const [value, { at }] = [Number(text.replaceAll('_', '')), reader.take()];
      if (value > Number.MAX_SAFE_INTEGER) throw new TagError(at, 'this number is too large', 'put it in quotes');
      return { type: 'literal', value, at };
    }
    if (kind === 'string') {
      let value = '';
      while (reader.peek().kind === 'string') value += unquote(reader.take().value);
      return { type: 'literal', value, at: reader.spanFrom(start) };
    }
    const bracket = reader.accept('(', '[', '{');
    if (!bracket) throw reader.unexpected('a value', AN_OPERAND);
    return this.#bracketed(bracket);
  }

  #bracketed({ value: bracket, at }: Located<string>): Syntax {
    const reader = this.#reader;
    if (bracket === '(') {
      if (reader.accept(')')) return this.#applied('tuple', at.start, at, []);
      const inner = this.tuple();
      reader.expect(')', 'close the bracket');
      return inner;
    }
    const items: Syntax[] = [];
    this.#untilCloser(bracket === '[' ? ']' : '}', () => {
      items.push(this.expression());
      if (bracket === '[') return;
      reader.expect(':', 'a map is `{"key": value}`');
      items.push(this.expression());
    });
    return this.#applied(bracket === '[' ? 'list' : 'dict', at.start, at, items);
  }
}
