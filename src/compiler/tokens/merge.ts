import { NO_RANK, type RankTable } from './rank-table.js';

/** A pair's rank and position share one number, so the heap's least is the lowest rank, leftmost first. */
const POSITIONS = 2 ** 32;

function push(heap: number[], value: number): void {
  let at = heap.length;
  while (at > 0 && (heap[(at - 1) >> 1] as number) > value) {
    heap[at] = heap[(at - 1) >> 1] as number;
    at = (at - 1) >> 1;
  }
  heap[at] = value;
}

function popLeast(heap: number[]): number {
  const least = heap[0] as number;
  const value = heap.pop() as number;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && (heap[child + 1] as number) < (heap[child] as number)) child++;
    if ((heap[child] as number) >= value) break;
    heap[at] = heap[child] as number;
    at = child;
  }
  if (heap.length) heap[at] = value;
  return least;
}

/** How many tokens byte-pair encoding makes of one word. The heap keeps a very long word near-linear. */
export function countMerged(bytes: Uint8Array, length: number, table: RankTable): number {
  if (table.rankOf(bytes, 0, length) !== NO_RANK) return 1;
  const next: number[] = [];
  const previous: number[] = [];
  const pairRanks: number[] = [];
  const heap: number[] = [];
  const offerPair = (start: number): void => {
    const middle = next[start] as number;
    const rank = middle < length ? table.rankOf(bytes, start, next[middle] as number) : NO_RANK;
    pairRanks[start] = rank;
    if (rank !== NO_RANK) push(heap, rank * POSITIONS + start);
  };
  for (let at = 0; at < length; at++) {
    next.push(at + 1);
    previous.push(at - 1);
  }
  for (let at = 0; at < length; at++) offerPair(at);

  let count = length;
  while (heap.length) {
    const least = popLeast(heap);
    const start = least >>> 0;
    if (pairRanks[start] !== (least - start) / POSITIONS) continue;
    const absorbed = next[start] as number;
    const following = next[absorbed] as number;
    pairRanks[absorbed] = NO_RANK;
    next[start] = following;
    if (following < length) previous[following] = start;
    count--;
    offerPair(start);
    if (start > 0) offerPair(previous[start] as number);
  }
  return count;
}
