import { filePositionOf } from '../base/source-file.js';
import type { Segment } from '../compiler/model.js';
import type { Run } from './api.js';

/** Before and after each line break, and where a sentence starts. A list's number ends no sentence. */
const RUN_BOUNDARY = /(?=\n)|(?<=\n)|(?<=\D[.!?] )(?=[^\p{Ll}\s])|(?<=[。！？])/u;

function runOf(segment: Segment, text: string, offset: number): Run {
  const { kind, origin, includedAt = [] } = segment;
  if (!origin?.source.path || !text.trim()) return { kind, text };
  const isCopied = kind === 'text';
  const source = {
    ...filePositionOf(origin, isCopied ? offset : 0),
    includedAt: includedAt.map((site) => filePositionOf(site)),
    ...(segment.kind === 'var' && { definedAt: filePositionOf(segment.definedAt) }),
  };
  return { kind, text, source, ...('name' in segment && { name: segment.name }) };
}

/** Cuts segments into sentences, each with the place where it was written. */
export function runsOf(segments: readonly Segment[]): Run[] {
  return segments.flatMap((segment) => {
    let end = 0;
    return segment.text.split(RUN_BOUNDARY).flatMap((text) => {
      end += text.length;
      return text ? runOf(segment, text, end - text.length) : [];
    });
  });
}
