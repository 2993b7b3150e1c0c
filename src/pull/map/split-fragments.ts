import { diffArrays } from 'diff';
import type { Range } from '../../base/source-file.js';

/** Text between two separators. With the usual separator, that is a paragraph. */
interface Block extends Range {
  readonly text: string;
}

interface OldBlock extends Block {
  /** The index of its fragment. */
  readonly owner: number;
}

const MOST_PAIRS = 250_000;
/** Makes two blocks with no word in common a pair, if nothing better is left. */
const ANY_PAIR = 0.01;

function blocksOf(text: string, separator: string): Block[] {
  const gap = new RegExp(`\\n*${separator.replace(/[^\w\s]/g, '\\$&')}\\n*|$`, 'g');
  let start = 0;
  return [...text.matchAll(gap)].flatMap(({ 0: found, index }) => {
    const block = { start, end: index, text: text.slice(start, index) };
    start = index + found.length;
    return block.text ? block : [];
  });
}

function wordsOf(block: Block | undefined): Set<string> {
  return new Set(block?.text.match(/[\p{L}\p{N}]+/gu));
}

/** The share of `words` that `others` has too. */
function shareOf(words: ReadonlySet<string>, others: ReadonlySet<string>): number {
  return [...words].filter((word) => others.has(word)).length / (words.size || 1);
}

/** For each new block, the old one that it is a rewording of, in the order that keeps most words. */
function pairUp(before: readonly OldBlock[], after: readonly Block[]): (OldBlock | undefined)[] {
  if (before.length * after.length > MOST_PAIRS) return after.map((_block, index) => before[index]);
  const [oldWords, newWords] = [before.map(wordsOf), after.map(wordsOf)];
  const width = after.length + 1;
  const scores = new Float64Array((before.length + 1) * width);
  const score = (old: number, fresh: number): number => scores[old * width + fresh] ?? 0;
  for (const [old, a] of oldWords.entries()) {
    for (const [fresh, b] of newWords.entries()) {
      const paired = score(old, fresh) + ANY_PAIR + shareOf(a, b) * shareOf(b, a);
      scores[(old + 1) * width + fresh + 1] = Math.max(paired, score(old, fresh + 1), score(old + 1, fresh));
    }
  }
  const pairs: (OldBlock | undefined)[] = after.map(() => undefined);
  for (let old = before.length, fresh = after.length; old && fresh; ) {
    if (score(old, fresh) === score(old - 1, fresh)) old--;
    else if (score(old, fresh) === score(old, fresh - 1)) fresh--;
    else pairs[--fresh] = before[--old];
  }
  return pairs;
}

/** A block that was cut off the front of the next one, as a formatter cuts off a heading, stays with it. */
function withSplitBlocks(pairs: (OldBlock | undefined)[], after: readonly Block[]): (OldBlock | undefined)[] {
  for (let index = pairs.length - 2; index >= 0; index--) {
    const [words, next] = [wordsOf(after[index]), pairs[index + 1]];
    const previous = pairs.slice(0, index).findLast(Boolean);
    if (!pairs[index] && shareOf(words, wordsOf(next)) > Math.max(0.7, shareOf(words, wordsOf(previous))))
      pairs[index] = next;
  }
  return pairs;
}

function ownersOf(before: readonly OldBlock[], after: readonly Block[]): number[] {
  const pairs: (OldBlock | undefined)[] = [];
  let [old, removed, added] = [0, 0, 0];
  const pairChanged = (): void => {
    const fresh = after.slice(pairs.length, pairs.length + added);
    pairs.push(...withSplitBlocks(pairUp(before.slice(old, old + removed), fresh), fresh));
    [old, removed, added] = [old + removed, 0, 0];
  };
  for (const part of diffArrays(
    before.map(({ text }) => text),
    after.map(({ text }) => text),
  )) {
    if (part.removed) removed += part.count;
    else if (part.added) added += part.count;
    else {
      pairChanged();
      pairs.push(...before.slice(old, old + part.count));
      old += part.count;
    }
  }
  pairChanged();
  let owner = 0;
  return pairs.map((pair) => {
    owner = pair?.owner ?? owner;
    return owner;
  });
}

/**
 * Shares an edited prompt out among the fragments that it was joined from. Text that was added between two of them
 * goes to the one before, and a fragment that was deleted gets no text.
 */
export function splitAmong(fragments: readonly string[], separator: string, edited: string): string[] {
  if (fragments.length < 2) return [edited];
  const before = fragments.flatMap((text, owner) => blocksOf(text, separator).map((block) => ({ ...block, owner })));
  const after = blocksOf(edited, separator);
  const owners = ownersOf(before, after);
  const texts = fragments.map(() => '');
  let start = 0;
  for (const [index, owner] of owners.entries()) {
    const [block, next, nextOwner] = [after[index], after[index + 1], owners[index + 1]];
    if (nextOwner === owner) continue;
    if (!block || !next || nextOwner === undefined) {
      texts[owner] = edited.slice(start);
      break;
    }
    // A fragment that is not trimmed keeps the blank lines that it starts with.
    const lead = /^\n*/.exec(fragments[nextOwner] ?? '')?.[0].length ?? 0;
    const latest = Math.max(block.end, next.start - lead - separator.length);
    const found = edited.lastIndexOf(separator, latest);
    const end = found < block.end ? edited.indexOf(separator, block.end) : found;
    texts[owner] = edited.slice(start, end);
    start = end + separator.length;
  }
  return texts;
}
