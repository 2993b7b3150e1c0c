// Checks a filter, a method or a test against its signature, and fills in the arguments that are left out.
import type { Located, Span } from '../../../base/source-file.js';
import { didYouMean } from '../../../base/suggest.js';
import { listOf } from '../../../base/wording.js';
import { apply, type Expr } from '../../../runtime/expr/expr.js';
import type { ValueType } from '../../../runtime/value-type.js';
import { FILTERS_LEFT_OUT } from '../../language/filters.js';
import { CHANGING_METHODS, METHODS_LEFT_OUT } from '../../language/methods.js';
import { type Callable, callableOf, isOwnMethod } from '../../language/operations.js';
import { type Signature, spellSignature } from '../../language/signature.js';
import { TagError, textLiteral } from '../../language/syntax.js';
import { fieldNamesOf, isRecordType, itemTypeOf, kindOf, typeAt } from '../../language/types.js';
import { type Bound, unknownValue } from './bound.js';
import {
  fixedKeyOf,
  type Operand,
  quoted,
  refuseLazy,
  requireKind,
  requirePart,
  typeOfEither,
  typeOfOperator,
} from './operators.js';

export interface Call {
  readonly callable: Callable;
  /** Its name. */
  readonly at: Span;
  readonly input: Operand;
  readonly args: readonly Operand[];
  readonly named: readonly (Operand & { readonly name: Located<string> })[];
}

/** Python gives these no generator, or only its address. */
const NEED_A_LIST = ['|length', '|last', '|reverse', '|tojson', '|string', '|safe'];
/** These work on what a var prints as. */
const ON_TEXT =
  /^(?:\.|\|(?:capitalize|escape|indent|join|length|lower|replace|safe|string|title|trim|truncate|upper)$)/;

const GIVE_MARKUP = /^\|(?:escape|safe|tojson)$/;
const KEEP_MARKUP = /^[|.](?:capitalize|indent|lower|string|trim|[lr]?strip|upper)$/;

function labelOf({ noun, name }: Callable): string {
  return `\`${noun === 'filter' ? '| ' : noun === 'test' ? 'is ' : ''}${name}${noun === 'method' || noun === 'function' ? '()' : ''}\``;
}

function unknownCallable({ callable, at, args, named }: Call, ownFilters: readonly string[]): TagError {
  const { noun, name, names } = callable;
  const hasArguments = args.length + named.length > 0;
  const inProgram = 'work the value out in your program, and pass the result';
  if (noun === 'filter' && FILTERS_LEFT_OUT.includes(name))
    return new TagError(at, `promptc does not have Jinja's filter \`${name}\``, inProgram);
  const otherwise = {
    filter: hasArguments ? inProgram : `if it is your application's own, declare it with \`filters: [${name}]\``,
    method: CHANGING_METHODS.test(name)
      ? 'a template cannot change a value: write `{% set kept = list | selectattr(…) | list %}`, or loop with `for … if`'
      : hasArguments || METHODS_LEFT_OUT.test(name)
        ? inProgram
        : `declare \`${name}\` as a field in the value's \`type\`, and pass the method's result there`,
    test: `the tests are ${listOf(names, 30)}`,
    function: inProgram,
  }[noun];
  const remedy = didYouMean({ value: name, at }, [...names, ...(noun === 'filter' ? ownFilters : [])], otherwise);
  return new TagError(
    at,
    noun === 'method' ? `a template cannot call the method \`${name}\`` : `unknown ${noun} \`${name}\``,
    remedy,
  );
}

/** The application's own filter, or a method of its own objects, whose result it passes as a field. */
function bindOwn(call: Call, ownFilters: readonly string[]): Bound {
  const { callable, input, args, named, at } = call;
  const { noun, name } = callable;
  const { type, expr } = input.bound;
  const hasArguments = args.length + named.length > 0;
  if (noun === 'filter' && ownFilters.includes(name)) {
    if (hasArguments)
      throw new TagError(at, `the filter \`${name}\` takes no arguments`, 'declare one filter for each use');
    refuseLazy(input);
    return { expr: apply('filter', (input.bound.asText ?? input.bound).expr, { value: name }), type: 'string' };
  }
  const isField = type === 'any' ? isOwnMethod(name) : fieldNamesOf(type).includes(name);
  if (noun === 'method' && !hasArguments && isField)
    return { expr: apply('call', expr, { value: name }), type: typeAt(type, name) ?? 'any' };
  const fields = noun === 'method' && !hasArguments ? fieldNamesOf(type) : [];
  throw unknownCallable({ ...call, callable: { ...callable, names: [...fields, ...callable.names] } }, ownFilters);
}

/** One operand for each parameter, and then the rest. */
function argumentsOf({ callable, args, named, at }: Call, signature: Signature): Operand[] {
  const { parameters = [], isVariadic } = signature;
  const form = `write \`${spellSignature(callable.name, signature)}\``;
  // `map` takes its `attribute` only by name.
  const positional = callable.op === '|map' ? parameters.slice(0, 1) : parameters;
  const extra = args.slice(positional.length);
  if (extra[0] && !isVariadic)
    throw new TagError(extra[0].syntax.at, `${labelOf(callable)} has too many arguments`, form);
  const given = new Map(positional.flatMap(({ name }, index) => (args[index] ? [[name, args[index]] as const] : [])));
  for (const { name, ...operand } of named) {
    const names = parameters.map((each) => each.name);
    if (!names.includes(name.value))
      throw new TagError(
        name.at,
        `${labelOf(callable)} has no argument \`${name.value}\``,
        didYouMean(name, names, form),
      );
    if (given.has(name.value)) throw new TagError(name.at, `\`${name.value}\` is given twice`, form);
    given.set(name.value, operand);
  }
  const operands = parameters.map(({ name, kinds, default: value }): Operand => {
    const operand = given.get(name);
    if (operand) requireKind(operand, kinds, `\`${name}\` of ${labelOf(callable)}`);
    else if (value === undefined) throw new TagError(at, `${labelOf(callable)} needs the argument \`${name}\``, form);
    return (
      operand ?? {
        syntax: { type: 'literal', value: value ?? null, at },
        bound: { expr: { value: value ?? null }, type: 'any' },
      }
    );
  });
  return [...operands, ...extra];
}

/** The type of each item, or of the field of it that `attribute` names. */
function itemTypeAt(input: Operand, attribute: Operand | undefined): ValueType {
  const type = itemTypeOf(input.bound.type);
  const path = attribute && fixedKeyOf(attribute.bound);
  if (!attribute || path === undefined) return attribute && attribute.syntax.type !== 'literal' ? 'any' : type;
  const keys = String(path)
    .split('.')
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  return keys.reduce(
    (holder: ValueType, key) => requirePart(holder, key, attribute.syntax.at, `an item of ${quoted(input.syntax)}`),
    type,
  );
}

/** The test of `select`, or the filter of `map`, as it applies to one item. */
function innerCall(
  prefix: string,
  name: Operand,
  item: Operand,
  args: readonly Operand[],
): { name: string; bound: Bound } | undefined {
  if (name.syntax.type === 'literal' && name.syntax.value === null) return undefined;
  const text = textLiteral(name.syntax);
  const callable = text && callableOf(prefix + text.value);
  if (!callable)
    throw new TagError(name.syntax.at, 'this name must be text in quotes', 'use an `if` with a branch for each name');
  const bound = bindCall({ callable, at: name.syntax.at, input: item, args, named: [] }, []);
  return { name: 'op' in bound.expr ? bound.expr.op.slice(prefix.length) : callable.name, bound };
}

/** Python asks if two values are one object, which has a meaning only for these three. */
function sameAsTest({ syntax }: Operand): string {
  if (syntax.type === 'literal' && (syntax.value === null || typeof syntax.value === 'boolean'))
    return `is ${syntax.value ?? 'none'}`;
  throw new TagError(syntax.at, '`is sameas` takes only `none`, `true` or `false`', 'write `==`');
}

/** `ownFilters` are the application's. */
export function bindCall(call: Call, ownFilters: readonly string[]): Bound {
  const { callable, at } = call;
  const { op, signature } = callable;
  if (!signature) return bindOwn(call, ownFilters);
  const input = { ...call.input, bound: (ON_TEXT.test(op) && call.input.bound.asText) || call.input.bound };
  const { type: inputType } = input.bound;
  requireKind(input, signature.input, labelOf(callable));
  if (NEED_A_LIST.includes(op)) refuseLazy(input, op === '|string' || op === '|tojson' ? undefined : ['generator']);
  const operands = argumentsOf(call, signature);
  if (op === '|escape' && input.bound.isMarkup) return input.bound;
  const { parameters = [], result } = signature;
  const indexOf = (name: string): number => parameters.findIndex((each) => each.name === name);
  let item = itemTypeAt(input, operands[indexOf('attribute')]);
  let args: Expr[] = operands.map(({ bound }) => bound.expr);

  const innerIndex = Math.max(indexOf('test'), indexOf('filter'));
  const innerName = operands[innerIndex];
  const eachItem = { syntax: input.syntax, bound: unknownValue(item) };
  const inner =
    innerName && innerCall(op === '|map' ? '|' : 'is ', innerName, eachItem, operands.slice(parameters.length));
  if (inner && 'op' in inner.bound.expr) {
    args = [
      ...args.slice(0, parameters.length).with(innerIndex, { value: inner.name }),
      ...inner.bound.expr.args.slice(1),
    ];
    item = inner.bound.type;
  }

  const [first, second] = operands;
  if (op === 'is sameas' && first) return { expr: apply(sameAsTest(first), input.bound.expr), type: 'boolean' };
  const comparison = /^is (?:eq|ne|lt|le|gt|ge)$/.test(op) ? '==' : op === 'is in' ? 'in' : undefined;
  if (comparison && first) typeOfOperator(comparison, [input, first], at);
  let type = typeof result === 'function' ? result(inputType, item) : result;
  if (op === '|default' && first) type = typeOfEither([input.bound, first.bound]);
  if (op === '.get' && first && second) {
    const key = isRecordType(inputType) ? fixedKeyOf(first.bound) : undefined;
    const found = key === undefined ? type : requirePart(inputType, key, first.syntax.at, quoted(input.syntax));
    type = typeOfEither([unknownValue(found), second.bound]);
  }
  const lazy = op === '|reverse' && kindOf(type) !== 'list' ? undefined : signature.lazy;
  const isMarkup = GIVE_MARKUP.test(op) || (input.bound.isMarkup && KEEP_MARKUP.test(op));
  return { expr: { op, args: [input.bound.expr, ...args] }, type, lazy, isMarkup };
}
