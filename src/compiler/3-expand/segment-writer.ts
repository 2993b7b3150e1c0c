import { Refusal } from '../../base/diagnostic.js';
import { MAX_OUTPUT_BYTES, MAX_SEGMENTS } from '../../base/limits.js';
import type { Range, Span } from '../../base/source-file.js';
import { LINE } from '../../base/source-file.js';
import { formatNumber } from '../../base/wording.js';
import type { Fragment } from '../model/fragment.js';
import type { Segment } from '../model/segments.js';
import { generated } from '../model/segments.js';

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

  constructor(fragment: Fragment, work: { segments: number }, start: number) {
    this.#fragment = fragment;
    this.#work = work;
    this.#copied = start;
  }

  /** How far the text has been copied or replaced. */
  get copied(): number {
    return this.#copied;
  }

  /** A writer for a branch, or for one pass through a loop. */
  startAt(start: number): SegmentWriter {
    // A pass that writes nothing is work too, so there can be no more of them than of segments.
    this.#work.segments += MOST_WORK / MAX_SEGMENTS;
    return new SegmentWriter(this.#fragment, this.#work, start);
  }

  slice({ start, end }: Range): Segment[] {
    const { source, isSnippet, spanOf } = this.#fragment;
    if (end <= start) return [];
    const text = source.text.slice(start, end);
    if (!isSnippet) return [{ kind: 'text', text, origin: spanOf({ start, end }) }];
    // Decoded text is no slice of its file, so only the start of each line can be located.
    return Array.from(text.matchAll(LINE), ({ 0: line, index }) =>
      generated(line, spanOf({ start: start + index, end: start + index + line.length })),
    );
  }

  replace(range: Range, replacement: readonly Segment[]): void {
    for (const segment of this.slice({ start: this.#copied, end: range.start })) this.segments.push(segment);
    this.#length += Math.max(0, range.start - this.#copied);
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

  finish(end: number): Segment[] {
    this.replace({ start: end, end }, []);
    return this.segments;
  }
}
