import type { Prompt } from '../compiler/fold/fold.js';
import type { Part } from '../compiler/fold/parts.js';
import { type Segment, SegmentIndex } from '../compiler/fold/segments.js';
import { indexAtOffset, lineEndAt, positionAt, type Span } from '../source/source-file.js';

export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** A run of an output line. A separator has no place. */
export interface Origin extends Partial<Place> {
  readonly kind: Segment['kind'];
  readonly text: string;
  readonly name?: string;
  /** Where a var gets its value. */
  readonly definedAt?: Place;
  /** The includes that brought it in, innermost first. */
  readonly includedAt: readonly Place[];
}

export interface Blame {
  readonly line: number;
  readonly text: string;
  readonly origins: readonly Origin[];
}

function placeOf({ source, start }: Span): Place {
  return { file: source.path, ...positionAt(source, start) };
}

function includeChain(file: string, part: Part | undefined): Place[] {
  const chain: Place[] = [];
  // The length test ends it if files include each other, which is an error reported elsewhere.
  for (
    let at = part?.includes.get(file);
    at && chain.length < (part?.includes.size ?? 0);
    at = part?.includes.get(at.source.path)
  )
    chain.push(placeOf(at));
  return chain;
}

/** Where line `line` of a prompt came from, or nothing if it has no such line. */
export function blame({ text, segments, pieces }: Prompt, line: number): Blame | undefined {
  let start = 0;
  for (let passed = 1; passed < line && start < text.length; passed++) start = lineEndAt(text, start) + 1;
  if (line < 1 || start >= text.length) return undefined;
  const end = lineEndAt(text, start);
  let offset = start;
  // An empty line is only its newline.
  const origins = new SegmentIndex(segments).slice(start, Math.max(end, start + 1)).map((segment): Origin => {
    const part = pieces[indexAtOffset(pieces, offset, (piece) => piece.start)]?.part;
    offset += segment.text.length;
    return {
      kind: segment.kind,
      text: segment.text.replace('\n', ''),
      ...(segment.origin && placeOf(segment.origin)),
      ...('name' in segment && { name: segment.name }),
      ...(segment.kind === 'var' && { definedAt: placeOf(segment.definedAt) }),
      includedAt: segment.origin ? includeChain(segment.origin.source.path, part) : [],
    };
  });
  return { line, text: text.slice(start, end), origins };
}
