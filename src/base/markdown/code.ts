import { type Ask, askOnce } from '../memo.js';
import { covers, type Range, rangeAt } from '../source-file.js';
import { inlineNodesIn, stretchesOf } from './inline.js';
import { inlineBlockAt, type Outline } from './outline.js';

/** The part of a block that lies between its first and its last backtick. Only there can a code span be. */
interface Doubtful extends Range {
  readonly stretch: Range;
  spans?: readonly Range[];
}

function doubtfulIn(text: string, block: Range): Doubtful[] {
  const found: Doubtful[] = [];
  for (const stretch of stretchesOf(text, block)) {
    const own = text.slice(stretch.start, stretch.end);
    const first = own.indexOf('`');
    if (first !== -1) found.push({ start: stretch.start + first, end: stretch.start + own.lastIndexOf('`'), stretch });
  }
  return found;
}

/** Tells code from prose. A block is parsed only if an offset with a backtick on both sides is asked about. */
export function codeTest(text: string, outline: Outline, ask: Ask = askOnce): (offset: number) => boolean {
  const doubtfulByBlock = new Map<Range, Doubtful[]>();
  return (offset) => {
    if (covers(outline.codeBlocks, offset)) return true;
    const block = inlineBlockAt(outline, offset);
    if (!block) return false;
    if (!doubtfulByBlock.has(block)) doubtfulByBlock.set(block, doubtfulIn(text, block));
    const doubtful = rangeAt(doubtfulByBlock.get(block) ?? [], offset);
    if (!doubtful) return false;
    doubtful.spans ??= inlineNodesIn(text, doubtful.stretch, ask).filter(({ type }) => type === 'inlineCode');
    return covers(doubtful.spans, offset);
  };
}
