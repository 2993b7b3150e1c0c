import { outlineOf } from '../../base/markdown/outline.js';
import { hasTags } from '../model/logic.js';
import { joinSegments, type Segment, SourceMap } from '../model/segments.js';

const DEEPEST_HEADING = 6;

/** An underlined heading gets `#` marks, since underlines stop at level 2. */
function shiftPlain(segments: readonly Segment[], offset: number): readonly Segment[] {
  const text = joinSegments(segments);
  const index = new SourceMap(segments);
  let length = 0;
  const tags = segments
    .flatMap((segment) => {
      length += segment.text.length;
      return segment.kind === 'tag' ? [{ segment, offset: length }] : [];
    })
    .reverse();
  const copy = (from: number, to: number): Segment[] => {
    const kept: Segment[] = [];
    let start = from;
    for (let tag = tags.at(-1); tag && tag.offset <= to; tag = tags.at(-1)) {
      kept.push(...index.slice(start, tag.offset), tag.segment);
      start = Math.max(start, tag.offset);
      tags.pop();
    }
    return kept.concat(index.slice(start, to));
  };
  const shifted: Segment[][] = [];
  let copied = 0;
  const replace = (start: number, end: number, replacement: string): void => {
    const origin = index.originOf({ start, end: Math.max(end, start + 1) });
    shifted.push(copy(copied, start), origin && replacement ? [{ kind: 'generated', text: replacement, origin }] : []);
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
  return [...shifted.flat(), ...copy(copied, text.length)];
}

/** Makes headings `offset` levels deeper, in every branch. */
export function shiftHeadings(segments: readonly Segment[], offset: number): readonly Segment[] {
  if (!hasTags(segments)) return shiftPlain(segments, offset);
  // Markdown must not see the tags, so they are empty while headings are found.
  const written = new Map<Segment, Segment>();
  const hidden = segments.map((segment) => {
    if (segment.kind !== 'tag') return segment;
    const empty = { ...segment, text: '' };
    written.set(empty, segment);
    return empty;
  });
  return shiftPlain(hidden, offset).map((segment) => written.get(segment) ?? segment);
}
