/** A field's key ends in `?` if it may be absent or null. The key `*` stands for every key that is not named. */
export interface RecordType {
  readonly [key: string]: ValueType;
}

/** As the manifest writes it. A list holds the type of its items. */
export type ValueType = 'string' | 'number' | 'boolean' | 'any' | readonly ValueType[] | RecordType;

export interface TypedField {
  readonly name: string;
  readonly type: ValueType;
  readonly isOptional: boolean;
}

export function isListType(type: ValueType): type is readonly ValueType[] {
  return Array.isArray(type);
}

/** The fields that have a name. */
export function fieldsOf(type: RecordType): TypedField[] {
  return Object.entries(type)
    .filter(([key]) => key !== '*')
    .map(([key, own]) => ({ name: key.replace(/\?$/, ''), type: own, isOptional: key.endsWith('?') }));
}
