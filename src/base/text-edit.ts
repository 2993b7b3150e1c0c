import { diffLines } from 'diff';
import type { SourceFile, Span } from './source-file.js';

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
