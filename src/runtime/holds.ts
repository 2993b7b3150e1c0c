import type { Combination } from './format.js';

/** Stops at the first part that decides, so a test that cannot matter is not asked. */
export function holds<Test extends object>(condition: Combination<Test>, passes: (test: Test) => boolean): boolean {
  if ('not' in condition) return !holds(condition.not, passes);
  if ('all' in condition) return condition.all.every((part) => holds(part, passes));
  if ('any' in condition) return condition.any.some((part) => holds(part, passes));
  return passes(condition);
}
