// What each operator, test, method and filter does. The compiler has filled in every argument that has a default.
import {
  asMapping,
  asNumber,
  asString,
  assertFits,
  asWhole,
  compare,
  contains,
  exact,
  get,
  ITEM_SIZE,
  isEqual,
  isNumeric,
  isSameKindOfList,
  isTrue,
  itemsOf,
  pairsOf,
  sizeOf,
  Tuple,
  tupleOf,
  unexpected,
  type Value,
  WrongValue,
} from './data.js';
import { formatted, toJson, toText, withDecimals } from './print.js';
import { capitalize, indent, join, replace, shorten, spaces, split, splitLines, strip, title } from './text.js';

export type Operation = (...values: Value[]) => Value;

/** `items` in a value of the same kind as `model`. */
function like(model: Value, items: Value[]): Value {
  if (typeof model === 'string') return items.join('');
  return model instanceof Tuple ? tupleOf(items) : items;
}

function add(a: Value, b: Value): Value {
  if (typeof a === 'string') return a + asString(b);
  if (!Array.isArray(a)) return exact(asNumber(a) + asNumber(b));
  if (!isSameKindOfList(a, b)) throw unexpected('a list of the same kind', b);
  return like(a, a.concat(b));
}

function multiply(a: Value, b: Value): Value {
  if (isNumeric(a)) return isNumeric(b) ? exact(Number(a) * Number(b)) : multiply(b, a);
  if (typeof a !== 'string' && !Array.isArray(a)) throw unexpected('a number', a);
  const times = a.length ? Math.max(0, asWhole(b)) : asWhole(b) * 0;
  assertFits(sizeOf(a) * times);
  return typeof a === 'string' ? a.repeat(times) : like(a, Array.from({ length: times }, () => a).flat());
}

function divisor(value: Value): number {
  if (asNumber(value) === 0) throw new WrongValue('a number is divided by zero');
  return Number(value);
}

/** It has the sign of the divisor. */
function remainder(a: Value, b: Value): number {
  const rest = asNumber(a) % divisor(b);
  return rest !== 0 && rest < 0 !== Number(b) < 0 ? rest + Number(b) : rest + 0;
}

function steps(start: number, stop: number, step: number): number[] {
  if (!step) throw new WrongValue('a step is zero');
  const length = Math.max(0, Math.ceil((stop - start) / step));
  return Array.from({ length }, (_, index) => start + index * step);
}

function range(first: Value, second: Value, step: Value): Value {
  const [start, stop] = second === null ? [0, asWhole(first)] : [asWhole(first), asWhole(second)];
  assertFits(((stop - start) / (asWhole(step) || 1)) * ITEM_SIZE);
  return steps(start, stop, asWhole(step));
}

function slice(whole: Value, start: Value, stop: Value, stride: Value): Value {
  if (typeof whole !== 'string' && !Array.isArray(whole)) throw unexpected('a string or a list', whole);
  const items = itemsOf(whole);
  const step = stride === null ? 1 : asWhole(stride);
  const [least, most] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const place = (given: Value, usual: number): number => {
    const index = given === null ? undefined : asWhole(given);
    return index === undefined ? usual : Math.min(most, Math.max(least, index < 0 ? index + items.length : index));
  };
  const indexes = steps(place(start, step > 0 ? least : most), place(stop, step > 0 ? most : least), step);
  return like(
    whole,
    indexes.map((index) => items[index]),
  );
}

/** The field that a filter's `attribute` names, as in `user.teams.0`. */
function attribute(item: Value, path: Value): Value {
  if (typeof path !== 'string') return path === null ? item : get(item, path);
  return path.split('.').reduce((holder, key) => get(holder, /^\d+$/.test(key) ? Number(key) : key), item);
}

function sortKey(item: Value, path: Value, heedsCase: Value): Value {
  const key = attribute(item, path);
  return typeof key === 'string' && !isTrue(heedsCase) ? key.toLowerCase() : key;
}

function sort(list: Value, isReversed: Value, heedsCase: Value, path: Value): Value[] {
  const sign = isTrue(isReversed) ? -1 : 1;
  const keyed = itemsOf(list).map((item) => ({ item, key: [sortKey(item, path, heedsCase)] }));
  return keyed.sort((a, b) => sign * compare(a.key, b.key)).map(({ item }) => item);
}

function unique(list: Value, heedsCase: Value, path: Value): Value {
  const seen = new Set<Value>();
  return itemsOf(list).filter((item) => {
    const key = sortKey(item, path, heedsCase);
    if (typeof key === 'object' && key !== null) throw unexpected('a string or a number', key);
    return seen.size < seen.add(isNumeric(key) ? Number(key) : key).size;
  });
}

function select(wanted: boolean, list: Value, path: Value, test: Value, values: Value[]): Value {
  const passes = test === null ? isTrue : operationNamed(`is ${test}`);
  return isTrue(list) ? itemsOf(list).filter((item) => passes(attribute(item, path), ...values) === wanted) : [];
}

function map(list: Value, filter: Value, path: Value, ...values: Value[]): Value {
  let size = 0;
  return (isTrue(list) ? itemsOf(list) : []).map((item) => {
    const result = filter === null ? attribute(item, path) : operationNamed(`|${filter}`)(item, ...values);
    size += sizeOf(result);
    assertFits(size);
    return result;
  });
}

function toNumber(value: Value): number | undefined {
  if (value === undefined) throw unexpected('a number', value);
  if (isNumeric(value)) return Number(value);
  const text = typeof value === 'string' ? strip(value, null) : '';
  return /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(text) ? exact(Number(text)) : undefined;
}

function round(value: Value, precision: Value, method: Value): number {
  const [number, scale] = [asNumber(value), 10 ** asWhole(precision)];
  const nearest = Number(withDecimals(number, asWhole(precision)));
  if (method === 'ceil' || method === 'floor') return exact(Math[method](number * scale) / scale);
  if (method !== 'common') throw new WrongValue('`round` has the methods common, ceil and floor');
  return exact(nearest);
}

function lengthOf(value: Value): number {
  if (typeof value === 'string' && !/[\ud800-\udbff]/.test(value)) return value.length;
  return value instanceof Map ? value.size : itemsOf(value).length;
}

const HTML: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' };
const hasItems = (value: Value): boolean => value !== null && !isNumeric(value);
const affixes = (value: Value): string[] => (value instanceof Tuple ? value : [value]).map(asString);

/** These take the same time whatever the size of a list or a map. */
export const LOOKUPS = {
  undefined: () => undefined,
  get,
  call(holder, name) {
    if (!asMapping(holder).has(name)) throw new WrongValue(`the result of \`${name}()\` is not given`);
    return get(holder, name);
  },
  not: (value) => !isTrue(value),
  '.get': (holder, key, otherwise) => (asMapping(holder).has(key) ? get(holder, key) : otherwise),
  '|default': (value, otherwise, replacesEmpty) =>
    value === undefined || (isTrue(replacesEmpty) && !isTrue(value)) ? otherwise : value,
  '|length': lengthOf,
  '|safe': toText,
  'is defined': (value) => value !== undefined,
  'is undefined': (value) => value === undefined,
  'is none': (value) => value === null,
  'is true': (value) => value === true,
  'is false': (value) => value === false,
  'is boolean': (value) => typeof value === 'boolean',
  'is string': (value) => typeof value === 'string',
  'is number': isNumeric,
  'is integer': (value) => Number.isInteger(value),
  'is float': (value) => typeof value === 'number' && !Number.isInteger(value),
  'is mapping': (value) => value instanceof Map,
  'is iterable': hasItems,
  'is sequence': hasItems,
} satisfies Record<string, Operation>;

export const OPERATIONS = {
  ...LOOKUPS,
  list: (...items) => items,
  tuple: (...items) => tupleOf(items),
  dict: (...items) => new Map(steps(0, items.length, 2).map((index) => [items[index], items[index + 1]])),
  slice,
  range,
  negative: (value) => exact(-asNumber(value)),
  '+': add,
  '-': (a, b) => exact(asNumber(a) - asNumber(b)),
  '*': multiply,
  '/': (a, b) => exact(asNumber(a) / divisor(b)),
  '//': (a, b) => exact(Math.round((asNumber(a) - remainder(a, b)) / Number(b))),
  '%': (a, b) => (typeof a === 'string' ? formatted(a, b instanceof Tuple ? b : [b]) : remainder(a, b)),
  '**': (a, b) => exact(asNumber(a) ** asNumber(b)),
  '~': (...parts) => parts.map(toText).join(''),
  '==': isEqual,
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
  in: (item, holder) => contains(holder, item),

  'is odd': (value) => remainder(value, 2) === 1,
  'is even': (value) => remainder(value, 2) === 0,
  'is divisibleby': (value, by) => remainder(value, by) === 0,
  'is eq': isEqual,
  'is ne': (a, b) => !isEqual(a, b),
  'is lt': (a, b) => compare(a, b) < 0,
  'is le': (a, b) => compare(a, b) <= 0,
  'is gt': (a, b) => compare(a, b) > 0,
  'is ge': (a, b) => compare(a, b) >= 0,
  'is in': (item, holder) => contains(holder, item),

  '.items': pairsOf,
  '.keys': (holder) => [...asMapping(holder).keys()],
  '.values': (holder) => [...asMapping(holder).values()],
  '.strip': (text, characters) => strip(asString(text), characters),
  '.lstrip': (text, characters) => strip(asString(text), characters, 'start'),
  '.rstrip': (text, characters) => strip(asString(text), characters, 'end'),
  '.upper': (text) => asString(text).toUpperCase(),
  '.lower': (text) => asString(text).toLowerCase(),
  '.capitalize': (text) => capitalize(asString(text)),
  '.title': (text) => asString(text).replace(/\p{Cased}+/gu, capitalize),
  '.startswith': (text, start) => affixes(start).some((affix) => asString(text).startsWith(affix)),
  '.endswith': (text, end) => affixes(end).some((affix) => asString(text).endsWith(affix)),
  '.split': (text, separator, most) => split(asString(text), separator, asWhole(most)),
  '.splitlines': (text) => splitLines(asString(text)),
  '.replace': (text, old, fresh, most) => replace(asString(text), asString(old), asString(fresh), asWhole(most)),
  '.join': (separator, list) => join(itemsOf(list).map(asString), asString(separator)),

  '|abs': (value) => Math.abs(asNumber(value)),
  '|capitalize': (value) => capitalize(toText(value)),
  '|dictsort': (holder, heedsCase, by, isReversed) =>
    sort(pairsOf(holder), isReversed, heedsCase, by === 'value' ? 1 : 0),
  '|escape': (value) => toText(value).replace(/[&<>"']/g, (found) => HTML[found] ?? found),
  '|first': (list) => itemsOf(list)[0],
  '|float': (value, otherwise) => toNumber(value) ?? otherwise,
  '|format': (pattern, ...values) => formatted(toText(pattern), values),
  '|indent': (text, width, first, blank) => indent(asString(text), spaces(width), isTrue(first), isTrue(blank)),
  '|int'(value, otherwise) {
    const number = toNumber(value);
    return number === undefined ? otherwise : exact(Math.trunc(number));
  },
  '|items': (holder) => (holder === undefined ? [] : pairsOf(holder)),
  '|join': (list, separator, path) =>
    join(
      itemsOf(list).map((item) => toText(attribute(item, path))),
      toText(separator),
    ),
  '|last': (list) => itemsOf(list).at(-1),
  '|list': (list) => [...itemsOf(list)],
  '|lower': (value) => toText(value).toLowerCase(),
  '|map': map,
  '|max': (list, heedsCase, path) => sort(list, true, heedsCase, path)[0],
  '|min': (list, heedsCase, path) => sort(list, false, heedsCase, path)[0],
  '|reject': (list, test, ...values) => select(false, list, null, test, values),
  '|rejectattr': (list, path, test, ...values) => select(false, list, path, test, values),
  '|replace': (value, old, fresh, most) => replace(toText(value), toText(old), toText(fresh), most),
  '|reverse': (list) => (typeof list === 'string' ? [...list].reverse().join('') : itemsOf(list).toReversed()),
  '|round': round,
  '|select': (list, test, ...values) => select(true, list, null, test, values),
  '|selectattr': (list, path, test, ...values) => select(true, list, path, test, values),
  '|sort': sort,
  '|string': toText,
  '|sum': (list, path, start) =>
    itemsOf(list).reduce<number>((sum, item) => exact(sum + asNumber(attribute(item, path))), asNumber(start)),
  '|title': (value) => title(toText(value)),
  '|tojson': (value, width) => toJson(value, width === null ? undefined : spaces(width)),
  '|trim': (value, characters) => strip(toText(value), characters),
  '|truncate': (text, length, cutsWords, end, leeway) =>
    text === undefined
      ? text
      : shorten(asString(text), asWhole(length), isTrue(cutsWords), asString(end), asWhole(leeway)),
  '|unique': unique,
  '|upper': (value) => toText(value).toUpperCase(),
} satisfies Record<string, Operation>;

export function operationNamed(name: string): Operation {
  if (!Object.hasOwn(OPERATIONS, name)) throw new WrongValue(`there is no operation "${name}"`);
  return OPERATIONS[name as keyof typeof OPERATIONS];
}
