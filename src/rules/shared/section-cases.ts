import {
  all,
  any,
  type Case,
  type ExpandedFragment,
  type FlagSpace,
  not,
  type SectionRule,
  type When,
} from '../../compiler/model.js';
import { compareOccurrences, FRAGMENT_RANK, type Occurrence } from './section-occurrences.js';

export interface Section {
  readonly rule: SectionRule;
  /** In output order. */
  readonly occurrences: readonly Occurrence[];
}

interface Counting {
  readonly occurrence: Occurrence;
  /** When it is in, and nothing of a lower rank is. */
  readonly when: When;
}

function countingOccurrences({ occurrences }: Section): Counting[] {
  const ranks = [...new Set(occurrences.map(({ rank }) => rank))];
  const outranked = new Map(
    ranks.map((rank) => [rank, any(occurrences.filter((other) => other.rank < rank).map(({ when }) => when))]),
  );
  return occurrences
    .map((occurrence) => ({
      occurrence,
      when: all([occurrence.when, not(outranked.get(occurrence.rank) ?? false)]),
    }))
    .filter(({ when }) => when !== false);
}

function* duplications(counting: readonly Counting[], fragments: readonly ExpandedFragment[]): Generator<When> {
  const ownFragments = new Set(
    counting.filter(({ occurrence }) => occurrence.rank === FRAGMENT_RANK).map(({ occurrence }) => occurrence.fragment),
  );
  for (const [index, first] of counting.entries()) {
    for (const second of counting.slice(index + 1)) {
      const [a, b] = [first.occurrence, second.occurrence];
      if (a.rank !== b.rank) continue;
      const between = fragments
        .slice(a.fragmentIndex + 1, b.fragmentIndex)
        .filter((fragment) => !ownFragments.has(fragment));
      yield all([first.when, second.when, a.rank !== FRAGMENT_RANK || any(between.map(({ when }) => when))]);
    }
  }
}

function* inversions(earlier: readonly Counting[], later: readonly Counting[]): Generator<When> {
  for (const first of earlier) {
    for (const second of later) {
      if (compareOccurrences(second.occurrence, first.occurrence) < 0) yield all([first.when, second.when]);
    }
  }
}

/**
 * A combination of flags for each way in which the sections can go wrong. Every fault involves at most three
 * fragments, so each is a small question about their conditions, and the other flags are never enumerated.
 */
export function failingCases(
  sections: readonly Section[],
  fragments: readonly ExpandedFragment[],
  space: FlagSpace,
): Case[] {
  const cases = new Map<string, Case>();
  const addFirst = (faults: Iterable<When>): void => {
    for (const fault of faults) {
      const values = space.satisfy(fault);
      if (!values) continue;
      cases.set(JSON.stringify([...values]), values);
      return;
    }
  };
  const counting = sections.map(countingOccurrences);
  counting.forEach((own, index) => {
    const section = sections[index];
    if (section && !section.rule.isOptional) addFirst([not(any(section.occurrences.map(({ when }) => when)))]);
    addFirst(duplications(own, fragments));
    for (const later of counting.slice(index + 1)) addFirst(inversions(own, later));
  });
  return [...cases.values()];
}
