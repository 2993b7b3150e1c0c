import { NUMBER, needs, type Signature } from './signature.js';

function test(holdsIf: string, example: string, more: Partial<Signature> = {}): Signature {
  return { summary: `Whether it ${holdsIf}.`, example: [example, 'True'], result: 'boolean', ...more };
}

const WITH_OTHER = { parameters: [needs('other')] };

/** What may follow `is`, and what `select` and its like may name. */
export const TESTS: Readonly<Record<string, Signature>> = {
  defined: test('is given', '0 is defined'),
  undefined: test('is not given', '[][0] is undefined'),
  none: test('is null', 'none is none'),
  true: test('is true itself', 'true is true'),
  false: test('is false itself', 'false is false'),
  sameas: test('is this `none`, `true` or `false` itself', 'false is sameas false', WITH_OTHER),
  boolean: test('is true or false', 'false is boolean'),
  string: test('is text', '"" is string'),
  number: test('is a number', '1.5 is number'),
  integer: test('is a whole number', '1 is integer'),
  float: test('is a number with decimals', '1.5 is float'),
  mapping: test('is a map or a record', '{} is mapping'),
  iterable: test('is a list, a map or text', '[] is iterable'),
  sequence: test('is a list, a map or text', '"a" is sequence'),
  odd: test('is odd', '3 is odd', { input: NUMBER }),
  even: test('is even', '2 is even', { input: NUMBER }),
  divisibleby: test('divides by a number', '6 is divisibleby 3', { input: NUMBER, parameters: [needs('num', NUMBER)] }),
  eq: test('equals another', '1 is eq 1', WITH_OTHER),
  ne: test('differs from another', '1 is ne 2', WITH_OTHER),
  lt: test('is less', '1 is lt 2', WITH_OTHER),
  le: test('is less or equal', '1 is le 1', WITH_OTHER),
  gt: test('is greater', '2 is gt 1', WITH_OTHER),
  ge: test('is greater or equal', '1 is ge 1', WITH_OTHER),
  in: test('is in a list', '1 is in [1]', { parameters: [needs('seq')] }),
};

export const TEST_ALIASES: Readonly<Record<string, string>> = {
  ...{ equalto: 'eq', '==': 'eq', '!=': 'ne', '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' },
  ...{ lessthan: 'lt', greaterthan: 'gt' },
};
