import { diffWordsWithSpace } from 'diff';
import { commonPrefixLength } from '../base/common-text.js';
import { withoutSecrets } from '../base/secrets.js';
import { linesOf } from '../base/source-file.js';
import { changesOf } from '../base/text-edit.js';
import type { WordRun } from './result.js';

/** Neighbouring lines that differ. */
export interface Hunk {
  readonly before: string;
  readonly after: string;
  /** Where the first difference is in the new text. */
  readonly offset: number;
  /** For reports, so with stars in place of secrets. */
  readonly words: readonly WordRun[];
}

// Diffing is quadratic in the number of differences. Past these, a stretch is shown as replaced whole.
export const MAX_LINE_EDITS = 1000;
const MAX_WORD_EDITS = 300;

/** A lone space between two changed words joins them, so that a rewritten phrase reads as one change. */
function wordRuns(before: string, after: string): WordRun[] {
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  // The lines differ, so if they look the same then one secret has replaced another.
  const changes =
    (before && after && before !== after && diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS })) ||
    whole;
  const runs: WordRun[] = [];
  let removed = '';
  let added = '';
  const endChange = (following: string): void => {
    const spaces = Number(removed.endsWith(' ') && added.endsWith(' '));
    runs.push(
      { kind: 'removed', text: removed.slice(0, removed.length - spaces) },
      { kind: 'added', text: added.slice(0, added.length - spaces) },
      { kind: 'same', text: ' '.repeat(spaces) + following },
    );
    removed = '';
    added = '';
  };
  changes.forEach((change, index) => {
    const joins = change.value === ' ' && removed && added && index < changes.length - 1;
    if (change.removed || (joins && !change.added)) removed += change.value;
    if (change.added || (joins && !change.removed)) added += change.value;
    if (!change.added && !change.removed && !joins) endChange(change.value);
  });
  endChange('');
  return runs.filter(({ text }) => text);
}

function withoutEnd(lines: string): string {
  return lines === '\n' ? lines : lines.replace(/\n$/, '');
}

export function hunksOf(oldText: string, newText: string): Hunk[] {
  const [oldLines = '', newLines = ''] = [oldText, newText].map((text) => text && `${text}\n`);
  const [oldShown = '', newShown = ''] = [oldLines, newLines].map(withoutSecrets);
  const hunkOf = (before: string, after: string, oldStart: number, newStart: number): Hunk => {
    const shared = before ? commonPrefixLength(before, after) : Math.max(0, after.search(/[^\n]/));
    const removed = withoutEnd(oldShown.slice(oldStart, oldStart + before.length));
    const added = withoutEnd(newShown.slice(newStart, newStart + after.length));
    return { before, after, offset: newStart + shared, words: wordRuns(removed, added) };
  };
  if (!oldLines || !newLines) return [hunkOf(oldLines, newLines, 0, 0)];
  return changesOf(linesOf(oldLines), linesOf(newLines), MAX_LINE_EDITS).map(({ start, end, text, newStart }) =>
    hunkOf(oldLines.slice(start, end), text, start, newStart),
  );
}
