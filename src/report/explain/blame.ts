import { withoutSecrets } from '../../base/secrets.js';
import { lineEndAt, positionAt, type Span } from '../../base/source-file.js';
import type { Prompt } from '../../compiler/index.js';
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

/** Where line `line` of a prompt came from, or nothing if it has no such line. */
export function blame({ text, segments }: Prompt, line: number): Blame | undefined {
  let start = 0;
  for (let passed = 1; passed < line && start < text.length; passed++) start = lineEndAt(text, start) + 1;
  if (line < 1 || start >= text.length) return undefined;
  const end = lineEndAt(text, start);
  const shown = withoutSecrets(text);
  let segmentEnd = start;
  // An empty line is only its newline.
  const origins = new SourceMap(segments).slice(start, Math.max(end, start + 1)).map((segment): Origin => {
    segmentEnd += segment.text.length;
    return {
      kind: segment.kind,
      text: shown.slice(segmentEnd - segment.text.length, segmentEnd).replace('\n', ''),
      ...(segment.origin && placeOf(segment.origin)),
      ...('name' in segment && { name: segment.name }),
      ...(segment.kind === 'var' && { definedAt: placeOf(segment.definedAt) }),
      includedAt: segment.includedAt?.map(placeOf) ?? [],
    };
  });
  return { line, text: shown.slice(start, end), origins };
}
