import type { Problem, Report } from '../../base/diagnostic.js';
import { longestRisingRun } from '../../base/order.js';
import { nearest } from '../../base/suggest.js';
import type { ExpandedFragment } from '../3-expand/fragments.js';
import { type Case, describeCase, flagsIn } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';
import type { AgentSpec } from '../model/manifest.js';
import { sectionKey } from '../model/section-name.js';
import { failingCases, type Section } from './section-cases.js';
import {
  compareOccurrences,
  FRAGMENT_RANK,
  fragmentOccurrence,
  innerOccurrences,
  type Occurrence,
} from './section-occurrences.js';

interface Fault extends Problem {
  readonly section: Section;
  /** The fragments whose conditions decide it. */
  readonly involves: readonly ExpandedFragment[];
}

interface Present {
  readonly section: Section;
  readonly ruleIndex: number;
  readonly first: Occurrence;
}

function placeOf({ fragment, rank }: Occurrence): string {
  return rank === FRAGMENT_RANK ? fragment.listed.ref.name : `the one in ${fragment.listed.ref.name}`;
}

function missing(section: Section, unlisted: readonly Occurrence[]): Fault {
  const { name, at } = section.rule;
  const meant = section.occurrences.length
    ? undefined
    : nearest(
        sectionKey(name),
        unlisted.map(({ key }) => key),
      );
  const fix = section.occurrences.length ? 'give it text for that case' : `add a fragment or a heading named ${name}`;
  return {
    code: 'section-missing',
    at,
    message: `the section \`${name}\` is missing`,
    help: meant ? `did you mean \`${meant}\`?` : `${fix}, or write \`${name}?\` to make it optional`,
    related: section.occurrences
      .slice(0, 3)
      .map((occurrence) => ({ at: occurrence.at, message: `${placeOf(occurrence)} is left out then` })),
    section,
    involves: section.occurrences.map(({ fragment }) => fragment),
  };
}

function duplicate(section: Section, counting: readonly Occurrence[], active: readonly ExpandedFragment[]): Fault[] {
  const [first] = counting;
  const start = first?.rank === FRAGMENT_RANK ? active.indexOf(first.fragment) : undefined;
  const index = counting.findIndex(
    ({ fragment }, nth) => nth > 0 && (start === undefined || active[start + nth] !== fragment),
  );
  const again = counting[index];
  if (!first || !again) return [];
  const between = start === undefined ? undefined : active[start + index];
  return [
    {
      code: 'section-duplicate',
      at: again.at,
      message: `the section \`${section.rule.name}\` starts a second time${between ? `, in ${placeOf(again)}` : ''}`,
      related: [{ at: first.at, message: `it first starts here${between ? `, in ${placeOf(first)}` : ''}` }],
      help: between
        ? `move ${between.listed.ref.name} from between them, or rename one`
        : 'merge the two, or rename one',
      section,
      involves: [first.fragment, again.fragment, between ?? first.fragment],
    },
  ];
}

/** Blames as few sections as it can: those outside the longest run that is in order. */
function outOfOrder(present: readonly Present[]): Fault[] {
  const found = present.toSorted((a, b) => compareOccurrences(a.first, b.first));
  const inOrder = longestRisingRun(found.map(({ ruleIndex }) => ruleIndex));
  const settled = (test: (other: Present, position: number) => boolean): Present[] =>
    found.filter((other, position) => inOrder.has(position) && test(other, position));
  return found.flatMap(({ section, ruleIndex, first }, index): Fault[] => {
    if (inOrder.has(index)) return [];
    const [shouldFollow] = settled((other, position) => position < index && other.ruleIndex > ruleIndex);
    const other = shouldFollow ?? settled((other, position) => position > index && other.ruleIndex < ruleIndex).at(-1);
    if (!other) return [];
    const side = shouldFollow ? 'before' : 'after';
    return [
      {
        code: 'section-order',
        at: first.at,
        message: `the section \`${section.rule.name}\` must come ${side} \`${other.section.rule.name}\``,
        related: [
          { at: other.first.at, message: `\`${other.section.rule.name}\` is here` },
          { at: section.rule.at, message: 'the order is set here' },
        ],
        help: `move ${placeOf(first)} ${side} ${placeOf(other.first)}, or change \`sections\``,
        section,
        involves: [first.fragment, other.first.fragment],
      },
    ];
  });
}

function faultsIn(
  sections: readonly Section[],
  active: readonly ExpandedFragment[],
  unlisted: readonly Occurrence[],
): Fault[] {
  const isActive = new Set(active);
  const present: Present[] = [];
  const faults = sections.flatMap((section, ruleIndex) => {
    const occurrences = section.occurrences.filter(({ fragment }) => isActive.has(fragment));
    const lowestRank = occurrences.reduce((lowest, { rank }) => Math.min(lowest, rank), Number.POSITIVE_INFINITY);
    const counting = occurrences.filter(({ rank }) => rank === lowestRank);
    if (!counting[0]) return section.rule.isOptional ? [] : [missing(section, unlisted)];
    present.push({ section, ruleIndex, first: counting[0] });
    return duplicate(section, counting, active);
  });
  return [...faults, ...outOfOrder(present)];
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

function reportUnexpected(fragments: readonly ExpandedFragment[], sections: readonly Section[], report: Report): void {
  const holdsSection = new Set(sections.flatMap(({ occurrences }) => occurrences.map(({ fragment }) => fragment)));
  for (const { listed } of fragments.filter((fragment) => !holdsSection.has(fragment))) {
    report({
      code: 'section-unexpected',
      at: listed.entry.path.at,
      message: `${listed.ref.name} holds none of the listed sections`,
      help: `add \`${listed.section}\` to \`sections\`, or give the fragment a listed \`section\` in its frontmatter`,
    });
  }
}

/** Checks `sections` for every combination of run-time flags and targets. */
export function checkSections(
  agent: AgentSpec,
  fragments: readonly ExpandedFragment[],
  space: FlagSpace,
  isComplete: boolean,
  report: Report,
): void {
  if (!agent.sections.length && !agent.hasStrictSections) return;
  const byKey = new Map(
    agent.sections.map((rule) => [sectionKey(rule.name), { rule, occurrences: [] as Occurrence[] }]),
  );
  const unlisted: Occurrence[] = [];
  for (const occurrence of findOccurrences([...byKey.keys()], fragments, agent.hasStrictSections)) {
    (byKey.get(occurrence.key)?.occurrences ?? unlisted).push(occurrence);
  }
  const sections = [...byKey.values()];
  if (agent.hasStrictSections) reportUnexpected(fragments, sections, report);

  const isFixed = fragments.every(({ when }) => when === true);
  const reported = new Set<string>();
  for (const values of [space.defaults, ...(isFixed ? [] : failingCases(sections, fragments, space))]) {
    const active = fragments.filter(({ when }) => space.holds(when, values));
    for (const { section, involves, ...problem } of faultsIn(sections, active, unlisted)) {
      const key = `${problem.code} ${section.rule.name}`;
      if (reported.has(key) || (problem.code === 'section-missing' && !isComplete)) continue;
      reported.add(key);
      const deciding = new Set(involves.flatMap(({ when }) => flagsIn(when)));
      const named: Case = new Map([...new Map([...space.defaults, ...values])].filter(([flag]) => deciding.has(flag)));
      report({ ...problem, message: problem.message + describeCase(named) });
    }
  }
}
