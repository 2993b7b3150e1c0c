import { linesOf } from '../base/source-file.js';
import { type Change, changesOf } from '../base/text-edit.js';

// Past this, a stretch counts as replaced whole.
const MAX_DIFFERENCES = 4000;

/** Words, runs of spaces, a heading's marks and single other characters. Joined, they are the text. */
export function tokensOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+|[ \t]+|#+|./gsu) ?? [];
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
  return changesOf(linesOf(before), linesOf(after), MAX_DIFFERENCES).map(({ start, end, text, newStart }) =>
    changesOf(tokensOf(before.slice(start, end)), tokensOf(text), MAX_DIFFERENCES, { start, newStart }),
  );
}

/** What differs between two texts, in whole phrases. */
export function changesBetween(before: string, after: string): Change[] {
  return wordChangesByLines(before, after).flatMap((changes) => joinPhrases(changes, before));
}
