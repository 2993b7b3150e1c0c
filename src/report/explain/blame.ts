import { indexAtOffset, lineEndAt, positionAt, type Span } from '../../base/source-file.js';
import type { ExpandedFragment, Prompt } from '../../compiler/index.js';
import { type Segment, SourceMap } from '../../compiler/index.js';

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

function includeChain(file: string, fragment: ExpandedFragment | undefined): Place[] {
  const chain: Place[] = [];
  // The length test ends it if files include each other, which is an error reported elsewhere.
  for (
    let at = fragment?.includes.get(file);
    at && chain.length < (fragment?.includes.size ?? 0);
    at = fragment?.includes.get(at.source.path)
  )
    chain.push(placeOf(at));
  return chain;
}

/** Where line `line` of a prompt came from, or nothing if it has no such line. */
export function blame({ text, segments, placed }: Prompt, line: number): Blame | undefined {
  let start = 0;
  for (let passed = 1; passed < line && start < text.length; passed++) start = lineEndAt(text, start) + 1;
  if (line < 1 || start >= text.length) return undefined;
  const end = lineEndAt(text, start);
  let offset = start;
  // An empty line is only its newline.
  const origins = new SourceMap(segments).slice(start, Math.max(end, start + 1)).map((segment): Origin => {
    const fragment = placed[indexAtOffset(placed, offset, (each) => each.start)]?.fragment;
    offset += segment.text.length;
    return {
      kind: segment.kind,
      text: segment.text.replace('\n', ''),
      ...(segment.origin && placeOf(segment.origin)),
      ...('name' in segment && { name: segment.name }),
      ...(segment.kind === 'var' && { definedAt: placeOf(segment.definedAt) }),
      includedAt: segment.origin ? includeChain(segment.origin.source.path, fragment) : [],
    };
  });
  return { line, text: text.slice(start, end), origins };
}
