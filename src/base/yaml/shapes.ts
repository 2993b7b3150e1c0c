import * as v from 'valibot';
import { suggest } from '../suggest.js';
import { listOf } from '../wording.js';
import { parseBoolean } from './field.js';

// Building blocks for schemas. A message's second line, if it has one, is the diagnostic's help.

export type Schema = v.GenericSchema;

/** How many of a document's issues are looked at in one pass. */
export const MOST_ISSUES = 1000;

interface Shapes {
  readonly scalar?: Schema;
  readonly list?: Schema;
  readonly map?: Schema;
}

function shapeOf(input: unknown): keyof Shapes {
  if (Array.isArray(input)) return 'list';
  return typeof input === 'object' && input !== null ? 'map' : 'scalar';
}

function expected(what: string): (issue: { readonly input: unknown }) => string {
  return ({ input }) => {
    const shape = shapeOf(input);
    const found = shape === 'scalar' ? `\`${String(input).slice(0, 60)}\`` : `a ${shape}`;
    const isQuotedNumber = what.includes('number') && typeof input === 'string' && /^\d+(?:\.\d+)?$/.test(input);
    return `expected ${what}, found ${input === null ? 'nothing' : found}${isQuotedNumber ? '\nremove the quotes' : ''}`;
  };
}

/** A schema picked by looking at the input. `described` stands for it in schema.json, where there is no input. */
function dependent(described: () => Schema, pick: (input: unknown) => Schema): Schema {
  return v.lazy((input) => (input === undefined ? described() : pick(input)));
}

/** A union whose errors come from the one branch that has the input's shape. */
export function either(what: string, shapes: Shapes): Schema {
  return dependent(
    () => v.union(Object.values(shapes)),
    (input) => shapes[shapeOf(input)] ?? v.never(expected(what)),
  );
}

/** One of two maps, by whether the input has this key. */
export function byKey(key: string, withKey: Schema, without: Schema): Schema {
  return dependent(
    () => v.union([withKey, without]),
    (input) => (Object.hasOwn(Object(input), key) ? withKey : without),
  );
}

function mapWith(described: () => Schema, entriesFor: (keys: string[]) => Record<string, Schema>): Schema {
  return dependent(described, (input) => {
    if (shapeOf(input) !== 'map') return v.never(expected('a map'));
    const missing = (issue: v.ObjectIssue): string => `the key \`${issue.path?.[0]?.key}\` is missing`;
    return v.object(entriesFor(Object.keys(input as object)), missing);
  });
}

/** The description is for editors, through schema.json. */
export function required(schema: Schema, description: string): Schema {
  return v.pipe(schema, v.description(description));
}

/** Null is accepted for every optional key, since that is how an agent removes what it inherits. */
export function optional(schema: Schema, description?: string): Schema {
  const nullable = v.nullable(schema);
  return v.optional(description ? required(nullable, description) : nullable);
}

/** A map with fixed keys. Each unknown key raises a `values` issue that carries the known ones, and `hint`. */
export function keyed(entries: Record<string, Schema>, hint = ''): Schema {
  const unknownKey = (key: string): Schema =>
    v.pipe(
      v.unknown(),
      v.transform(() => key),
      v.values(Object.keys(entries), hint),
    );
  return mapWith(
    () => v.strictObject(entries),
    (keys) => {
      const unknown = keys.filter((key) => !Object.hasOwn(entries, key)).slice(0, MOST_ISSUES);
      return { ...entries, ...Object.fromEntries(unknown.map((key) => [key, unknownKey(key)])) };
    },
  );
}

/** A map whose keys the user names. `v.record` would pass over a name such as `constructor`. A bad name raises a `raw_check` issue. */
export function named(value: Schema, names?: { readonly pattern: RegExp; readonly rule: string }): Schema {
  const badName = (key: string): Schema =>
    v.pipe(
      v.unknown(),
      v.rawCheck(({ addIssue }) => addIssue({ message: `\`${key}\` is not a valid name\n${names?.rule}` })),
    );
  return mapWith(
    () => v.record(names ? v.pipe(v.string(), v.regex(names.pattern)) : v.string(), value),
    (keys) => Object.fromEntries(keys.map((key) => [key, !names || names.pattern.test(key) ? value : badName(key)])),
  );
}

/** Any scalar: it is read as typed. */
export const text: Schema = v.union([v.string(), v.number(), v.boolean()], expected('text'));

export const filledText: Schema = v.union(
  [v.pipe(v.string(), v.nonEmpty('this is empty')), v.number(), v.boolean()],
  expected('text'),
);

/** A name such as `2024` is read as typed, but `false` is an attempt to switch something off. */
export const filePath: Schema = dependent(
  () => v.union([v.pipe(v.string(), v.nonEmpty()), v.number()]),
  (input) =>
    typeof input === 'boolean'
      ? v.never(`expected a path, found \`${input}\`\nremove it, or put it in quotes if that is the name`)
      : filledText,
);

export const yesOrNo: Schema = dependent(
  () => v.union([v.boolean(), v.pipe(v.string(), v.regex(/^([Yy][Ee][Ss]|[Nn][Oo]|[Oo][Nn]|[Oo][Ff]{2})$/))]),
  () =>
    v.custom(
      (input) => shapeOf(input) === 'scalar' && parseBoolean(String(input)) !== undefined,
      expected('true or false'),
    ),
);

export function numberBetween(least: number, most: number): Schema {
  const message = expected(`a number from ${least} to ${most}`);
  return v.pipe(v.number(message), v.minValue(least, message), v.maxValue(most, message));
}

export function wholeNumber(least: number): Schema {
  const message = expected(`a whole number of ${least} or more`);
  return v.pipe(v.number(message), v.integer(message), v.minValue(least, message));
}

export function matching(pattern: RegExp, what: string): Schema {
  return v.pipe(v.string(expected(what)), v.regex(pattern, expected(what)));
}

export function choice(options: readonly string[]): Schema {
  return v.picklist(options, (issue) => {
    const help = suggest(String(issue.input), options, '');
    return `${expected(`one of ${listOf(options, 20)}`)(issue)}\n${help}`;
  });
}

/** A list, or one item that stands for a list of one. */
export function oneOrMany(item: Schema): Schema {
  return dependent(
    () => v.union([item, v.array(item)]),
    (input) => (Array.isArray(input) ? v.array(item) : item),
  );
}

export const globList: Schema = oneOrMany(matching(/^[^\r\n]*$/, 'a glob on one line'));

export const anything: Schema = v.unknown();

/** A map with some known keys, which may hold others too. */
export function openKeyed(entries: Record<string, Schema>): Schema {
  return mapWith(
    () => v.looseObject(entries),
    () => entries,
  );
}
