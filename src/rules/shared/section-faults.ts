import type { Query } from '../../base/memo.js';
import { longestRisingRun } from '../../base/order.js';
import {
  type BuiltAgent,
  type Case,
  describeCase,
  type ExpandedFragment,
  flagsIn,
  type When,
} from '../../compiler/model.js';
import { sectionKey } from '../../compiler/syntax.js';
import { failingCases, type Section } from './section-cases.js';
import {
  compareOccurrences,
  FRAGMENT_RANK,
  fragmentOccurrence,
  innerOccurrences,
  type Occurrence,
} from './section-occurrences.js';

interface Fault {
  readonly section: Section;
  /** What decides it, by its conditions. */
  readonly involves: readonly { readonly when: When }[];
}

interface Present {
  readonly section: Section;
  readonly ruleIndex: number;
  readonly first: Occurrence;
}

interface Repeated extends Fault {
  readonly first: Occurrence;
  readonly again: Occurrence;
  /** What separates two fragments of one section. */
  readonly between: ExpandedFragment | undefined;
}

interface Misplaced extends Fault, Present {
  /** Where it should be, as seen from `other`. */
  readonly side: 'before' | 'after';
  readonly other: Present;
}

/** With the words for the case in which it occurs, as in " when has_git=false". */
type InCase<Kind> = Kind & { readonly inCase: string };

interface SectionFaults {
  readonly sections: readonly Section[];
  /** The headings and fragments that `sections` does not name. */
  readonly unlisted: readonly Occurrence[];
  readonly missing: InCase<Fault>[];
  readonly repeated: InCase<Repeated>[];
  readonly misplaced: InCase<Misplaced>[];
}

export function placeOf({ fragment, rank }: Occurrence): string {
  return rank === FRAGMENT_RANK ? fragment.listed.ref.name : `the one in ${fragment.listed.ref.name}`;
}

function repetition(
  section: Section,
  counting: readonly Occurrence[],
  active: readonly ExpandedFragment[],
): Repeated | undefined {
  const [first] = counting;
  const start = first?.rank === FRAGMENT_RANK ? active.indexOf(first.fragment) : undefined;
  const index = counting.findIndex(
    ({ fragment }, nth) => nth > 0 && (start === undefined || active[start + nth] !== fragment),
  );
  const again = counting[index];
  if (!first || !again) return undefined;
  const between = start === undefined ? undefined : active[start + index];
  return { section, first, again, between, involves: [first, again, between ?? first] };
}

/** Blames as few sections as it can: those outside the longest run that is in order. */
function outOfOrder(present: readonly Present[]): Misplaced[] {
  const found = present.toSorted((a, b) => compareOccurrences(a.first, b.first));
  const inOrder = longestRisingRun(found.map(({ ruleIndex }) => ruleIndex));
  const ordered = (test: (other: Present, position: number) => boolean): Present[] =>
    found.filter((other, position) => inOrder.has(position) && test(other, position));
  return found.flatMap((own, index): Misplaced[] => {
    if (inOrder.has(index)) return [];
    const [shouldFollow] = ordered((other, position) => position < index && other.ruleIndex > own.ruleIndex);
    const other =
      shouldFollow ?? ordered((other, position) => position > index && other.ruleIndex < own.ruleIndex).at(-1);
    const side = shouldFollow ? 'before' : 'after';
    return other ? [{ ...own, side, other, involves: [own.first, other.first] }] : [];
  });
}

function addFaultsOfCase(faults: SectionFaults, { fragments, space }: BuiltAgent, values: Case): void {
  const add = <Kind extends Fault>(known: InCase<Kind>[], fault: Kind | undefined): void => {
    if (!fault || known.some(({ section }) => section === fault.section)) return;
    const deciding = new Set(fault.involves.flatMap(({ when }) => flagsIn(when)));
    const named = [...new Map([...space.defaults, ...values])].filter(([flag]) => deciding.has(flag));
    known.push({ ...fault, inCase: describeCase(new Map(named)) });
  };
  const active = fragments.filter(({ when }) => space.holds(when, values));
  const present = faults.sections.flatMap((section, ruleIndex): Present[] => {
    const occurrences = section.occurrences.filter(({ when }) => space.holds(when, values));
    const lowestRank = occurrences.reduce((lowest, { rank }) => Math.min(lowest, rank), Number.POSITIVE_INFINITY);
    const counting = occurrences.filter(({ rank }) => rank === lowestRank);
    if (!counting[0] && !section.rule.isOptional) add(faults.missing, { section, involves: section.occurrences });
    add(faults.repeated, repetition(section, counting, active));
    return counting[0] ? [{ section, ruleIndex, first: counting[0] }] : [];
  });
  for (const fault of outOfOrder(present)) add(faults.misplaced, fault);
}

function findOccurrences(
  keys: readonly string[],
  fragments: readonly ExpandedFragment[],
  isStrict: boolean,
): Occurrence[] {
  const whole = fragments.map(fragmentOccurrence);
  const alwaysThere = new Set(whole.filter(({ fragment }) => fragment.when === true).map(({ key }) => key));
  if (!isStrict && keys.every((key) => alwaysThere.has(key))) return whole;
  return [...whole, ...fragments.flatMap(innerOccurrences)].sort(compareOccurrences);
}

/** Compares an agent with its `sections`, for every combination of run-time flags and targets. Four rules share it. */
export const SECTION_FAULTS: Query<BuiltAgent, SectionFaults> = {
  compute(built) {
    const { agent, fragments, space } = built;
    const byKey = new Map(
      agent.sections.map((rule) => [sectionKey(rule.name), { rule, occurrences: [] as Occurrence[] }]),
    );
    const sections = [...byKey.values()];
    const unlisted: Occurrence[] = [];
    const faults = { sections, unlisted, missing: [], repeated: [], misplaced: [] };
    if (!sections.length) return faults;
    for (const occurrence of findOccurrences([...byKey.keys()], fragments, agent.hasStrictSections))
      (byKey.get(occurrence.key)?.occurrences ?? unlisted).push(occurrence);
    const isFixed = fragments.every(({ when, template }) => when === true && !template);
    for (const values of [space.defaults, ...(isFixed ? [] : failingCases(sections, fragments, space))])
      addFaultsOfCase(faults, built, values);
    return faults;
  },
};
