import { isUtf8 } from 'node:buffer';
import { decode, normalizeLineEnds } from './decode.js';
import { Refusal } from './diagnostic.js';
import { editsOverlap, type TextEdit } from './text-edit.js';

/** Insertions at one offset keep the order in which they were given. */
function inFileOrder(edits: readonly TextEdit[]): TextEdit[] {
  const sorted = edits.toSorted((a, b) => a.at.start - b.at.start || a.at.end - b.at.end);
  sorted.forEach((edit, index) => {
    const previous = sorted[index - 1];
    if (!previous || !editsOverlap(previous, edit)) return;
    throw new Refusal({
      code: 'output-conflict',
      at: edit.at,
      message: 'two edits change the same text',
      related: [{ at: previous.at, message: 'the other edit is here' }],
      help: 'make one of them by hand, then run the command again',
    });
  });
  return sorted;
}

function assertFits({ at }: TextEdit, text: string): void {
  const { source, start, end } = at;
  if (source.text !== text) {
    const message = `${source.path} was changed while promptc was running`;
    throw new Refusal({ code: 'output-modified', at: source.path, message, help: 'run the command again' });
  }
  const splitsCharacter = (offset: number): boolean => (text.codePointAt(offset - 1) ?? 0) > 0xffff;
  if (start < 0 || end < start || end > text.length || splitsCharacter(start) || splitsCharacter(end))
    throw new RangeError(`${start} to ${end} is not a range of characters in ${source.path}`);
}

/** The line end of the line that holds `offset`. A last line that has none takes the one before it. */
function lineEndNear(text: string, offset: number): string {
  const lineEnd = /\r\n?|\n/g;
  lineEnd.lastIndex = offset;
  return lineEnd.exec(text)?.[0] ?? text.match(lineEnd)?.at(-1) ?? '\n';
}

/** A lone CR followed by an LF would be read as one line end, so that LF becomes CRLF. */
function joinKeepingLines(parts: readonly string[]): string {
  return parts
    .filter(Boolean)
    .map((part, index, all) => (part.startsWith('\n') && all[index - 1]?.endsWith('\r') ? `\r${part}` : part))
    .join('');
}

/**
 * Applies edits to the bytes of the file that their source was decoded from. Offsets count in the source's text,
 * which has no BOM and only LF. The result is UTF-8. The text outside the edits stays as it was saved, and new text
 * takes the line end of the line where it starts. It refuses edits that overlap, or that were made for other content.
 */
export function applyTextEdits(bytes: Uint8Array, edits: readonly TextEdit[]): Buffer {
  if (!edits.length) return Buffer.from(bytes);
  const saved = isUtf8(bytes) ? Buffer.from(bytes).toString() : decode(bytes);
  const bomLength = saved.startsWith('\ufeff') ? 1 : 0;
  const text = normalizeLineEnds(saved.slice(bomLength));
  for (const edit of edits) assertFits(edit, text);

  let textOffset = 0;
  let savedOffset = bomLength;
  const advanceTo = (offset: number): number => {
    for (; textOffset < offset; textOffset++) savedOffset += saved.startsWith('\r\n', savedOffset) ? 2 : 1;
    return savedOffset;
  };
  const parts: string[] = [];
  let keptFrom = 0;
  for (const { at, text: inserted } of inFileOrder(edits)) {
    const start = advanceTo(at.start);
    parts.push(saved.slice(keptFrom, start), normalizeLineEnds(inserted).replaceAll('\n', lineEndNear(saved, start)));
    keptFrom = advanceTo(at.end);
  }
  return Buffer.from(joinKeepingLines([...parts, saved.slice(keptFrom)]));
}
