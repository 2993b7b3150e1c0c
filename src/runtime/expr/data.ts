// The values that expressions work on, with Python's rules for them, since those are Jinja's.

/** `undefined` is Jinja's Undefined and `null` its None. A record is a Map, so no key can reach a prototype. */
export type Value = undefined | null | boolean | number | string | Value[] | Mapping;
export type Mapping = Map<Value, Value>;

/** An operation cannot work on what it is given. */
export class WrongValue extends TypeError {}
export class LimitError extends RangeError {}

/** Prints with round brackets, and equals no list. */
export class Tuple extends Array<Value> {
  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }
}

export function tupleOf(items: readonly Value[]): Value[] {
  return Tuple.from(items);
}

/** The most characters that one operation may make. An item of a list or a map counts as `ITEM_SIZE`. */
export const MAX_VALUE_SIZE = 16 * 1024 * 1024;
export const ITEM_SIZE = 16;

export function assertFits(size: number): void {
  if (size > MAX_VALUE_SIZE) throw new LimitError('an expression makes a value of more than 16 MiB');
}

export function sizeOf(value: Value): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  let size = 0;
  for (const item of value.values()) size += ITEM_SIZE + sizeOf(item);
  if (value instanceof Map) for (const key of value.keys()) size += sizeOf(key);
  return size;
}

export function nameOfType(value: Value): string {
  if (value === undefined) return 'a missing value';
  if (value === null) return 'none';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  return `a ${typeof value}`;
}

export function unexpected(wanted: string, value: Value): TypeError {
  return new WrongValue(`expected ${wanted}, but found ${nameOfType(value)}`);
}

export function isNumeric(value: Value): value is number | boolean {
  return typeof value === 'number' || typeof value === 'boolean';
}

export function asNumber(value: Value): number {
  if (!isNumeric(value)) throw unexpected('a number', value);
  return Number(value);
}

export function asWhole(value: Value): number {
  if (!Number.isInteger(asNumber(value))) throw new WrongValue(`expected a whole number, but found ${value}`);
  return Number(value);
}

export function asString(value: Value): string {
  if (typeof value !== 'string') throw unexpected('a string', value);
  return value;
}

export function asMapping(value: Value): Mapping {
  if (!(value instanceof Map)) throw unexpected('a map', value);
  return value;
}

/** Past this size JavaScript would round where Python does not. */
export function exact(number: number): number {
  if (!(Math.abs(number) <= Number.MAX_SAFE_INTEGER)) throw new WrongValue('a number is too large, or is no number');
  return number + 0;
}

export function isTrue(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  return (Array.isArray(value) ? value.length : value.size) > 0;
}

/** A list's items, a map's keys or a string's code points. */
export function itemsOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (value === undefined) return [];
  if (typeof value === 'string') return [...value];
  if (value instanceof Map) return [...value.keys()];
  throw unexpected('a list', value);
}

export function pairsOf(value: Value): Value[] {
  return Array.from(asMapping(value), tupleOf);
}

export function isSameKindOfList(a: Value[], b: Value): b is Value[] {
  return Array.isArray(b) && a instanceof Tuple === b instanceof Tuple;
}

export function isEqual(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (isNumeric(a)) return isNumeric(b) && Number(a) === Number(b);
  if (Array.isArray(a))
    return isSameKindOfList(a, b) && a.length === b.length && a.every((item, index) => isEqual(item, b[index]));
  if (!(a instanceof Map && b instanceof Map) || a.size !== b.size) return false;
  return [...a].every(([key, item]) => b.has(key) && isEqual(item, b.get(key)));
}

/** Negative if `a` comes first. Strings are ordered by code point. */
export function compare(a: Value, b: Value): number {
  if (isNumeric(a) && isNumeric(b)) return Number(a) - Number(b);
  if (typeof a === 'string' && typeof b === 'string') {
    let index = 0;
    while (index < a.length && a[index] === b[index]) index++;
    return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
  }
  if (!Array.isArray(a) || !isSameKindOfList(a, b))
    throw new WrongValue(`${nameOfType(a)} cannot be compared with ${nameOfType(b)}`);
  const index = a.findIndex((item, at) => at >= b.length || !isEqual(item, b[at]));
  return index < 0 || index >= b.length ? a.length - b.length : compare(a[index], b[index]);
}

export function contains(holder: Value, item: Value): boolean {
  if (typeof holder === 'string') return holder.includes(asString(item));
  return holder instanceof Map ? holder.has(item) : itemsOf(holder).some((each) => isEqual(each, item));
}

/** `holder.key` and `holder[key]`. */
export function get(holder: Value, key: Value): Value {
  if (holder instanceof Map) return holder.get(key);
  if (holder === undefined) throw new WrongValue(`\`${key}\` is read from a missing value`);
  const hasItems = Array.isArray(holder) || typeof holder === 'string';
  return hasItems && isNumeric(key) && Number.isInteger(Number(key)) ? itemsOf(holder).at(Number(key)) : undefined;
}
