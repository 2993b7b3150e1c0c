import type { Report } from '../../../base/diagnostic.js';
import { didYouMean } from '../../../base/suggest.js';
import type { Field } from '../../../base/yaml/field.js';
import { own } from '../../../runtime/own.js';
import type { ValueType } from '../../../runtime/value-type.js';
import { invalid } from './invalid.js';

export const TYPE_NAMES = ['string', 'number', 'boolean', 'any'] as const;

const FORMS =
  'a type is string, number, boolean or any; a list, as in `[string]`; or a record, as in `{ name: string }`';

/** What other languages call the types. */
const SYNONYMS: Readonly<Record<string, string>> = {
  ...{ str: 'string', text: 'string', int: 'number', integer: 'number', float: 'number', bool: 'boolean' },
  ...{ list: '[any]', array: '[any]', object: '{ "*": any }', dict: '{ "*": any }', map: '{ "*": any }' },
};

/** A faulty part counts as `any`, so that one slip gives one error. */
export function readType(field: Field, report: Report): ValueType {
  const refuse = (message: string, remedy: { readonly help: string }, at = field.at): 'any' => {
    report(invalid(at, message, remedy));
    return 'any';
  };
  if (field.node.kind === 'list') {
    const [item, second] = field.items;
    if (item && !second) return [readType(item, report)];
    return [refuse('the type of a list holds one type, which is that of its items', { help: FORMS })];
  }
  if (field.isMap) {
    const names = field.entries.map(({ key }) => key.replace(/\?$/, ''));
    const twice = field.entries.find((_entry, index) => names.indexOf(names[index] ?? '') < index);
    if (twice) refuse('this field is declared twice', { help: 'keep one of them' }, twice.keyAt);
    return Object.fromEntries(field.entries.map((entry) => [entry.key, readType(entry, report)]));
  }
  const known = TYPE_NAMES.find((name) => name === field.text);
  if (known) return known;
  if (!field.text) return refuse(`\`${field.key}\` has no type`, { help: FORMS }, field.keyAt);
  const synonym = own(SYNONYMS, field.text.toLowerCase());
  let remedy = synonym ? { help: `write \`${synonym}\`` } : didYouMean(field.located, TYPE_NAMES, FORMS);
  if (field.text.endsWith('?')) remedy = { help: 'put the `?` after the name of the field, or write `optional: true`' };
  return refuse(`there is no type \`${field.text}\``, remedy);
}
