import { outlineOf } from '../../base/markdown/outline.js';
import { joinSegments, type Segment, SourceMap } from '../model/segments.js';

const DEEPEST_HEADING = 6;

/** Makes headings `offset` levels deeper. An underlined heading gets `#` marks, since underlines stop at level 2. */
export function shiftHeadings(segments: readonly Segment[], offset: number): readonly Segment[] {
  const text = joinSegments(segments);
  const index = new SourceMap(segments);
  const shifted: Segment[][] = [];
  let copied = 0;
  const replace = (start: number, end: number, replacement: string): void => {
    const origin = index.originOf({ start, end: Math.max(end, start + 1) });
    shifted.push(
      index.slice(copied, start),
      origin && replacement ? [{ kind: 'generated', text: replacement, origin }] : [],
    );
    copied = end;
  };
  for (const { start, end, depth, content, isUnderlined } of outlineOf(text).headings) {
    // A value goes in verbatim, even if it looks like a heading.
    if (index.slice(isUnderlined ? content.end : start, end).at(isUnderlined ? -1 : 0)?.kind === 'var') continue;
    const marks = '#'.repeat(Math.min(DEEPEST_HEADING, Math.max(1, depth + offset)));
    if (!isUnderlined) {
      replace(start, start + depth, marks);
      continue;
    }
    replace(start, start, `${marks} `);
    for (const lineBreak of text.slice(start, content.end).matchAll(/\n[ \t>]*/g)) {
      replace(start + lineBreak.index, start + lineBreak.index + lineBreak[0].length, ' ');
    }
    replace(content.end, end, '');
  }
  return [...shifted.flat(), ...index.slice(copied, text.length)];
}
