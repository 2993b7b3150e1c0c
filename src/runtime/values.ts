import type { AnyValues } from './agent.js';
import type { CompiledPrompt, PlaceholderDefinition } from './format.js';
import { own } from './own.js';

export type Item = string | ReadonlyMap<string, string | undefined>;
export type Value = string | readonly Item[];

/** The caller's value for a placeholder, or undefined if it is not given. */
export type ReadValue = (placeholder: string) => Value | undefined;

export function definitionOf(agent: CompiledPrompt, placeholder: string): PlaceholderDefinition {
  return { aliases: [], ...own(agent.placeholders, placeholder) };
}

/** Checks a value when it is first read, so that one which the chosen branches do not use cannot fail. */
export function valueReader(agent: CompiledPrompt, given: AnyValues): ReadValue {
  return remembering((placeholder) => {
    const { aliases, list } = definitionOf(agent, placeholder);
    for (const name of [placeholder, ...aliases]) {
      const value: unknown = own(given, name);
      if (!isGiven(value)) continue;
      if (!list) return checkedText(name, value);
      if (!Array.isArray(value)) throw wrongType(name, 'a list', value);
      return Array.from(value, (item, index) => checkedItem(`${name}[${index}]`, item, list));
    }
    return undefined;
  });
}

export function remembering<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}

function checkedItem(path: string, item: unknown, fields: NonNullable<PlaceholderDefinition['list']>): Item {
  if (fields === true) return checkedText(path, item);
  if (typeName(item) !== 'object') throw wrongType(path, 'a record', item);
  const record = item as { readonly [field: string]: unknown };
  return new Map(
    fields.map(({ name, optional }) => {
      // A class's getters count as fields, but the members that every object has do not.
      const value = name in {} ? own(record, name) : record[name];
      if (!isGiven(value) && !optional) throw new TypeError(`The value for ${path} needs the field ${name}.`);
      return [name, isGiven(value) ? checkedText(`${path}.${name}`, value) : undefined];
    }),
  );
}

/** Converting would send "[object Promise]" to the model. */
function checkedText(path: string, value: unknown): string {
  if (typeof value !== 'string') throw wrongType(path, 'a string', value);
  return value;
}

function wrongType(path: string, expected: string, value: unknown): TypeError {
  return new TypeError(`The value for ${path} must be ${expected}, but its type is ${typeName(value)}.`);
}

function typeName(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null;
}
