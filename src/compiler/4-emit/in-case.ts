import type { FlagValue } from '../../runtime/format.js';
import { evaluateWithDefaults } from '../2-link/defaults.js';
import { trimBranches, trimmedLines } from '../3-expand/trim-branches.js';
import type { AgentText, ExpandedFragment } from '../model/agent.js';
import type { PlacedTarget } from '../model/built-agent.js';
import { any, assume, type Case, type When } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';
import { allSegmentsOf, type BranchingText, branchingText, decide, onlyWhen } from '../model/logic.js';
import type { Placeholder } from '../model/manifest.js';
import type { Segment } from '../model/segments.js';
import { type Subject, TARGET } from '../model/subjects.js';
import type { TargetTraits } from '../model/target-traits.js';
import { endingOf } from './fold.js';

type UsedTarget = Pick<PlacedTarget, 'name' | 'options'> & { readonly target: TargetTraits };

/** Whether a runtime has a variable of its own for a placeholder. Its variables are all texts. */
export function hasVariable(placeholder: Placeholder | undefined, { target, options }: UsedTarget): boolean {
  return placeholder !== undefined && !placeholder.list && target.variable?.(placeholder, options) !== undefined;
}

/** What a target decides before any text is written. The rest is left to its runtime. */
export function valuesInTarget(used: UsedTarget, { space, agent }: AgentText): Case {
  const { name, target } = used;
  const values = new Map<Subject, FlagValue>();
  for (const [subject, usual] of target.isRenderedLater ? [] : space.defaults) {
    const isOpen =
      typeof subject !== 'string' &&
      (subject.variesInLoop || subject.placeholders.some((each) => hasVariable(agent.placeholders.get(each), used)));
    if (isOpen && target.runsJinja) continue;
    const known =
      typeof subject === 'string' || isOpen ? undefined : evaluateWithDefaults(subject.expr, agent.placeholders, true);
    values.set(subject, known ? space.caseOf(subject, known.value) : usual);
  }
  return values.set(TARGET, name);
}

/** The items that can be in, given `values`, with the branches that those decide taken. */
export function inCase<Item extends BranchingText & { readonly when: When }>(
  items: readonly Item[],
  values: Case,
  space: FlagSpace,
  trims: boolean,
): Item[] {
  return items.flatMap((item) => {
    const when = assume(item.when, values);
    if (when === false) return [];
    return {
      ...item,
      when,
      ...(item.template && branchingText(decide(item.template.segments, values), space.defaults, trims)),
    };
  });
}

/** Takes the branches that `given` decides. */
function assuming(given: When, segments: readonly Segment[], space: FlagSpace): readonly Segment[] {
  if (given === true) return segments;
  const simplified = segments.map((each) =>
    each.kind === 'tag' ? { ...each, when: space.simplify(each.when, given) } : each,
  );
  return decide(simplified, new Map());
}

/** All fragments as one text, for a runtime that tests values itself but has no sections. */
export function foldBranches(fragments: readonly ExpandedFragment[], { agent, space }: AgentText): Segment[] {
  const separator = (text: string): Segment[] => (text ? [{ kind: 'separator', text }] : []);
  const isInLines = agent.trims && agent.separator.startsWith('\n');
  const trim = isInLines ? trimmedLines : trimBranches;
  let hasText: When = false;
  const joined = fragments.flatMap((fragment) => {
    const { when, listed } = fragment;
    const { at } = listed.entry.path;
    const body = agent.trims ? trim(allSegmentsOf(fragment), space, at) : allSegmentsOf(fragment);
    const lead = onlyWhen(space.simplify(hasText, when), separator(agent.separator.slice(Number(isInLines))), at);
    hasText = space.simplify(any([hasText, when]));
    return onlyWhen(when, [...lead, ...assuming(when, body, space)], at);
  });
  return isInLines ? joined : [...joined, ...onlyWhen(hasText, separator(endingOf(agent)), agent.at)];
}
