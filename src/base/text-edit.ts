import { diffArrays, diffLines } from 'diff';
import type { Range, SourceFile, Span } from './source-file.js';

/** Replaces a span of a source. An empty span inserts, and empty text deletes. */
export interface TextEdit {
  readonly at: Span;
  readonly text: string;
}

/** Whether two edits of one file replace some of the same text, or one inserts inside what the other replaces. */
export function editsOverlap({ at: a }: TextEdit, { at: b }: TextEdit): boolean {
  return a.start < b.end && b.start < a.end;
}

/** The edits that turn a source into `text`. They replace whole lines, and only those that differ. */
export function editsToReach(source: SourceFile, text: string): TextEdit[] {
  let offset = 0;
  return diffLines(source.text, text).flatMap(({ value, added, removed }) => {
    const start = offset;
    if (!added) offset += value.length;
    return added || removed ? [{ at: { source, start, end: offset }, text: added ? value : '' }] : [];
  });
}

/** A range of an old text, and what stands in its place in the new one. */
export interface Change extends Range {
  readonly text: string;
  /** Where `text` starts in the new text. */
  readonly newStart: number;
}

/** The runs of pieces that differ. Diffing is quadratic in the differences, so past `most` all counts as replaced. */
export function changesOf(before: string[], after: string[], most: number, from = { start: 0, newStart: 0 }): Change[] {
  const parts = diffArrays(before, after, { maxEditLength: most });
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
