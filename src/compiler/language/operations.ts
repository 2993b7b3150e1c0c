import { nearest } from '../../base/suggest.js';
import { own } from '../../runtime/own.js';
import { FILTER_ALIASES, FILTERS } from './filters.js';
import { CHANGING_METHODS, METHODS, METHODS_LEFT_OUT, RANGE } from './methods.js';
import type { Signature } from './signature.js';
import { TEST_ALIASES, TESTS } from './tests.js';

/** What is called by name. Its `op` is the prefix and the name. */
export const CALLABLES = [
  { noun: 'filter', prefix: '|', table: FILTERS, aliases: FILTER_ALIASES },
  { noun: 'method', prefix: '.', table: METHODS, aliases: {} },
  { noun: 'test', prefix: 'is ', table: TESTS, aliases: TEST_ALIASES },
  { noun: 'function', prefix: '', table: { range: RANGE }, aliases: {} },
] as const;

export interface Callable {
  readonly noun: (typeof CALLABLES)[number]['noun'];
  /** With an alias resolved. */
  readonly op: string;
  readonly name: string;
  /** Absent if there is none of that name. */
  readonly signature: Signature | undefined;
  /** All the names of its kind. */
  readonly names: readonly string[];
}

/** Whether a method that promptc does not have is neither Python's nor a slip, and so must be the application's. */
export function isOwnMethod(name: string): boolean {
  return !METHODS_LEFT_OUT.test(name) && !CHANGING_METHODS.test(name) && !nearest(name, Object.keys(METHODS));
}

/** Nothing for an operator. */
export function callableOf(op: string): Callable | undefined {
  const group = CALLABLES.find(({ prefix }) => (prefix ? op.startsWith(prefix) : op === 'range'));
  if (!group) return undefined;
  const { noun, prefix, table, aliases } = group;
  const typed = op.slice(prefix.length);
  const name = own<string>(aliases, typed) ?? typed;
  return { noun, op: prefix + name, name, signature: own<Signature>(table, name), names: Object.keys(table) };
}
