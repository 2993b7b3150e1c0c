// Writes an `Expr` as Jinja: for messages, and for a runtime that runs Jinja itself.
import type { Applied, Expr, Scalar } from '../../runtime/expr/expr.js';
import { flagTextsReadBy } from './exprs.js';
import { callableOf } from './operations.js';

/** After a dot, Jinja finds these methods of Python's maps before any field of the same name. */
export const MAP_METHODS: readonly string[] = [
  ...['items', 'keys', 'values', 'get', 'update', 'copy', 'pop', 'popitem', 'clear', 'setdefault', 'fromkeys'],
];

/** From the loosest to the tightest. */
const LEVELS = [
  ['if'],
  ['or'],
  ['and'],
  ['not'],
  ['==', '<', '<=', '>', '>=', 'in'],
  ['+', '-'],
  ['~'],
  ['*', '/', '//', '%'],
  ['**'],
];
const COMPARISON = 4;
const FILTER = LEVELS.length;
const SIGN = FILTER + 1;
const OPERAND = SIGN + 1;

type Spelt = readonly [text: string, level: number];

function spellScalar(value: Scalar): Spelt {
  return [value === null ? 'none' : JSON.stringify(value), typeof value === 'number' && value < 0 ? SIGN : OPERAND];
}

class Speller {
  /** In brackets if it binds more loosely than `least`. */
  text(expr: Expr | undefined, least = 0): string {
    const [text, level] = expr ? this.#spell(expr) : ['', OPERAND];
    return level < least ? `(${text})` : text;
  }

  #list(exprs: readonly Expr[]): string {
    return exprs.map((expr) => this.text(expr)).join(', ');
  }

  #spell(expr: Expr): Spelt {
    if ('value' in expr) return spellScalar(expr.value);
    if ('op' in expr && expr.op === 'flag') return [String(flagTextsReadBy(expr)), OPERAND];
    if ('op' in expr) return this.#call(expr) ?? this.#bracketed(expr) ?? this.#operator(expr);
    if ('each' in expr) return [`${this.text(expr.in, 1)} if ${this.text(expr.if)}`, 0];
    if ('placeholder' in expr) return [expr.placeholder, OPERAND];
    if ('loop' in expr) return [`loop.${expr.field}`, OPERAND];
    return ['flag' in expr ? expr.flag : expr.item, OPERAND];
  }

  #call({ op, args: [input, ...args] }: Applied, not = ''): Spelt | undefined {
    const [first, second] = args;
    if (op === 'filter' && first && 'value' in first) return [`${this.text(input, FILTER)} | ${first.value}`, FILTER];
    const { noun, name, signature } = callableOf(op) ?? {};
    if (!signature) return undefined;
    const isUsual = (arg: Expr, index: number): boolean =>
      'value' in arg && arg.value === signature.parameters?.[index]?.default;
    let given = this.#list(args.slice(0, args.findLastIndex((arg, index) => !isUsual(arg, index)) + 1));
    if (op === '|map' && first && second)
      given = isUsual(first, 0) ? `attribute=${this.text(second)}` : this.#list([first, ...args.slice(2)]);
    if (noun === 'function') return [`${name}(${this.text(input)}${given && `, ${given}`})`, OPERAND];
    if (noun === 'method') return [`${this.text(input, OPERAND)}.${name}(${given})`, OPERAND];
    const call = given ? `${name}(${given})` : name;
    // A bare test would take a word after it for its argument, so it binds like a comparison.
    if (noun === 'test') return [`${this.text(input, FILTER)} is ${not}${call}`, COMPARISON];
    return [`${this.text(input, FILTER)} | ${call}`, FILTER];
  }

  #bracketed({ op, args }: Applied): Spelt | undefined {
    const [holder, key] = args;
    if (op === 'undefined') return ['[][0]', OPERAND];
    if (op === 'list') return [`[${this.#list(args)}]`, OPERAND];
    if (op === 'tuple') return [`(${this.#list(args)}${args.length === 1 ? ',' : ''})`, OPERAND];
    if (op === 'dict') {
      const parts = args.map((arg, index) => (index % 2 ? ': ' : index ? ', ' : '') + this.text(arg));
      return [`{${parts.join('')}}`, OPERAND];
    }
    if (op === 'slice') {
      const parts = args.slice(1).map((arg) => ('value' in arg && arg.value === null ? '' : this.text(arg)));
      return [`${this.text(holder, OPERAND)}[${parts.join(':').replace(/:$/, '')}]`, OPERAND];
    }
    if (op !== 'get' && op !== 'call') return undefined;
    const field = key && 'value' in key && typeof key.value === 'string' ? key.value : '';
    const member = /^[A-Za-z]\w*$/.test(field) && !MAP_METHODS.includes(field) ? `.${field}` : `[${this.text(key)}]`;
    return [this.text(holder, OPERAND) + member + (op === 'call' ? '()' : ''), OPERAND];
  }

  #operator({ op, args }: Applied): Spelt {
    const [a, b, c] = args;
    const level = LEVELS.findIndex((ops) => ops.includes(op));
    if (op === 'negative') return [`-${this.text(a, OPERAND)}`, SIGN];
    if (op === 'if') return [`${this.text(b, COMPARISON + 1)} if ${this.text(a, 1)} else ${this.text(c)}`, level];
    if (op === 'not') return (a && 'op' in a && this.#negated(a)) || [`not ${this.text(a, level)}`, level];
    const operands = args.map((arg, index) => this.text(arg, level + Number(index > 0 || level === COMPARISON)));
    return [operands.join(` ${op} `), level];
  }

  #negated(test: Applied): Spelt | undefined {
    if (test.op.startsWith('is ')) return this.#call(test, 'not ');
    if (test.op !== '==' && test.op !== 'in') return undefined;
    const operands = test.args.map((arg) => this.text(arg, COMPARISON + 1));
    return [operands.join(test.op === 'in' ? ' not in ' : ' != '), COMPARISON];
  }
}

export function spellExpr(expr: Expr): string {
  return new Speller().text(expr);
}

/** As it can stand after `{% if` or `for x in`, where `a if b else c` needs brackets. */
export function spellTest(expr: Expr): string {
  return new Speller().text(expr, 'each' in expr ? 0 : 1);
}
