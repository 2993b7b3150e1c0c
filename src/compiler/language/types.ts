// Questions about the types that the manifest declares. Inside the compiler, a list of several types is a tuple.
import { fieldsOf, isListType, type RecordType, type ValueType } from '../../runtime/value-type.js';

export type Kind = 'any' | 'string' | 'number' | 'boolean' | 'list' | 'map';

export function kindOf(type: ValueType): Kind {
  if (typeof type === 'string') return type;
  return isListType(type) ? 'list' : 'map';
}

/** As in "a list". */
export function describeKind(kind: Kind): string {
  return {
    any: 'any value',
    string: 'text',
    number: 'a number',
    boolean: 'true or false',
    list: 'a list',
    map: 'a map',
  }[kind];
}

export function describeType(type: ValueType): string {
  return isRecordType(type) && !type['*'] ? 'a record' : describeKind(kindOf(type));
}

export function isRecordType(type: ValueType): type is RecordType {
  return kindOf(type) === 'map';
}

/** As the manifest writes it. */
export function spellType(type: ValueType): string {
  if (typeof type === 'string') return type;
  if (isListType(type)) return `[${type.map(spellType).join(', ')}]`;
  const fields = Object.entries(type).map(([key, own]) => `${/^\w+$/.test(key) ? key : `"${key}"`}: ${spellType(own)}`);
  return fields.length ? `{ ${fields.join(', ')} }` : '{}';
}

/** The type of a value that may have any of these. */
export function commonType(types: readonly ValueType[]): ValueType {
  const [first = 'any'] = types;
  const spelt = spellType(first);
  return types.every((type) => spellType(type) === spelt) ? first : 'any';
}

/** The type of each value of a map or a record. */
export function valueTypeOf(type: ValueType): ValueType {
  return isRecordType(type) ? commonType(Object.values(type)) : 'any';
}

/** The type of what a loop over it gives. */
export function itemTypeOf(type: ValueType): ValueType {
  if (isListType(type)) return commonType(type);
  return type === 'any' ? type : 'string';
}

export function fieldNamesOf(type: ValueType): string[] {
  return isRecordType(type) ? fieldsOf(type).map(({ name }) => name) : [];
}

/** The type of `holder[key]`, if it can have that key. */
export function typeAt(holder: ValueType, key: string | number): ValueType | undefined {
  if (holder === 'any') return holder;
  if (isRecordType(holder)) return fieldsOf(holder).find(({ name }) => name === key)?.type ?? holder['*'];
  if (typeof key === 'string') return undefined;
  if (isListType(holder)) return holder.length === 1 ? holder[0] : holder.at(key);
  return holder === 'string' ? holder : undefined;
}
