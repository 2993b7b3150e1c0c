import { Refusal } from '../../base/diagnostic.js';
import { MAX_OUTPUT_BYTES, MAX_SEGMENTS } from '../../base/limits.js';
import type { Range, Span } from '../../base/source-file.js';
import { formatNumber } from '../../base/wording.js';
import type { Fragment } from '../model/fragment.js';
import type { Segment } from '../model/segments.js';

const MOST_WORK = 4 * MAX_SEGMENTS;

export function tooLarge(at: Span): Refusal {
  const message = `the prompt grows past 16 MiB or ${formatNumber(MAX_SEGMENTS)} pieces here`;
  return new Refusal({
    code: 'limit-exceeded',
    at,
    message,
    help: 'look for a file or a var that is repeated many times over',
  });
}

/** Copies a fragment's text as segments, with some ranges replaced. */
export class SegmentWriter {
  readonly segments: Segment[] = [];
  readonly #fragment: Fragment;
  /** Shared by all of an agent's texts. */
  readonly #work: { segments: number };
  #copied: number;
  #length = 0;

  constructor(fragment: Fragment, work: { segments: number }) {
    this.#fragment = fragment;
    this.#work = work;
    this.#copied = fragment.bodyStart;
  }

  #copyUpTo(end: number): void {
    const { source, isSnippet, spanOf } = this.#fragment;
    let start = this.#copied;
    if (end <= start) return;
    const text = source.text.slice(start, end);
    this.#length += text.length;
    // Decoded text is no slice of its file, so only the start of each line can be located.
    for (const line of isSnippet ? text.split(/(?<=\n)/) : [text]) {
      this.segments.push({
        kind: isSnippet ? 'generated' : 'text',
        text: line,
        origin: spanOf({ start, end: start + line.length }),
      });
      start += line.length;
    }
  }

  replace(range: Range, replacement: readonly Segment[]): void {
    this.#copyUpTo(range.start);
    for (const { text } of replacement) this.#length += text.length;
    this.#work.segments += replacement.length;
    const count = this.segments.length + replacement.length;
    if (this.#length > MAX_OUTPUT_BYTES || count > MAX_SEGMENTS || this.#work.segments > MOST_WORK)
      throw tooLarge(this.#fragment.spanOf(range));
    for (const segment of replacement) this.segments.push(segment);
    this.#copied = range.end;
  }

  dropBackslashBefore({ start }: Range): void {
    this.replace({ start: start - 1, end: start }, []);
  }

  finish(): Segment[] {
    const { length } = this.#fragment.source.text;
    this.replace({ start: length, end: length }, []);
    return this.segments;
  }
}
