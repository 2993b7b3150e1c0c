// A condition tests flags. A value that is known only at run time is tested as if it were one, under a name that no
// flag can have, so that one search covers both.
import type { FlagValue } from '../../runtime/format.js';

/** The target is tested like a flag. For system_prompt.md its value is `NO_TARGET`. */
export const TARGET = 'target';
export const NO_TARGET = '';

/** Stands for a value that is not given. */
export const ABSENT = '\0absent';
/** Stands for every value that is not empty and that no test names, and for a list with items. */
export const OTHER = '\0other';

/** Compares a value that the build knows with texts or `ABSENT`. A test for truth asks for both `ABSENT` and `''`. */
export function isAmong(values: readonly string[], text: string, isFalse: boolean): boolean {
  return values.includes(text) || (isFalse && values.includes(ABSENT) && values.includes(''));
}

type Subject =
  | { readonly flag: string }
  | { readonly placeholder: string }
  | { readonly list: string; readonly has: string }
  | { readonly item: string; readonly field?: string }
  | { readonly loop: string; readonly is: 'first' | 'last' };

export function nameOfSubject(subject: Subject): string {
  return 'flag' in subject ? subject.flag : JSON.stringify(subject);
}

/** An item that hides `hidden` outer items of its name gets a name of its own, so that their tests stay apart. */
export function uniqueItemName(name: string, hidden: number): string {
  return hidden ? `${name}#${hidden + 1}` : name;
}

export function writtenItemName(unique: string): string {
  return unique.replace(/#\d+$/, '');
}

export function subjectOf(name: string): Subject {
  return name.startsWith('{') ? JSON.parse(name) : { flag: name };
}

/** The placeholder that is tested under this name, if one is. */
export function placeholderTestedAs(name: string): string | undefined {
  const subject = subjectOf(name);
  if ('list' in subject) return subject.list;
  return 'placeholder' in subject ? subject.placeholder : undefined;
}

/** Whether it can differ from one item of a run-time loop to the next. */
export function variesInLoop(name: string): boolean {
  const subject = subjectOf(name);
  return 'item' in subject || 'loop' in subject;
}

/** The name as a tag has it. */
export function labelOf(name: string): string {
  const subject = subjectOf(name);
  if ('flag' in subject) return name;
  if ('list' in subject) return `"${subject.has}" in ${subject.list}`;
  if ('loop' in subject) return `loop.${subject.is}`;
  if ('item' in subject) return [writtenItemName(subject.item), subject.field].filter(Boolean).join('.');
  return subject.placeholder;
}

/** As in "has_git=false" or "SKILLS is empty". */
export function describeValue(name: string, value: FlagValue): string {
  const subject = subjectOf(name);
  if (name === TARGET && value === NO_TARGET) return 'building system_prompt.md';
  if ('flag' in subject) return `${name}=${value}`;
  if ('list' in subject) return `${subject.list} ${value ? 'holds' : 'lacks'} "${subject.has}"`;
  if ('loop' in subject) return `${writtenItemName(subject.loop)} is ${value ? '' : 'not '}the ${subject.is} item`;
  const label = labelOf(name);
  if (value === ABSENT) return `${label} is not given`;
  if (value === OTHER) return `${label} is given`;
  return value === '' ? `${label} is empty` : `${label}="${value}"`;
}
