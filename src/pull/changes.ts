import { diffArrays } from 'diff';
import { linesOf, type Range } from '../base/source-file.js';

/** A range of an old text, and what stands in its place in the new one. */
export interface Change extends Range {
  readonly text: string;
  /** Where `text` starts in the new text. */
  readonly newStart: number;
}

// Diffing is quadratic in the number of differences. Past this, a stretch counts as replaced whole.
const MAX_DIFFERENCES = 4000;

/** Words, runs of spaces, a heading's marks and single other characters. Joined, they are the text. */
export function tokensOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+|[ \t]+|#+|./gsu) ?? [];
}

function changesOf(before: string[], after: string[], from: Pick<Change, 'start' | 'newStart'>): Change[] {
  const parts = diffArrays(before, after, { maxEditLength: MAX_DIFFERENCES });
  if (!parts) return [{ ...from, end: from.start + before.join('').length, text: after.join('') }];
  const changes: Change[] = [];
  let { start, newStart } = from;
  for (const { value, added, removed } of parts) {
    const text = value.join('');
    const end = added ? start : start + text.length;
    if (added || removed) {
      const open = changes.at(-1)?.end === start ? changes.pop() : undefined;
      changes.push({ start, newStart, ...open, end, text: (open?.text ?? '') + (added ? text : '') });
    }
    start = end;
    if (!removed) newStart += text.length;
  }
  return changes;
}

/** Spaces alone do not part two changes, so that a rewritten phrase is one. */
function joinPhrases(changes: readonly Change[], before: string): Change[] {
  const joined: Change[] = [];
  for (const change of changes) {
    const last = joined.at(-1);
    const between = last ? before.slice(last.end, change.start) : '';
    if (last && /^ +$/.test(between))
      joined[joined.length - 1] = { ...last, end: change.end, text: last.text + between + change.text };
    else joined.push(change);
  }
  return joined;
}

/** For each stretch of lines that differs, the words that differ in it. */
export function wordChangesByLines(before: string, after: string): Change[][] {
  return changesOf(linesOf(before), linesOf(after), { start: 0, newStart: 0 }).map(({ start, end, text, newStart }) =>
    changesOf(tokensOf(before.slice(start, end)), tokensOf(text), { start, newStart }),
  );
}

/** What differs between two texts, in whole phrases. */
export function changesBetween(before: string, after: string): Change[] {
  return wordChangesByLines(before, after).flatMap((changes) => joinPhrases(changes, before));
}
