// Checks a caller's value against its type, and copies it, so that a template holds nothing of the host's.
import type { Mapping, Value } from './expr/data.js';
import { MAX_NESTING, type PlaceholderDefinition } from './format.js';
import { fieldsOf, isListType, type RecordType, type ValueType } from './value-type.js';

type Check = (value: unknown, depth: number) => Value;
type Fields = { readonly [name: string]: unknown };

/** Its path grows as it is passed up, so that a right value costs no paths. */
class Mismatch {
  path = '';
  readonly reason: string;
  constructor(reason: string) {
    this.reason = reason;
  }
}

function typeName(value: unknown): string {
  if (value === null) return 'null';
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  if (typeof value !== 'object') return typeof value;
  return Array.isArray(value) ? 'array' : isPlain(value) ? 'object' : (value.constructor?.name ?? 'object');
}

function mismatch(expected: string, value: unknown): Mismatch {
  return new Mismatch(`must be ${expected}, but its type is ${typeName(value)}`);
}

/** An object of another realm has another `Object.prototype`. */
function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

function checkPart(check: Check, value: unknown, key: string | number, depth: number): Value {
  try {
    return check(value, depth + 1);
  } catch (error) {
    if (error instanceof Mismatch && depth < 10)
      error.path = (typeof key === 'number' ? `[${key}]` : `.${key}`) + error.path;
    throw error;
  }
}

function listCheck(check: Check): Check {
  return (value, depth) => {
    if (!Array.isArray(value)) throw mismatch('a list', value);
    const items: Value[] = [];
    for (let index = 0; index < value.length; index++) items.push(checkPart(check, value[index], index, depth));
    return items;
  };
}

/** A class's getters count as fields, but the members that every object has do not. */
function fieldOf(record: object, name: string): unknown {
  return name in Object.prototype && !Object.hasOwn(record, name) ? undefined : (record as Fields)[name];
}

/** A field that the type does not name is kept for `tojson` and its like, if it is JSON. */
const checkUndeclared: Check = (value, depth) => {
  try {
    return checkAny(value, depth);
  } catch (error) {
    if (error instanceof Mismatch) return undefined;
    throw error;
  }
};

/** In the short form, `list: [name, path?]`, null is not given, and other fields are ignored. */
function recordCheck(type: RecordType, isShortForm: boolean): Check {
  const fields = fieldsOf(type);
  const checks = new Map(
    fields.map(({ name, type: own, isOptional }): [string, Check] => {
      const check = checkOf(own);
      return [name, (value, depth) => (value === null && isOptional ? null : check(value, depth))];
    }),
  );
  const checkOther = type['*'] ? checkOf(type['*']) : checkUndeclared;
  const required = fields.filter(({ isOptional }) => !isOptional);
  return (value, depth) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) throw mismatch('a record', value);
    const hasOwnKeys = !isShortForm && isPlain(value);
    if (type['*'] && !hasOwnKeys) throw mismatch('a plain object', value);
    const record: Mapping = new Map();
    for (const key of hasOwnKeys ? Object.keys(value) : checks.keys()) {
      const given = hasOwnKeys ? (value as Fields)[key] : fieldOf(value, key);
      if (given === undefined || (given === null && isShortForm)) continue;
      const checked = checkPart(checks.get(key) ?? checkOther, given, key, depth);
      if (checked !== undefined) record.set(key, checked);
    }
    for (const { name } of required) if (!record.has(name)) throw new Mismatch(`needs the field ${name}`);
    return record;
  };
}

const checkAny: Check = (value, depth) => {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (Number.isFinite(value)) return value as number;
  if (depth > MAX_NESTING) throw new Mismatch(`nests more than ${MAX_NESTING} deep, or holds itself`);
  if (Array.isArray(value)) return checkAnyList(value, depth);
  // Converting would send "[object Promise]" to the model.
  if (typeof value !== 'object' || !isPlain(value)) throw mismatch('JSON', value);
  return checkAnyMap(value, depth);
};
const checkAnyList: Check = listCheck(checkAny);
const checkAnyMap: Check = recordCheck({ '*': 'any' }, false);

function checkOf(type: ValueType): Check {
  if (type === 'any') return checkAny;
  if (isListType(type)) return listCheck(checkOf(type[0] ?? 'any'));
  if (typeof type === 'object') return recordCheck(type, false);
  return (value) => {
    if (type === 'number' ? Number.isFinite(value) : typeof value === type) return value as Value;
    throw mismatch(`a ${type}`, value);
  };
}

/** The type that a placeholder has, whichever way it is declared. */
export function typeOf({ type, list }: Pick<PlaceholderDefinition, 'type' | 'list'>): ValueType {
  if (type || !list) return type ?? 'string';
  if (list === true) return ['string'];
  return [Object.fromEntries(list.map(({ name, optional }) => [optional ? `${name}?` : name, 'string']))];
}

const checks = new WeakMap<object, Check>();

function checkFor(definition: Pick<PlaceholderDefinition, 'type' | 'list'>): Check {
  const type = typeOf(definition);
  const [item] = !definition.type && isListType(type) ? type : [];
  return typeof item === 'object' && !isListType(item) ? listCheck(recordCheck(item, true)) : checkOf(type);
}

/** `name` is the one under which the value was given. */
export function checkedValue(
  name: string,
  value: unknown,
  definition: Pick<PlaceholderDefinition, 'type' | 'list'>,
): Value {
  const check = checks.get(definition) ?? checkFor(definition);
  checks.set(definition, check);
  try {
    return check(value, 0);
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    throw new TypeError(`The value for ${name}${error.path} ${error.reason}.`);
  }
}
