import { own } from '../../runtime/own.js';
import { FILTER_ALIASES, FILTERS } from './filters.js';
import { METHODS, RANGE } from './methods.js';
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

/** Nothing for an operator. */
export function callableOf(op: string): Callable | undefined {
  const group = CALLABLES.find(({ prefix }) => (prefix ? op.startsWith(prefix) : op === 'range'));
  if (!group) return undefined;
  const { noun, prefix, table, aliases } = group;
  const typed = op.slice(prefix.length);
  const name = own<string>(aliases, typed) ?? typed;
  return { noun, op: prefix + name, name, signature: own<Signature>(table, name), names: Object.keys(table) };
}
