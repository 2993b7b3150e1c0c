import type { FlagCondition as Condition, FlagValue } from './format.js';

export function holds(condition: Condition, valueOfFlag: (flag: string) => FlagValue | undefined): boolean {
  if ('flag' in condition) return condition.in.some((value) => value === valueOfFlag(condition.flag));
  if ('not' in condition) return !holds(condition.not, valueOfFlag);
  if ('all' in condition) return condition.all.every((part) => holds(part, valueOfFlag));
  return condition.any.some((part) => holds(part, valueOfFlag));
}
