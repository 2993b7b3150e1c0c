// Resolves the names of an expression, checks its types, and works out the parts that the build knows.
import type { Report } from '../../../base/diagnostic.js';
import { type Located, type Span, textOf } from '../../../base/source-file.js';
import { formatNumber } from '../../../base/wording.js';
import { sizeOf } from '../../../runtime/expr/data.js';
import { apply, type Expr, MAX_EXPR_DEPTH, type Scalar } from '../../../runtime/expr/expr.js';
import type { ValueType } from '../../../runtime/value-type.js';
import type { Conditions } from '../../2-link/conditions.js';
import { combine, heightOf, isLiteral, literalOf, nodesIn } from '../../language/exprs.js';
import { callableOf } from '../../language/operations.js';
import { nestedTooDeep } from '../../language/parse-expr.js';
import { MAP_METHODS } from '../../language/spell.js';
import { type AppliedSyntax, type NameSyntax, type Syntax, TagError, textLiteral } from '../../language/syntax.js';
import { commonType, itemTypeOf, kindOf } from '../../language/types.js';
import type { Walk } from '../walk.js';
import { type Bound, truthOf, unknownValue } from './bound.js';
import { bindCall } from './calls.js';
import { boundOfName } from './names.js';
import { fixedKeyOf, type Operand, typeOfOperator, typeOfPart } from './operators.js';

/** The most parts of one expression, with those of each name that a `set` gave. */
export const MAX_EXPR_SIZE = 20_000;
/** The conditions that hold an expression add a few levels to it. */
const MOST_LEVELS = MAX_EXPR_DEPTH - 8;

function typeOfScalar(value: Scalar): ValueType {
  return value === null ? 'any' : (typeof value as 'string' | 'number' | 'boolean');
}

/** Messages point into the file that the author edits, which a snippet's own text is not. */
export function reportIn({ expanding, fragment }: Walk): Report {
  return ({ at, fix, ...problem }) =>
    expanding.report({
      ...problem,
      fix: fragment.isSnippet ? undefined : fix,
      at: typeof at === 'object' && at.source === fragment.source ? fragment.spanOf(at) : at,
    });
}

/** Runs `work`, and reports the mistake that ends it. */
export function unlessFaulty<Result>(walk: Walk, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof TagError)) throw error;
    reportIn(walk)(error.problem);
    return undefined;
  }
}

export function refuseLarge(expr: Expr, at: Span, size = nodesIn(expr).length): void {
  const message = `this expression has over ${formatNumber(MAX_EXPR_SIZE)} parts, with those of the names that it uses`;
  if (size > MAX_EXPR_SIZE) throw new TagError(at, message, 'work the value out in your program', 'limit-exceeded');
  if (heightOf(expr) > MOST_LEVELS) throw nestedTooDeep(at);
}

/** The texts that a flag is compared with. */
function choicesIn(syntax: Syntax, isList: boolean): Located<string>[] | undefined {
  const items = !isList
    ? [syntax]
    : syntax.type === 'applied' && /^(?:list|tuple)$/.test(syntax.op)
      ? syntax.args
      : undefined;
  const texts = items?.flatMap((item) =>
    item.type === 'literal' && typeof item.value === 'boolean'
      ? { value: String(item.value), at: item.at }
      : (textLiteral(item) ?? []),
  );
  return texts?.length === items?.length ? texts : undefined;
}

/** Whether a missing value is expected in this argument, so that it is no error. */
function isGuarded(op: string, index: number, count: number): boolean {
  if (op === 'and' || op === 'or') return index < count - 1;
  return /^(?:not|==|in|is .*)$/.test(op) || (index === 0 && /^(?:if|\|default|\|d)$/.test(op));
}

class Binder {
  readonly #walk: Walk;
  readonly #conditions: Conditions;
  #size = 0;

  constructor(walk: Walk) {
    this.#walk = walk;
    this.#conditions = walk.expanding.conditions.reportingTo(reportIn(walk));
  }

  bind(syntax: Syntax, isNeeded: boolean): Bound {
    if (syntax.type === 'literal') return { expr: { value: syntax.value }, type: typeOfScalar(syntax.value) };
    if (syntax.type === 'name') return this.#name(syntax, isNeeded);
    // A flag's name may hold `-` and `.`.
    const whole = syntax.op === '-' || syntax.op === 'get' ? textOf(syntax.at) : '';
    if (this.#walk.expanding.agent.flags.has(whole))
      return this.#name({ type: 'name', name: whole, at: syntax.at }, isNeeded);
    return this.#applied(syntax, isNeeded);
  }

  /** `isCompared` says that it stands after `==`, where it may be a text that lacks its quotes. */
  #name({ name, at }: NameSyntax, isNeeded: boolean, isCompared = false): Bound {
    const { expanding, scope, isLive, fragment } = this.#walk;
    const local = scope.names.get(name);
    if (local && !local.part) {
      this.#size += nodesIn(local.expr).length;
      refuseLarge(local.expr, at, this.#size);
    }
    const bound = local ?? boundOfName(name, isNeeded && isLive, expanding, this.#conditions);
    // Jinja prints True and False.
    if (bound) return fragment.isJinja && bound.isOneOf ? { ...bound, write: undefined } : bound;
    // A branch for other agents may use their placeholders.
    if (!isLive && expanding.manifest.placeholderNames.some(({ value }) => value === name)) return unknownValue();
    if (name === 'loop') throw new TagError(at, '`loop` stands outside any loop', 'put it inside a `{% for %}`');
    const { message, code, ...remedy } = this.#conditions.unknownName({ value: name, at }, [...scope.names.keys()]);
    const help = isCompared ? `if it is a text, write \`"${name}"\`\n${remedy.help}` : remedy.help;
    throw new TagError(at, message, { help, fix: isCompared ? undefined : remedy.fix }, code);
  }

  #applied(syntax: AppliedSyntax, isNeeded: boolean): Bound {
    const { op, opAt: at } = syntax;
    const operands = syntax.args.map((arg, index) => ({
      syntax: arg,
      bound:
        op === '==' && index === 1 && arg.type === 'name'
          ? this.#name(arg, false, true)
          : this.bind(arg, isNeeded && !isGuarded(op, index, syntax.args.length)),
    }));
    const [input, ...args] = operands;
    const callable = callableOf(op);
    if (!callable) return this.#operator(syntax, operands);
    if (!input) throw new TagError(at, '`range()` needs a number', 'write `range(3)` or `range(1, 4)`');
    if (op === '.cycle' && input.bound === this.#walk.scope.names.get('loop')) return this.#cycle(input, args, at);
    const named = syntax.named.map(({ name, value }) => ({ name, syntax: value, bound: this.bind(value, isNeeded) }));
    const ownFilters = this.#walk.expanding.manifest.filters.map(({ value }) => value);
    return this.#folded(bindCall({ callable, at, input, args, named }, ownFilters), at);
  }

  #cycle(loop: Operand, choices: readonly Operand[], at: Span): Bound {
    const index = loop.bound.part?.('index0')?.expr;
    if (!index || !choices.length)
      throw new TagError(at, '`loop.cycle()` has nothing to choose from', 'write `loop.cycle("a", "b")`');
    const list = apply('list', ...choices.map(({ bound }) => bound.expr));
    const expr = apply('get', list, apply('%', index, { value: choices.length }));
    return { expr, type: commonType(choices.map(({ bound }) => bound.type)) };
  }

  #operator({ op, opAt }: AppliedSyntax, written: readonly Operand[]): Bound {
    const [a, b] = written;
    if (a && b && op === 'get') return this.#part(a, b, opAt);
    const checked = a && b && (op === '==' || op === 'in') ? this.#checkedTest(op, a, b) : undefined;
    if (checked) return checked;
    // Beside text, a var is the text that was typed.
    const isText = ({ bound: { type } }: Operand): boolean =>
      type === 'string' || (op === 'in' && itemTypeOf(type) === 'string');
    const isOnText = op === '~' || (['==', 'in', '+'].includes(op) && written.some(isText));
    const operands = written.map(({ syntax, bound }) => ({ syntax, bound: (isOnText && bound.asText) || bound }));
    const type = typeOfOperator(op, operands, opAt);
    const isMarkup = op === '+' && operands.some(({ bound }) => bound.isMarkup);
    const args = operands.map(({ bound }) => (isMarkup && !bound.isMarkup ? apply('|escape', bound.expr) : bound.expr));
    return this.#folded({ expr: combine(op, args), type, isMarkup }, opAt);
  }

  /** A test on a flag, the target or the tools, whose texts must name something. */
  #checkedTest(op: '==' | 'in', a: Operand, b: Operand): Bound | undefined {
    const text = textLiteral(a.syntax);
    if (op === 'in' && text && b.bound.holds) return truthOf(b.bound.holds(text));
    const [subject, other] = op === '==' && b.bound.isOneOf ? [b, a] : [a, b];
    const choices = choicesIn(other.syntax, op === 'in');
    return choices && subject.bound.isOneOf ? truthOf(subject.bound.isOneOf(choices)) : undefined;
  }

  #part(holder: Operand, key: Operand, at: Span): Bound {
    const fixed = fixedKeyOf(key.bound);
    const isMethod =
      key.syntax.at === at && MAP_METHODS.includes(String(fixed)) && kindOf(holder.bound.type) !== 'list';
    if (isMethod && this.#walk.fragment.isJinja) {
      const help = `for a field of that name write \`["${fixed}"]\`, and to call the method, \`.${fixed}()\``;
      throw new TagError(at, `in Jinja \`.${fixed}\` is a method of the map`, help);
    }
    const type = typeOfPart(holder, key);
    const known = fixed === undefined ? undefined : holder.bound.part?.(fixed);
    return known ?? this.#folded({ expr: apply('get', holder.bound.expr, key.bound.expr), type }, at);
  }

  /** An operation that fails is left as it is, since a test around it may keep it from running. */
  #folded(bound: Bound, at: Span): Bound {
    const { expr } = bound;
    if (!('op' in expr) || expr.op === 'filter' || isLiteral(expr) || !expr.args.every(isLiteral)) return bound;
    const outcome = this.#walk.expanding.evaluate(expr, this.#walk.fragment.spanOf(at));
    return 'value' in outcome && sizeOf(outcome.value) <= MAX_EXPR_SIZE
      ? { ...bound, expr: literalOf(outcome.value) }
      : bound;
  }
}

/** `isPrinted` says that a placeholder with no value is an error, unless the expression allows for that. */
export function bind(syntax: Syntax, walk: Walk, isPrinted = false): Operand {
  const bound = new Binder(walk).bind(syntax, isPrinted);
  if (syntax.type === 'applied' && !bound.write && !bound.part) refuseLarge(bound.expr, syntax.at, 0);
  return { syntax, bound };
}
