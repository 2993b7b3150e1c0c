// A condition tests flags. A value that is known only at run time is tested as if it were one, so that one search
// covers both.
import type { Expr } from '../../runtime/expr/expr.js';
import type { FlagValue } from '../../runtime/format.js';

/** The target is tested like a flag. For system_prompt.md its value is `NO_TARGET`. */
export const TARGET = 'target';
export const NO_TARGET = '';

/** Stands for a value that is not given. */
export const ABSENT = '\0absent';
/** Stands for null. */
export const NONE = '\0none';
/** For a placeholder without a `type`: every text that is not empty and that no test names, and a list with items. */
export const OTHER = '\0other';

/**
 * An expression that tests ask about. Its cases are each text that it is compared with, `ABSENT` and `NONE` if those are
 * asked for, and `true` and `false` for all else. A `FlagSpace` has one object for each expression.
 */
export interface ValueSubject {
  readonly expr: Expr;
  /** As a tag would write it. */
  readonly label: string;
  /** Those that it reads. */
  readonly placeholders: readonly string[];
  /** Whether it can differ from one item of a run-time loop to the next. */
  readonly variesInLoop: boolean;
}

/** A string is the name of a flag. */
export type Subject = string | ValueSubject;

/** The first placeholder that a subject reads, if it reads one. */
export function placeholderTestedAs(subject: Subject): string | undefined {
  return typeof subject === 'string' ? undefined : subject.placeholders[0];
}

export function variesInLoop(subject: Subject): boolean {
  return typeof subject !== 'string' && subject.variesInLoop;
}

export function labelOf(subject: Subject): string {
  return typeof subject === 'string' ? subject : subject.label;
}

/** As in "has_git=false" or "SKILLS is empty". */
export function describeValue(subject: Subject, value: FlagValue): string {
  if (subject === TARGET && value === NO_TARGET) return 'building system_prompt.md';
  if (typeof subject === 'string') return `${subject}=${value}`;
  const label = subject.label.includes(' ') ? `\`${subject.label}\`` : subject.label;
  if (typeof value === 'boolean') return `${label} is ${value}`;
  if (value === ABSENT) return `${label} is not given`;
  if (value === NONE) return `${label} is none`;
  if (value === OTHER) return `${label} is given`;
  return value === '' ? `${label} is empty` : `${label}="${value}"`;
}
