import { positionAt, textOf } from '../../base/source-file.js';
import { all, type BuiltAgent, flagsIn, not, TARGET, variesInLoop } from '../../compiler/model.js';

export interface ExplainedBranch {
  readonly file: string;
  readonly line: number;
  /** As it is written. */
  readonly tag: string;
  /** With these flags, and each placeholder given. Absent if it depends on the item of a loop. */
  readonly isOn?: boolean;
  /** Whether a run-time flag or value can change that. */
  readonly isDecidedAtRunTime: boolean;
}

/** Each `if`, `elif` and `else` once, however many times a loop or an include repeats it. */
export function explainBranches({ branches, space }: BuiltAgent): ExplainedBranch[] {
  const explained = new Map<string, ExplainedBranch>();
  for (const { origin, within, test, earlier } of branches) {
    const when = all([within, test, not(earlier)]);
    const names = flagsIn(when);
    const typed = textOf(origin);
    const place = {
      file: origin.source.path,
      line: positionAt(origin.source, origin.start + Math.max(0, typed.search(/\S/))).line,
    };
    const key = `${place.file} ${origin.start}`;
    const isOn = space.holds(when);
    const varies = names.some(variesInLoop) || (explained.has(key) && explained.get(key)?.isOn !== isOn);
    const isDecidedAtRunTime = names.some((name) => name !== TARGET);
    explained.set(key, { ...place, tag: typed.trim(), ...(!varies && { isOn }), isDecidedAtRunTime });
  }
  return [...explained.values()];
}
