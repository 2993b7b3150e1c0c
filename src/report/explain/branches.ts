import { positionAt, textOf } from '../../base/source-file.js';
import {
  all,
  type BuiltAgent,
  blocksIn,
  describeCondition,
  flagsIn,
  joinSegments,
  not,
  type Segment,
  variesInLoop,
  type When,
} from '../../compiler/index.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';

/** A branch or a loop that is decided at run time, or by the target. */
export interface ExplainedBranch {
  readonly file: string;
  readonly line: number;
  /** As it is written. For an include's own `when` or a loop over `tools`, it is the condition. */
  readonly tag: string;
  /** With these flags, and each placeholder given. Absent if it depends on the items of a list. */
  readonly isOn?: boolean;
  /** Of all the text inside it. For a loop, that is one item without its values. */
  readonly tokens: number;
}

export function explainBranches(
  { fragments, tools, reminders, templates, space }: BuiltAgent,
  count: CountTokens,
): ExplainedBranch[] {
  const explained: ExplainedBranch[] = [];
  const visit = (segments: readonly Segment[], outer: When): void => {
    for (const block of blocksIn(segments)) {
      const untaken: When[] = [];
      for (const { tag, body } of 'branches' in block ? block.branches : []) {
        const when = all([outer, ...untaken, tag.when]);
        untaken.push(not(tag.when));
        const text = joinSegments(body.filter(({ kind }) => kind !== 'tag'));
        const { source, start } = tag.origin;
        const typed = textOf(tag.origin);
        const isInner = !tag.text && body.some(({ kind }) => kind === 'tag') && typed.startsWith('{file:');
        // The compiler adds branches of its own for blank lines, and around an include whose branches are listed.
        if (text.trim() && !isInner && typeof when !== 'boolean') {
          explained.push({
            file: source.path,
            line: positionAt(source, start + Math.max(0, typed.search(/\S/))).line,
            tag: tag.text.trim() || `when ${describeCondition(typeof tag.when === 'boolean' ? when : tag.when)}`,
            ...(!flagsIn(when).some(variesInLoop) && { isOn: space.holds(when) }),
            tokens: count(text),
          });
        }
        visit(body, when);
      }
    }
  };
  for (const { template, when } of [...fragments, ...tools, ...reminders, ...templates])
    visit(template?.segments ?? [], when);
  return explained;
}
