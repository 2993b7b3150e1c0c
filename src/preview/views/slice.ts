import type { Slice } from '../api.js';

/** A start past the end gives the last slice, since a list can shrink while a page shows it. */
export function sliceOf<Item>(items: readonly Item[], wantedStart: string | null, size: number): Slice<Item> {
  const within = Math.max(0, Math.min(Number(wantedStart) || 0, items.length - 1));
  const start = Math.floor(within / size) * size;
  return { items: items.slice(start, start + size), start, size, total: items.length };
}
