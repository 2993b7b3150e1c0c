import { diffArrays } from 'diff';

/** Diffing is quadratic in the number of differences. Past this, nothing is claimed. */
const MOST_CHANGED_WORDS = 2000;

function changedWords(before: string[], after: string[]): number {
  const parts = diffArrays(before, after, { maxEditLength: MOST_CHANGED_WORDS });
  return parts?.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0) ?? Number.NaN;
}

/** Whether `via` changes some words of `from`, and `to` has every one of those changes. */
export function isOnTheWay(from: string, via: string, to: string): boolean {
  if (from === via) return false;
  const [start = [], middle = [], end = []] = [from, via, to].map((text) => text.match(/\S+/g) ?? []);
  const firstLeg = changedWords(start, middle);
  return firstLeg > 0 && firstLeg + changedWords(middle, end) === changedWords(start, end);
}
