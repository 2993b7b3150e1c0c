import { pairs } from './filters.js';
import { ITERABLE, MAP, may, NUMBER, needs, type Signature, TEXT } from './signature.js';
import { valueTypeOf } from './types.js';

const ON_TEXT = { input: TEXT, result: 'string' } as const;
const STRIPPING = { ...ON_TEXT, parameters: [may('chars', null, TEXT)] };

/** The methods of Python's maps and strings that a template can call. */
export const METHODS: Readonly<Record<string, Signature>> = {
  get: {
    summary: 'The value under a key, or `default` if there is none.',
    example: ['{"a": 1}.get("b", 2)', '2'],
    input: MAP,
    parameters: [needs('key'), may('default', null)],
    result: valueTypeOf,
  },
  items: {
    summary: 'The pairs of key and value.',
    example: ['{"a": 1}.items() | list', "[('a', 1)]"],
    input: MAP,
    result: pairs,
    lazy: 'view',
  },
  keys: {
    summary: 'The keys.',
    example: ['{"a": 1}.keys() | list', "['a']"],
    input: MAP,
    result: ['string'],
    lazy: 'view',
  },
  values: {
    summary: 'The values.',
    example: ['{"a": 1}.values() | list', '[1]'],
    input: MAP,
    result: (input) => [valueTypeOf(input)],
    lazy: 'view',
  },
  capitalize: { ...ON_TEXT, summary: 'Only the first letter in upper case.', example: ['"aB".capitalize()', 'Ab'] },
  endswith: {
    summary: 'Whether the text ends so.',
    example: ['"a.md".endswith(".md")', 'True'],
    input: TEXT,
    parameters: [needs('suffix', ITERABLE)],
    result: 'boolean',
  },
  join: {
    ...ON_TEXT,
    summary: 'The items, with this text between them.',
    example: ['"-".join(["a", "b"])', 'a-b'],
    parameters: [needs('items', ITERABLE)],
  },
  lower: { ...ON_TEXT, summary: 'Lower case.', example: ['"A".lower()', 'a'] },
  lstrip: { ...STRIPPING, summary: 'Without the white space at its start.', example: ['" a".lstrip()', 'a'] },
  replace: {
    ...ON_TEXT,
    summary: 'One text in place of another.',
    example: ['"a-b".replace("-", "+")', 'a+b'],
    parameters: [needs('old', TEXT), needs('new', TEXT), may('count', -1, NUMBER)],
  },
  rstrip: { ...STRIPPING, summary: 'Without the white space at its end.', example: ['"a.".rstrip(".")', 'a'] },
  split: {
    summary: 'The words, or the parts between separators.',
    example: ['"a b".split()', "['a', 'b']"],
    input: TEXT,
    parameters: [may('sep', null, TEXT), may('maxsplit', -1, NUMBER)],
    result: ['string'],
  },
  splitlines: {
    summary: 'The lines.',
    example: ['"a\\nb".splitlines()', "['a', 'b']"],
    input: TEXT,
    result: ['string'],
  },
  startswith: {
    summary: 'Whether the text starts so.',
    example: ['"ab".startswith("b")', 'False'],
    input: TEXT,
    parameters: [needs('prefix', ITERABLE)],
    result: 'boolean',
  },
  strip: { ...STRIPPING, summary: 'Without the white space at its ends.', example: ['" a ".strip()', 'a'] },
  title: { ...ON_TEXT, summary: 'Each run of letters with a capital.', example: ['"a_bC".title()', 'A_Bc'] },
  upper: { ...ON_TEXT, summary: 'Upper case.', example: ['"a".upper()', 'A'] },
};

/** Python's other methods of strings, lists and maps, so that none is taken for one of an application's own. */
export const METHODS_LEFT_OUT: RegExp =
  /^(?:is(?:al\w+|ascii|decimal|digit|lower|numeric|space|title|upper)|casefold|copy|encode|expandtabs|format|rsplit|swapcase)$/;
export const CHANGING_METHODS: RegExp =
  /^(?:append|clear|extend|insert|pop|popitem|remove|reverse|setdefault|sort|update)$/;

export const RANGE: Signature = {
  summary: 'The whole numbers up to one, or from one up to another.',
  example: ['range(1, 4) | list', '[1, 2, 3]'],
  input: NUMBER,
  parameters: [may('stop', null, NUMBER), may('step', 1, NUMBER)],
  result: ['number'],
  lazy: 'view',
};
