import { apply, type Expr } from '../../runtime/expr/expr.js';
import type { FlagValue } from '../../runtime/format.js';
import { ABSENT, describeValue, labelOf, NONE, type Subject } from './subjects.js';

export interface FlagTest {
  readonly flag: Subject;
  readonly in: readonly FlagValue[];
  /** For a test on a value: how the runtime asks it. */
  readonly expr?: Expr;
}

export type Condition =
  | FlagTest
  | { readonly not: Condition }
  | { readonly all: readonly Condition[] }
  | { readonly any: readonly Condition[] };

/** A condition with all that the build knows filled in: a constant, or a test on what is still open. */
export type When = boolean | Condition;

/** Values of flags, and of what is tested like one. */
export type Case = ReadonlyMap<Subject, FlagValue>;

export function conjunctsOf(condition: Condition): readonly Condition[] {
  return 'all' in condition ? condition.all : [condition];
}

export function isSettled(when: When): when is boolean {
  return typeof when === 'boolean';
}

export function all(parts: readonly When[]): When {
  if (parts.includes(false)) return false;
  if (parts.every(isSettled)) return true;
  const open = parts.flatMap((part) => (isSettled(part) ? [] : conjunctsOf(part)));
  return open.length > 1 ? { all: open } : (open[0] ?? true);
}

export function any(parts: readonly When[]): When {
  if (parts.includes(true)) return true;
  const open = parts.flatMap((part) => (typeof part === 'boolean' ? [] : 'any' in part ? part.any : [part]));
  return open.length > 1 ? { any: open } : (open[0] ?? false);
}

/** Pushes the negation down to the flags, so that `all` and `any` stay visible to the search. */
export function not(when: When): When {
  if (typeof when === 'boolean') return !when;
  if ('all' in when) return any(when.all.map(not));
  if ('any' in when) return all(when.any.map(not));
  return 'not' in when ? when.not : { not: when };
}

export function assume(when: When, values: Case): When {
  if (typeof when === 'boolean') return when;
  if ('all' in when) return all(when.all.map((part) => assume(part, values)));
  if ('any' in when) return any(when.any.map((part) => assume(part, values)));
  if ('not' in when) return not(assume(when.not, values));
  const value = values.get(when.flag);
  return value === undefined ? when : when.in.includes(value);
}

/** Each flag as often as it is tested. */
export function flagsIn(when: When): Subject[] {
  if (typeof when === 'boolean') return [];
  if ('flag' in when) return [when.flag];
  return 'not' in when ? flagsIn(when.not) : ('all' in when ? when.all : when.any).flatMap(flagsIn);
}

/** An expression that is true when the condition holds, though its value may be any that counts as true. */
export function exprOf(when: When): Expr {
  if (typeof when === 'boolean') return { value: when };
  if ('flag' in when) return when.expr ?? { flag: labelOf(when.flag), in: when.in };
  if (!('not' in when))
    return 'all' in when ? apply('and', ...when.all.map(exprOf)) : apply('or', ...when.any.map(exprOf));
  const inner = exprOf(when.not);
  return ('op' in inner && inner.op === 'not' && inner.args[0]) || apply('not', inner);
}

/** As in "… when has_git is false and the target is cursor", or nothing for the empty case. */
export function describeCase(values: Case): string {
  const settings = [...values].map(([flag, value]) => describeValue(flag, value));
  return settings.length ? ` when ${settings.join(', ')}` : '';
}

/** One thing that must hold for a piece of text to be in the prompt. */
export interface Clause {
  readonly when: When;
  /** How `explain` puts it. */
  readonly reason: string;
}

export function whenOf(clauses: readonly Clause[]): When {
  return !clauses.length || all(clauses.map(({ when }) => when));
}

function describeTest({ flag, in: values }: FlagTest, isNegated: boolean): string {
  const name = labelOf(flag);
  const [first] = values;
  if (values.length === 1 && typeof first === 'boolean') return first === isNegated ? `not ${name}` : name;
  const isFalse = (value: FlagValue): boolean => value === '' || value === false || value === ABSENT || value === NONE;
  if (values.includes('') && values.every(isFalse) && name !== flag) return isNegated ? name : `not ${name}`;
  const words = values.map((value) =>
    value === '' ? '""' : value === ABSENT ? 'absent' : value === NONE ? 'none' : value,
  );
  return `${name} is ${isNegated ? 'not ' : ''}${words.length === 1 ? words[0] : `one of [${words.join(', ')}]`}`;
}

/** As in "has_git and (model is gpt-5 or not SKILLS)". */
export function describeCondition(condition: Condition, isNested = false): string {
  if ('flag' in condition) return describeTest(condition, false);
  if ('not' in condition)
    return 'flag' in condition.not
      ? describeTest(condition.not, true)
      : `not ${describeCondition(condition.not, true)}`;
  const [parts, word] = 'all' in condition ? [condition.all, ' and '] : [condition.any, ' or '];
  const text = parts.map((part) => describeCondition(part, true)).join(word);
  return isNested ? `(${text})` : text;
}
