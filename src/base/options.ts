// The library is called from JavaScript too, so its options are checked. Each schema's message ends "must be …".
import * as v from 'valibot';
import { Refusal } from './diagnostic.js';

export class InvalidOption extends Refusal {
  readonly code = 'usage-invalid';
}

const PATH = v.pipe(v.string('a path'), v.excludes('\0', 'a path'));

export const OPTIONAL = {
  boolean: v.optional(v.boolean('true or false')),
  text: v.optional(v.string('a string')),
  texts: v.optional(v.array(v.string('a string'), 'a list')),
  path: v.optional(PATH),
  paths: v.optional(v.array(PATH, 'a list')),
};

/** valibot takes any object for a record, and would find no keys in a URL, a list or a Map. */
export const PLAIN_OBJECT = v.custom<Record<string, unknown>>(
  (value) => Object.prototype.toString.call(value) === '[object Object]',
  'an object',
);

type Parsed<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

/** The options that `entries` names. Other keys are ignored. */
export function parseOptions<Entries extends v.ObjectEntries>(given: unknown, entries: Entries): Parsed<Entries> {
  const schema: v.GenericSchema = v.pipe(PLAIN_OBJECT, v.object<v.ObjectEntries>(entries));
  const { output, issues } = v.safeParse(schema, given);
  if (!issues) return output as Parsed<Entries>;
  const [issue] = issues;
  const name = v.getDotPath(issue);
  const message = `${name ? `the option \`${name}\`` : 'the options'} must be ${issue.message}, not ${issue.received}`;
  throw new InvalidOption({ code: 'usage-invalid', message });
}
