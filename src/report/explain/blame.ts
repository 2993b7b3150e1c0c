import { withoutSecrets } from '../../base/secrets.js';
import { type FilePosition, filePositionOf, lineEndAt, offsetAfterLines } from '../../base/source-file.js';
import type { Prompt } from '../../compiler/model.js';
import { type Segment, SourceMap } from '../../compiler/model.js';

/** A run of an output line. A separator has no place. */
export interface Origin extends Partial<FilePosition> {
  readonly kind: Segment['kind'];
  readonly text: string;
  readonly name?: string;
  /** Where a var gets its value. */
  readonly definedAt?: FilePosition;
  /** The includes that brought it in, innermost first. */
  readonly includedAt: readonly FilePosition[];
}

export interface Blame {
  readonly line: number;
  readonly text: string;
  readonly origins: readonly Origin[];
}

/** Where line `line` of a prompt came from, or nothing if it has no such line. */
export function blame({ text, segments }: Prompt, line: number): Blame | undefined {
  const start = offsetAfterLines(text, line - 1);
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
      ...(segment.origin && filePositionOf(segment.origin)),
      ...('name' in segment && { name: segment.name }),
      ...(segment.kind === 'var' && { definedAt: filePositionOf(segment.definedAt) }),
      includedAt: segment.includedAt?.map((site) => filePositionOf(site)) ?? [],
    };
  });
  return { line, text: shown.slice(start, end), origins };
}
