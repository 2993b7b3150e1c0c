import type { ValueType } from '../../runtime/value-type.js';
import { ITERABLE, MAP, may, NUMBER, needs, SCALAR, type Signature, TEXT } from './signature.js';
import { itemTypeOf, valueTypeOf } from './types.js';

const CASE = may('case_sensitive', false);
const ATTRIBUTE = may('attribute', null, SCALAR);
const TEST = may('test', null, TEXT);

const oneItem = (input: ValueType): ValueType => itemTypeOf(input);
const sameItems = (input: ValueType): ValueType => [itemTypeOf(input)];
export const pairs = (input: ValueType): ValueType => [['string', valueTypeOf(input)]];

const ON_TEXT = { input: SCALAR, result: 'string' } as const;
const SELECTING = { input: ITERABLE, isVariadic: true, result: sameItems, lazy: 'generator' } as const;

/** Each has its code under the same name in runtime/expr/operations.ts and in targets/python/expressions.py. */
export const FILTERS: Readonly<Record<string, Signature>> = {
  abs: { summary: 'A number without its sign.', example: ['-3 | abs', '3'], input: NUMBER, result: 'number' },
  capitalize: { ...ON_TEXT, summary: 'Only the first letter in upper case.', example: ['"aB c" | capitalize', 'Ab c'] },
  default: {
    summary: 'Stands in for a missing value, or with `true` for any that is false or empty.',
    example: ['"" | default("none", true)', 'none'],
    parameters: [may('default_value', ''), may('boolean', false)],
    result: (input) => input,
  },
  dictsort: {
    summary: "A map's pairs, sorted by key or by value.",
    example: ['{"b": 1, "a": 2} | dictsort', "[('a', 2), ('b', 1)]"],
    input: MAP,
    parameters: [CASE, may('by', 'key', TEXT), may('reverse', false)],
    result: pairs,
  },
  escape: { ...ON_TEXT, summary: 'Text with HTML escapes.', example: ['"a<b" | escape', 'a&lt;b'] },
  first: { summary: 'The first item.', example: ['[1, 2] | first', '1'], input: ITERABLE, result: oneItem },
  float: {
    summary: 'Text read as a number.',
    example: ['"2.5" | float', '2.5'],
    input: SCALAR,
    parameters: [may('default', 0)],
    result: 'number',
  },
  format: {
    summary: 'Fills in `%s`, `%d` and `%f`, which take flags, a width and a precision.',
    example: ['"%.2f" | format(0.125)', '0.12'],
    input: TEXT,
    isVariadic: true,
    result: 'string',
  },
  indent: {
    summary: 'Indents each line but the first.',
    example: ['"a" | indent("> ", true)', '> a'],
    input: TEXT,
    parameters: [may('width', 4, SCALAR), may('first', false), may('blank', false)],
    result: 'string',
  },
  int: {
    summary: 'A whole number, from text or by dropping the decimals.',
    example: ['"7.9" | int', '7'],
    input: SCALAR,
    parameters: [may('default', 0)],
    result: 'number',
  },
  items: {
    summary: "A map's pairs.",
    example: ['{"a": 1} | items | list', "[('a', 1)]"],
    input: MAP,
    result: pairs,
    lazy: 'generator',
  },
  join: {
    summary: 'The items as one text.',
    example: ['["a", 1] | join(", ")', 'a, 1'],
    input: ITERABLE,
    parameters: [may('d', '', SCALAR), ATTRIBUTE],
    result: 'string',
  },
  last: { summary: 'The last item.', example: ['[1, 2] | last', '2'], input: ITERABLE, result: oneItem },
  length: {
    summary: 'The number of items, or of code points.',
    example: ['"a😀" | length', '2'],
    input: ITERABLE,
    result: 'number',
  },
  list: { summary: 'The items as a list.', example: ['"ab" | list', "['a', 'b']"], input: ITERABLE, result: sameItems },
  lower: { ...ON_TEXT, summary: 'Lower case.', example: ['"AB" | lower', 'ab'] },
  map: {
    summary: 'Each item through a filter, or one field of each.',
    example: ['[{"n": "a"}] | map(attribute="n") | map("upper") | join', 'A'],
    input: ITERABLE,
    parameters: [may('filter', null, TEXT), ATTRIBUTE],
    isVariadic: true,
    result: (_input, item) => [item],
    lazy: 'generator',
  },
  max: {
    summary: 'The largest item.',
    example: ['[1, 3, 2] | max', '3'],
    input: ITERABLE,
    parameters: [CASE, ATTRIBUTE],
    result: oneItem,
  },
  min: {
    summary: 'The smallest item.',
    example: ['[2, 1, 3] | min', '1'],
    input: ITERABLE,
    parameters: [CASE, ATTRIBUTE],
    result: oneItem,
  },
  reject: {
    ...SELECTING,
    summary: 'The items that fail a test.',
    example: ['[1, 2, 3] | reject("odd") | list', '[2]'],
    parameters: [TEST],
  },
  rejectattr: {
    ...SELECTING,
    summary: 'The items whose field fails a test.',
    example: ['[{"on": 1}, {"on": 0}] | rejectattr("on") | list', "[{'on': 0}]"],
    parameters: [needs('attribute', SCALAR), TEST],
  },
  replace: {
    ...ON_TEXT,
    summary: 'One text in place of another.',
    example: ['"a-b" | replace("-", " ")', 'a b'],
    parameters: [needs('old', SCALAR), needs('new', SCALAR), may('count', null, NUMBER)],
  },
  reverse: {
    summary: 'The items, last first.',
    example: ['[1, 2] | reverse | list', '[2, 1]'],
    input: ITERABLE,
    result: (input) => (typeof input === 'string' ? input : sameItems(input)),
    lazy: 'generator',
  },
  round: {
    summary: 'A number with this many decimals. The other methods are `ceil` and `floor`.',
    example: ['2.567 | round(1)', '2.6'],
    input: NUMBER,
    parameters: [may('precision', 0, NUMBER), may('method', 'common', TEXT)],
    result: 'number',
  },
  safe: {
    summary: 'Lets the value close the element around it.',
    example: ['"</a>" | safe', '</a>'],
    result: 'string',
  },
  select: {
    ...SELECTING,
    summary: 'The items that pass a test.',
    example: ['[1, 2, 3] | select("gt", 1) | list', '[2, 3]'],
    parameters: [TEST],
  },
  selectattr: {
    ...SELECTING,
    summary: 'The items whose field passes a test.',
    example: ['[{"n": 1}, {"n": 2}] | selectattr("n", "eq", 2) | list', "[{'n': 2}]"],
    parameters: [needs('attribute', SCALAR), TEST],
  },
  sort: {
    summary: 'The items in order.',
    example: ['["b", "C", "a"] | sort | join', 'abC'],
    input: ITERABLE,
    parameters: [may('reverse', false), CASE, ATTRIBUTE],
    result: sameItems,
  },
  string: { summary: 'The value as it prints.', example: ['none | string', 'None'], result: 'string' },
  sum: {
    summary: 'The sum of the items.',
    example: ['[1, 2] | sum', '3'],
    input: ['list'],
    parameters: [ATTRIBUTE, may('start', 0, NUMBER)],
    result: 'number',
  },
  title: { ...ON_TEXT, summary: 'Each word with a capital.', example: ['"a bC" | title', 'A Bc'] },
  tojson: {
    summary: 'JSON, with sorted keys and only ASCII.',
    example: ['{"b": "<", "a": none} | tojson', '{"a": null, "b": "\\u003c"}'],
    parameters: [may('indent', null, SCALAR)],
    result: 'string',
  },
  trim: {
    ...ON_TEXT,
    summary: 'Text without the white space at its ends.',
    example: ['" a " | trim', 'a'],
    parameters: [may('chars', null, TEXT)],
  },
  truncate: {
    summary: 'Text cut to a length.',
    example: ['"one two three four" | truncate(12)', 'one two...'],
    input: TEXT,
    parameters: [
      may('length', 255, NUMBER),
      may('killwords', false),
      may('end', '...', TEXT),
      may('leeway', 5, NUMBER),
    ],
    result: 'string',
  },
  unique: {
    summary: 'The items without repeats.',
    example: ['["a", "A", "b"] | unique | join', 'ab'],
    input: ITERABLE,
    parameters: [CASE, ATTRIBUTE],
    result: sameItems,
    lazy: 'generator',
  },
  upper: { ...ON_TEXT, summary: 'Upper case.', example: ['"ab" | upper', 'AB'] },
};

export const FILTER_ALIASES: Readonly<Record<string, string>> = { count: 'length', d: 'default', e: 'escape' };

/** Jinja's other filters, so that none is taken for one of an application's own. */
export const FILTERS_LEFT_OUT: readonly string[] = [
  ...['attr', 'batch', 'center', 'filesizeformat', 'forceescape', 'groupby', 'pprint', 'random', 'slice'],
  ...['striptags', 'urlencode', 'urlize', 'wordcount', 'wordwrap', 'xmlattr'],
];
