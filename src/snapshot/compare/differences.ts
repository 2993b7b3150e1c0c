import { posix } from 'node:path';
import { longestRisingRun } from '../../base/order.js';
import { isSameLogic, type LockedAttachment, type LockedFragment } from '../lock/lock.js';
import type { Change } from '../result.js';

/** A fragment or an attachment. */
export type Item = LockedAttachment & Partial<Pick<LockedFragment, 'position'>>;

export interface Difference {
  readonly kind: Change['kind'];
  readonly old?: Item | undefined;
  readonly now?: Item | undefined;
}

/** For each new item, the index of the old item that it succeeds: the same file, or its override in another layer. */
function pairUp(old: readonly Item[], now: readonly Item[], pairsByFile: boolean): (number | undefined)[] {
  const pairs: (number | undefined)[] = now.map(() => undefined);
  const taken = new Set<number>();
  const keys: ((item: Item) => string)[] = pairsByFile
    ? [({ file }) => file, ({ file, section }) => `${section} ${posix.basename(file)}`]
    : [({ section }) => section];
  for (const keyOf of keys) {
    if (pairs.filter((index) => index !== undefined).length === old.length) break;
    const free = new Map<string, number[]>();
    old.forEach((item, index) => {
      if (!taken.has(index)) free.set(keyOf(item), [...(free.get(keyOf(item)) ?? []), index]);
    });
    now.forEach((item, index) => {
      pairs[index] ??= free.get(keyOf(item))?.shift();
      taken.add(pairs[index] ?? -1);
    });
  }
  return pairs;
}

export interface ListComparison {
  readonly differences: Difference[];
  /** The new items whose logic differs, each with the old item that it is compared with. */
  readonly changedLogic: { readonly old: Item | undefined; readonly now: Item }[];
}

export function compareLists(
  old: readonly Item[],
  now: readonly Item[],
  { pairsByFile }: { readonly pairsByFile: boolean },
): ListComparison {
  const pairs = pairUp(old, now, pairsByFile);
  const kept = pairs.filter((index) => index !== undefined);
  const unmoved = new Set([...longestRisingRun(kept)].map((position) => kept[position]));
  const isKept = new Set(kept);
  const removed = old.filter((_item, index) => !isKept.has(index));
  const changedLogic: ListComparison['changedLogic'] = [];
  const differences = now.flatMap((item, index): Difference[] => {
    const before = old[pairs[index] ?? -1];
    // A renamed file keeps its text, and is expected to keep its condition.
    const predecessor = before ?? removed.find(({ hash }) => hash === item.hash);
    const hasNewLogic = !isSameLogic(predecessor, item);
    if (hasNewLogic) changedLogic.push({ old: predecessor, now: item });
    // A new condition or default can bring a fragment into system_prompt.md, or take it out.
    const hasBranches = Boolean(before?.branchesHash ?? item.branchesHash);
    if (!before || (!hasBranches && before.position === null && item.position !== null))
      return [{ kind: 'added', now: item }];
    if (!hasBranches && before.position !== null && item.position === null) return [{ kind: 'removed', old: before }];
    const isChanged =
      hasNewLogic ||
      before.hash !== item.hash ||
      before.branchesHash !== item.branchesHash ||
      before.schemaHash !== item.schemaHash ||
      before.section !== item.section;
    return [
      ...(isChanged ? [{ kind: 'changed', old: before, now: item } as const] : []),
      ...(unmoved.has(pairs[index]) ? [] : [{ kind: 'moved', old: item, now: item } as const]),
    ];
  });
  return {
    differences: [...differences, ...removed.map((item): Difference => ({ kind: 'removed', old: item }))],
    changedLogic,
  };
}
