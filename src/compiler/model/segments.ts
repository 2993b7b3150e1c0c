import { indexAtOffset, type Range, type Span } from '../../base/source-file.js';
import type { Expr } from '../../runtime/expr/expr.js';
import type { When } from './conditions.js';
import type { Placeholder } from './manifest.js';

export interface RuntimeLoop {
  /** The name of the item, or of each of its parts. No loop around it has the same. */
  readonly names: readonly string[];
  readonly over: Expr;
  /** The placeholder that it goes over. Its `maxTokens` bounds the loop. */
  readonly list: Placeholder | undefined;
}

/** A run of output and where it came from. Output, blame, diffs and escaping all derive from these. */
export type Segment = {
  readonly text: string;
  /** The includes that brought it in, innermost first. */
  readonly includedAt?: readonly Span[] | undefined;
} /** A slice of its origin, byte for byte. */ & (
  | { readonly kind: 'text'; readonly origin: Span }
  /** Written on its origin's behalf: a title, a heading's new marks, decoded XML. */
  | { readonly kind: 'generated'; readonly origin: Span; readonly endsTitle?: boolean }
  | { readonly kind: 'var'; readonly origin: Span; readonly name: string; readonly definedAt: Span }
  | {
      readonly kind: 'placeholder';
      readonly origin: Span;
      readonly name: string;
      readonly placeholder: Placeholder;
      readonly isSafe?: boolean;
    }
  /** Run-time logic, as it was written. `else` stands for `elif` too, and `when` is the tag's own test. */
  | {
      readonly kind: 'tag';
      readonly origin: Span;
      readonly role: 'if' | 'else' | 'for' | 'end';
      readonly when: When;
      readonly loop?: RuntimeLoop;
    }
  /** Any other value that is printed at run time. */
  | {
      readonly kind: 'expression';
      readonly origin: Span;
      readonly expr: Expr;
      /** The placeholder that its text comes from, perhaps by way of a loop. */
      readonly of: Placeholder | undefined;
      /** Whether it may close the element around it. */
      readonly isSafe: boolean;
      /** Its text is cut to this. */
      readonly maxTokens: number | undefined;
      /** What a budget keeps for it, and the values that it prints which have no bound. */
      readonly reserved: number;
      readonly unbounded: readonly Placeholder[];
    }
  | { readonly kind: 'separator'; readonly origin?: undefined }
  /** A runtime's setting. Its origin is the value in the manifest or, for a default, what the default follows from. */
  | {
      readonly kind: 'setting';
      readonly origin: Span;
      /** From the top of the file's settings, as in `['agent', 'model']`. */
      readonly key: readonly string[];
      readonly isDefault: boolean;
    }
  /** How a file's format spells `replaced`. It has the origin and the includes of the first of them. */
  | { readonly kind: 'escape'; readonly origin: Span; readonly replaced: readonly Segment[] }
);

export type TagSegment = Extract<Segment, { kind: 'tag' }>;

export type PlaceholderSegment = Extract<Segment, { kind: 'placeholder' }>;

/** A text that knows where each of its bytes came from. */
export interface MappedText {
  readonly text: string;
  /** Their texts, joined, are `text`. */
  readonly segments: readonly Segment[];
}

export function mappedText(segments: readonly Segment[]): MappedText {
  return { segments, text: joinSegments(segments) };
}

export function placeholdersIn(segments: readonly Segment[]): PlaceholderSegment[] {
  return segments.filter((segment) => segment.kind === 'placeholder');
}

export function generated(text: string, origin: Span): Segment {
  return { kind: 'generated', text, origin };
}

export function joinSegments(segments: readonly Segment[]): string {
  return segments.map(({ text }) => text).join('');
}

function cut(segment: Segment, start: number, end: number): Segment {
  if (start <= 0 && end >= segment.text.length) return segment;
  const from = Math.max(0, start);
  const text = segment.text.slice(from, end);
  if (segment.kind !== 'text') return { ...segment, text };
  const { source, start: originStart } = segment.origin;
  const origin = { source, start: originStart + from, end: originStart + from + text.length };
  // Spelt out, since a JSON string is cut at every line and a spread costs several times as much.
  return { kind: segment.kind, text, origin, includedAt: segment.includedAt };
}

/** An empty span touches what it stands in or beside. */
function touches(a: Span, b: Span): boolean {
  const shared = Math.min(a.end, b.end) - Math.max(a.start, b.start);
  const isPoint = a.start === a.end || b.start === b.end;
  return (shared > 0 || (shared === 0 && isPoint)) && a.source.path === b.source.path;
}

/** The part of a segment's text that comes from `span`. */
function partFrom(segment: Segment, span: Span): Range | undefined {
  const whole = { start: 0, end: segment.text.length };
  if (segment.includedAt?.some((site) => touches(site, span))) return whole;
  if (segment.kind === 'escape' && segment.replaced.some((each) => partFrom(each, span))) return whole;
  if (segment.kind === 'var' && touches(segment.definedAt, span)) return whole;
  if (!segment.origin || !touches(segment.origin, span)) return undefined;
  if (segment.kind !== 'text') return whole;
  const { start } = segment.origin;
  return { start: Math.max(0, span.start - start), end: Math.min(whole.end, span.end - start) };
}

/** Segments that can be looked up by offset in their joined text, and by their sources. */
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

  /** The index of the segment that holds an offset. */
  indexAt(offset: number): number {
    return indexAtOffset(this.#starts, offset, (start) => start);
  }

  slice(start: number, end: number): Segment[] {
    const sliced: Segment[] = [];
    for (let index = this.indexAt(start); start < end; index++) {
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

  /** Where a span of a source went, in order. An include leads to what it brought in, and a var's value to its uses. */
  rangesOf(span: Span): Range[] {
    const ranges: { start: number; end: number }[] = [];
    for (const [index, segment] of this.#segments.entries()) {
      const part = segment.text ? partFrom(segment, span) : undefined;
      if (!part) continue;
      const offset = this.#starts[index] ?? 0;
      const last = ranges.at(-1);
      if (last?.end === offset + part.start) last.end = offset + part.end;
      else ranges.push({ start: offset + part.start, end: offset + part.end });
    }
    return ranges;
  }
}

/**
 * Turns each match of a global pattern, which may not be empty, into an escape.
 * It searches the joined text, since a value and its neighbour can form a match together.
 * `at` is the origin for a match in a separator, which has none.
 */
export function escapeMatches(
  segments: readonly Segment[],
  pattern: RegExp,
  spell: (match: string) => string,
  at: Span,
): Segment[] {
  const text = joinSegments(segments);
  const escaped: Segment[] = [];
  // A JSON string has a match on every line, so the segments are walked once and never searched.
  let [next, offset, done] = [0, 0, 0];
  const takeUpTo = (end: number, taken: Segment[]): Segment[] => {
    for (let segment = segments[next]; segment && done < end; segment = segments[next]) {
      const segmentEnd = offset + segment.text.length;
      if (segment.text) taken.push(cut(segment, done - offset, end - offset));
      done = Math.min(end, segmentEnd);
      if (done < segmentEnd) break;
      next++;
      offset = segmentEnd;
    }
    return taken;
  };
  for (const { 0: match, index } of text.matchAll(pattern)) {
    takeUpTo(index, escaped);
    const replaced = takeUpTo(index + match.length, []);
    const first = replaced.find(({ origin }) => origin);
    escaped.push({
      kind: 'escape',
      text: spell(match),
      origin: first?.origin ?? at,
      includedAt: first?.includedAt,
      replaced,
    });
  }
  return takeUpTo(text.length, escaped);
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

/** The text without its leading and trailing blank lines. */
export function trimmedText(segments: readonly Segment[]): MappedText {
  const text = joinSegments(segments);
  const { start, end } = withoutBlankLines(text);
  return { segments: new SourceMap(segments).slice(start, end), text: text.slice(start, end) };
}
