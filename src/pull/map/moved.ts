import { lineEndAt, lineStartAt, textOf } from '../../base/source-file.js';
import type { TextEdit } from '../../base/text-edit.js';
import { type MappedText, type Segment, SourceMap } from '../../compiler/model.js';

type Filled = Extract<Segment, { kind: 'var' | 'placeholder' }>;

function isFilled(segment: Segment): segment is Filled {
  return segment.kind === 'var' || segment.kind === 'placeholder';
}

/**
 * A var or a placeholder that was moved stays one: a line that is removed in one place and added in another is typed
 * there as its source had it. `live` gains the spellings that must therefore not be escaped.
 */
export function withMovedNames(edits: readonly TextEdit[], old: MappedText, live: Set<string>): TextEdit[] {
  const isRemoved = (segment: Segment): boolean =>
    isFilled(segment) &&
    edits.some(
      ({ at }) =>
        at.source.path === segment.origin.source.path &&
        at.start <= segment.origin.start &&
        at.end >= segment.origin.end,
    );
  const map = new SourceMap(old.segments);
  const lines = new Map<string, Segment[]>();
  let offset = 0;
  for (const segment of old.segments) {
    if (isRemoved(segment)) {
      const [start, end] = [lineStartAt(old.text, offset), lineEndAt(old.text, offset)];
      lines.set(old.text.slice(start, end), map.slice(start, end));
      if (segment.kind === 'placeholder') live.add(segment.text);
    }
    offset += segment.text.length;
  }
  const asTyped = (line: string): string => {
    const pieces = lines.get(line) ?? [];
    for (const { origin } of pieces.filter(isFilled)) live.add(textOf(origin));
    return pieces.map((piece) => (isFilled(piece) ? textOf(piece.origin) : piece.text)).join('') || line;
  };
  return edits.map(({ at, text }) => ({ at, text: text.split('\n').map(asTyped).join('\n') }));
}
