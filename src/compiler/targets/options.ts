import type { Field } from '../yaml/field.js';
import { anything, filledText, named, oneOrMany, optional, type Schema, text, yesOrNo } from '../yaml/shapes.js';

export interface Option {
  readonly schema: Schema;
  /** Its value as a setting of the runtime. Absent for an option that is promptc's own. */
  readonly read?: (field: Field) => unknown;
}

export type Options = Readonly<Record<string, Option>>;

export const textOption: Option = { schema: text, read: (field) => field.text };

export const booleanOption: Option = { schema: yesOrNo, read: (field) => field.boolean };

export const textMapOption: Option = {
  schema: named(text),
  read: (field) => Object.fromEntries(field.entries.map(({ key, text: value }) => [key, value])),
};

export function dataOption(schema: Schema): Option {
  return { schema, read: (field) => field.data };
}

export function listOption(item: Schema = filledText): Option {
  return { schema: oneOrMany(item), read: (field) => field.items.map(({ text: value }) => value) };
}

/** For runtimes that take a list or one comma-separated string: it is written as it was given. */
export const listOrTextOption: Option = {
  schema: oneOrMany(filledText),
  read: (field) => (field.node.kind === 'list' ? field.items.map(({ text: value }) => value) : field.text),
};

export const pathOptions: Options = { path: { schema: oneOrMany(filledText) } };

/** Runtimes gain settings faster than promptc is released. */
export const extraOptions: Options = { extra: { schema: named(anything) } };

export function schemasOf(options: Options): Record<string, Schema> {
  return Object.fromEntries(Object.entries(options).map(([key, { schema }]) => [key, optional(schema)]));
}

/** The options that go into the runtime's own settings, in the order in which they were written. */
export function settingsOf(field: Field, options: Options): Record<string, unknown> {
  const settings = field.entries.flatMap((option) => {
    const read = options[option.key]?.read;
    return read && !option.isNull ? [[option.key, read(option)]] : [];
  });
  return Object.fromEntries([...settings, ...field.entriesOf('extra').map(({ key, data }) => [key, data])]);
}
