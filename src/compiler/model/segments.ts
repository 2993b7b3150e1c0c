import { indexAtOffset, type Range, type Span } from '../../base/source-file.js';
import type { Placeholder } from './manifest.js';

/** A run of output and where it came from. Output, blame, diffs and escaping all derive from these. */
export type Segment = {
  readonly text: string;
  /** The includes that brought it in, innermost first. */
  readonly includedAt?: readonly Span[] | undefined;
} /** A slice of its origin, byte for byte. */ & (
  | { readonly kind: 'text' | 'jinja'; readonly origin: Span }
  /** Written on its origin's behalf: a title, a heading's new marks, decoded XML. */
  | { readonly kind: 'generated'; readonly origin: Span }
  | { readonly kind: 'var'; readonly origin: Span; readonly name: string; readonly definedAt: Span }
  | { readonly kind: 'placeholder'; readonly origin: Span; readonly name: string; readonly placeholder: Placeholder }
  | { readonly kind: 'separator'; readonly origin?: undefined }
);

export function joinSegments(segments: readonly Segment[]): string {
  return segments.map(({ text }) => text).join('');
}

function cut(segment: Segment, start: number, end: number): Segment {
  if (start <= 0 && end >= segment.text.length) return segment;
  const from = Math.max(0, start);
  const text = segment.text.slice(from, end);
  if (segment.kind !== 'text' && segment.kind !== 'jinja') return { ...segment, text };
  const { source, start: originStart } = segment.origin;
  return { ...segment, text, origin: { source, start: originStart + from, end: originStart + from + text.length } };
}

/** Segments that can be looked up by offset in their joined text. */
export class SourceMap {
  readonly #segments: readonly Segment[];
  readonly #starts: number[] = [];

  constructor(segments: readonly Segment[]) {
    this.#segments = segments;
    let start = 0;
    for (const { text } of segments) {
      this.#starts.push(start);
      start += text.length;
    }
  }

  slice(start: number, end: number): Segment[] {
    const sliced: Segment[] = [];
    for (let index = indexAtOffset(this.#starts, start, (offset) => offset); start < end; index++) {
      const segment = this.#segments[index];
      const offset = this.#starts[index] ?? end;
      if (!segment || offset >= end) break;
      if (segment.text) sliced.push(cut(segment, start - offset, end - offset));
    }
    return sliced;
  }

  /** The source of a range of the text, as far as it lies in one segment. */
  originOf({ start, end }: Range): Span | undefined {
    return this.slice(start, end).find(({ origin }) => origin)?.origin;
  }
}

/** What is left of `text` without its leading and trailing blank lines. */
export function withoutBlankLines(text: string): Range {
  const first = text.search(/[^ \t\n]/);
  if (first === -1) return { start: 0, end: 0 };
  let last = text.length - 1;
  while (' \t\n'.includes(text.charAt(last))) last--;
  const end = text.indexOf('\n', last);
  return { start: text.lastIndexOf('\n', first) + 1, end: end === -1 ? text.length : end };
}

export function trimBlankLines(segments: readonly Segment[]): Segment[] {
  const { start, end } = withoutBlankLines(joinSegments(segments));
  return new SourceMap(segments).slice(start, end);
}
