import { covers, indexAtOffset, type Range } from '../source-file.js';
import type { Outline } from './outline.js';

function isEscaped(text: string, offset: number): boolean {
  let first = offset;
  while (text[first - 1] === '\\') first--;
  return (offset - first) % 2 === 1;
}

/** The code spans of one paragraph or heading. */
export function codeSpansIn(text: string, block: Range): Range[] {
  const runs: Range[] = [];
  for (const run of text.slice(block.start, block.end).matchAll(/`+/g)) {
    runs.push({ start: block.start + run.index, end: block.start + run.index + run[0].length });
  }
  // Latest first, so that the next closer of a length is always on top.
  const closersByLength = new Map<number, number[]>();
  for (const { start, end } of runs.toReversed()) {
    const closers = closersByLength.get(end - start) ?? [];
    closersByLength.set(end - start, closers);
    closers.push(end);
  }

  const spans: Range[] = [];
  for (const run of runs) {
    if (run.end <= (spans.at(-1)?.end ?? 0)) continue;
    const start = run.start + Number(isEscaped(text, run.start));
    const closers = closersByLength.get(run.end - start) ?? [];
    while ((closers.at(-1) ?? Number.POSITIVE_INFINITY) <= run.end) closers.pop();
    const end = closers.at(-1);
    if (end !== undefined) spans.push({ start, end });
  }
  return spans;
}

/** Tells code from prose. Spans are worked out only for the blocks that are asked about. */
export function codeTest(text: string, outline: Outline): (offset: number) => boolean {
  const spansByBlock = new Map<Range, Range[]>();
  const isInSpan = (blocks: readonly Range[], offset: number): boolean => {
    const block = blocks[indexAtOffset(blocks, offset, ({ start }) => start)];
    if (!block || offset >= block.end) return false;
    const spans = spansByBlock.get(block) ?? codeSpansIn(text, block);
    spansByBlock.set(block, spans);
    return covers(spans, offset);
  };
  return (offset) =>
    covers(outline.codeBlocks, offset) || isInSpan(outline.paragraphs, offset) || isInSpan(outline.headings, offset);
}
