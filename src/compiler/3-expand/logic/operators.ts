// The types that operators take and give.
import { type Span, textOf } from '../../../base/source-file.js';
import { didYouMean } from '../../../base/suggest.js';
import { listOf } from '../../../base/wording.js';
import { isTrue } from '../../../runtime/expr/data.js';
import type { ValueType } from '../../../runtime/value-type.js';
import { evaluate, isLiteral } from '../../language/exprs.js';
import { ITERABLE, NUMBER } from '../../language/signature.js';
import { type Syntax, TagError, textLiteral } from '../../language/syntax.js';
import {
  commonType,
  describeKind,
  describeType,
  fieldNamesOf,
  isRecordType,
  itemTypeOf,
  type Kind,
  kindOf,
  typeAt,
  valueTypeOf,
} from '../../language/types.js';
import type { Bound } from './bound.js';

/** An argument, as it is written and as it is resolved. */
export interface Operand {
  readonly syntax: Syntax;
  readonly bound: Bound;
}

/** As in "`user.name`". */
export function quoted({ at }: { readonly at: Span }): string {
  const text = textOf(at).replace(/\s+/g, ' ');
  return `\`${text.length > 60 ? `${text.slice(0, 59)}…` : text}\``;
}

function conversionTo([wanted]: readonly Kind[], found: Kind): string {
  if (wanted === 'number' && found === 'string')
    return 'give it `type: number`, or convert it with `| int` or `| float`';
  if (wanted === 'number' && found !== 'boolean') return 'for the number of its items, write `| length`';
  if (wanted === 'string' && found === 'list') return 'make a text of it with `| join`, or use `map` on its items';
  if (wanted === 'string') return found === 'map' ? 'name one of its fields' : 'convert it with `| string`';
  return 'correct the name, or its `type` under `placeholders`';
}

/** `user` is what needs it, as in "`| trim`". */
export function requireKind({ syntax, bound }: Operand, kinds: readonly Kind[] | undefined, user: string): void {
  const kind = kindOf(bound.type);
  if (!kinds || kind === 'any' || kinds.includes(kind)) return;
  const message = `${quoted(syntax)} is ${describeType(bound.type)}, but ${user} takes ${describeKind(kinds[0] ?? 'any')}`;
  throw new TagError(syntax.at, message, conversionTo(kinds, kind));
}

/** Jinja would use the object that Python makes here, and not its items. */
export function refuseLazy({ syntax, bound }: Operand, kinds: readonly Bound['lazy'][] = ['view', 'generator']): void {
  if (bound.lazy && kinds.includes(bound.lazy))
    throw new TagError(
      syntax.at,
      `in Jinja ${quoted(syntax)} is not yet a list`,
      'add `| list`, or `| join` for a text',
    );
}

/** The type of one field or item. `holder` is how a message names what holds it. */
export function requirePart(type: ValueType, key: string | number, at: Span, holder: string): ValueType {
  const found = typeAt(type, key);
  if (found) return found;
  if (isRecordType(type)) {
    const fields = fieldNamesOf(type);
    const remedy = didYouMean({ value: String(key), at }, fields, `its fields are ${listOf(fields, 20) || 'none'}`);
    throw new TagError(at, `${holder} has no field \`${key}\``, remedy);
  }
  const isList = kindOf(type) === 'list';
  if (isList && typeof key === 'number') throw new TagError(at, `${holder} has no item ${key}`, 'items count from 0');
  const usual = isList
    ? 'loop over it, or take one item, as in `[0]`'
    : 'remove that, or correct its `type` under `placeholders`';
  const help = key === 'length' || key === 'size' ? 'write `| length`' : usual;
  throw new TagError(
    at,
    `${holder} is ${describeType(type)}, so it has no ${typeof key === 'number' ? 'items' : 'fields'}`,
    help,
  );
}

export function fixedKeyOf({ expr }: Bound): string | number | undefined {
  return 'value' in expr && (typeof expr.value === 'string' || typeof expr.value === 'number') ? expr.value : undefined;
}

export function typeOfPart(holder: Operand, key: Operand): ValueType {
  const { type } = holder.bound;
  const fixed = fixedKeyOf(key.bound);
  refuseLazy(holder);
  if (fixed !== undefined) return requirePart(type, fixed, key.syntax.at, quoted(holder.syntax));
  requireKind(holder, ITERABLE, '`[…]`');
  if (isRecordType(type)) return valueTypeOf(type);
  if (type !== 'any') requireKind(key, NUMBER, `an index of ${describeType(type)}`);
  return itemTypeOf(type);
}

/** An empty or missing stand-in, as in `teams or []`, takes nothing from what is known of the rest. */
export function typeOfEither(choices: readonly Bound[]): ValueType {
  const isStandIn = ({ expr }: Bound): boolean =>
    isLiteral(expr) && !isTrue(evaluate(expr)) && !('value' in expr && expr.value !== null);
  return commonType(choices.filter((each) => !isStandIn(each)).map(({ type }) => type));
}

function requireAlike(a: ValueType, b: ValueType, first: string, second: string, at: Span): void {
  const [one, other] = [a, b].map(kindOf).map((kind) => (kind === 'boolean' ? 'number' : kind));
  if (one === other || one === 'any' || other === 'any') return;
  const kinds = [one, other];
  const help = kinds.includes('list')
    ? 'to look for an item, write `item in list`; for the number of items, `| length`'
    : kinds.includes('map')
      ? 'name one of its fields'
      : 'correct the `type` or the quotes, or convert one with `| int` or `| string`';
  throw new TagError(at, `${first} is ${describeType(a)}, but ${second} is ${describeType(b)}`, help);
}

function checkIn(item: Operand, holder: Operand, at: Span): void {
  const { type } = holder.bound;
  const key = textLiteral(item.syntax);
  requireKind(holder, ITERABLE, '`in`');
  if (key && isRecordType(type) && !isLiteral(holder.bound.expr))
    requirePart(type, key.value, key.at, quoted(holder.syntax));
  else
    requireAlike(item.bound.type, itemTypeOf(type), quoted(item.syntax), `each item of ${quoted(holder.syntax)}`, at);
}

function typeOfSum(a: Operand, b: Operand, at: Span): ValueType {
  const types = [a.bound.type, b.bound.type];
  if (types.map(kindOf).sort().join() === 'number,string')
    throw new TagError(at, '`+` cannot join text and a number', 'write `~`, or convert one with `| int` or `| string`');
  for (const each of [a, b]) requireKind(each, [...NUMBER, 'string', 'list'], '`+`');
  requireAlike(a.bound.type, b.bound.type, quoted(a.syntax), quoted(b.syntax), at);
  const known = types.find((type) => type !== 'any') ?? 'any';
  if (kindOf(known) === 'list') return [commonType(types.map(itemTypeOf))];
  return known === 'boolean' ? 'number' : known;
}

function typeOfProduct(a: Operand, b: Operand): ValueType {
  const isRepeated = ({ bound }: Operand): boolean => ['string', 'list'].includes(kindOf(bound.type));
  const repeated = [a, b].find(isRepeated);
  for (const each of [a, b]) if (each !== repeated) requireKind(each, NUMBER, '`*`');
  if (repeated) return repeated.bound.type === 'string' ? 'string' : [itemTypeOf(repeated.bound.type)];
  return a.bound.type === 'any' || b.bound.type === 'any' ? 'any' : 'number';
}

function typeOfMap(operands: readonly Operand[]): ValueType {
  const [keys = [], values = []] = [0, 1].map((half) => operands.filter((_, index) => index % 2 === half));
  for (const key of keys) requireKind(key, ['string', ...NUMBER], "a map's key");
  // A table of this kind is looked up by keys that it may not have.
  return { '*': commonType(values.map(({ bound }) => bound.type)) };
}

/** Checks the operands of anything but a filter, a method or a test. */
export function typeOfOperator(op: string, operands: readonly Operand[], at: Span): ValueType {
  const bounds = operands.map(({ bound }) => bound);
  if (op === 'list') return [commonType(bounds.map(({ type }) => type))];
  if (op === 'tuple') return bounds.length ? bounds.map(({ type }) => type) : ['any'];
  if (op === 'dict') return typeOfMap(operands);
  const [a, b = a] = operands;
  if (!a || !b) return 'any';
  if (['not', 'and', 'or', 'if'].includes(op)) {
    for (const tested of op === 'if' ? [a] : operands) refuseLazy(tested, ['generator']);
    return op === 'not' ? 'boolean' : typeOfEither(bounds.slice(Number(op === 'if')));
  }
  if (op === 'in') {
    checkIn(a, b, at);
    return 'boolean';
  }
  for (const each of operands) refuseLazy(each);
  if (op === '~' || (op === '%' && a.bound.type === 'string')) return 'string';
  if (op === '+') return typeOfSum(a, b, at);
  if (op === '*') return typeOfProduct(a, b);
  if (op === 'slice') {
    requireKind(a, ['list', 'string'], 'a slice');
    for (const each of operands.slice(1)) requireKind(each, NUMBER, 'a slice');
    return typeof a.bound.type === 'string' ? a.bound.type : [itemTypeOf(a.bound.type)];
  }
  if (/^[=<>]/.test(op)) {
    requireAlike(a.bound.type, b.bound.type, quoted(a.syntax), quoted(b.syntax), at);
    return 'boolean';
  }
  if (op === '%' && a.bound.type === 'any') return 'any';
  for (const each of operands) requireKind(each, NUMBER, `\`${op === 'negative' ? '-' : op}\``);
  return 'number';
}
