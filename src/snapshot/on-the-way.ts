import { diffArrays } from 'diff';
import { linesOf } from '../base/source-file.js';
import { changesOf } from '../base/text-edit.js';

/** Diffing is quadratic in the number of differences. Past this, nothing is claimed. */
const MOST_CHANGES = 2000;

function distance(before: string[], after: string[]): number {
  const parts = diffArrays(before, after, { maxEditLength: MOST_CHANGES });
  return parts?.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0) ?? Number.NaN;
}

/** Each stretch of lines that differs, with its place in `before`. */
function changedStretches(before: string, after: string): string[] {
  const changes = changesOf(linesOf(`${before}\n`), linesOf(`${after}\n`), MOST_CHANGES);
  return changes.map(({ start, end, text }) => `${start} ${end} ${text}`);
}

/** Whether `via` changes some words of `from`, and `to` has every one of those changes. */
export function isOnTheWay(from: string, via: string, to: string): boolean {
  if (from === via) return false;
  const [start = [], middle = [], end = []] = [from, via, to].map((text) => text.match(/\S+/g) ?? []);
  const firstLeg = distance(start, middle);
  if (!firstLeg) return false;
  if (firstLeg + distance(middle, end) === distance(start, end)) return true;
  // Among lines that are much alike, the fewest changed words may be others than those that someone changed.
  const [ofVia, ofTo] = [changedStretches(from, via), new Set(changedStretches(from, to))];
  return ofVia.length > 0 && ofVia.every((stretch) => ofTo.has(stretch));
}

/** Whether `text` differs in fewer lines from `one` than from `other`. */
export function isNearer(text: string, one: string, other: string): boolean {
  const lines = text.split('\n');
  return distance(one.split('\n'), lines) < distance(other.split('\n'), lines);
}
