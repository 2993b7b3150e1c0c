/** Whether plain data, as JSON or YAML gives it, is a map. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `Map.groupBy`, which Node 20 does not have. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** What `known` has for the key. The first time that it is asked for, it is computed and kept there. */
export function remembered<Key, Value>(
  known: Pick<Map<Key, Value>, 'has' | 'get'> & { set(key: Key, value: Value): unknown },
  key: Key,
  compute: () => Value,
): Value {
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as Value;
}

/** Plain data that nothing may change, at any depth. */
export type Frozen<Data> = { readonly [Key in keyof Data]: Frozen<Data[Key]> };
