import { posix } from 'node:path';
import { compareNaturally, longestRisingRun } from '../base/order.js';
import type { CountTokens, MappedText } from '../compiler/index.js';
import { tokensBefore } from '../compiler/index.js';
import { type Baseline, itemsOf, type Snapshot, textsOf } from './baseline.js';
import { EditList } from './edits.js';
import { commonPrefixLength } from './hunks.js';
import { isSameAgent, type LockedAgent, type LockedAttachment, type LockedFragment } from './lock.js';
import type { AgentReport, Change, Comparison, Status } from './result.js';
import { settingsChanges } from './settings-changes.js';

type Item = LockedAttachment & Partial<Pick<LockedFragment, 'position'>>;

interface Difference {
  readonly kind: Change['kind'];
  readonly old?: Item | undefined;
  readonly now?: Item | undefined;
  readonly mapped?: MappedText | undefined;
}

/** For each new item, the index of the old item that it is: the same file, or its override in another layer. */
function pairUp(old: readonly Item[], now: readonly Item[], areFragments: boolean): (number | undefined)[] {
  const pairs: (number | undefined)[] = now.map(() => undefined);
  const taken = new Set<number>();
  const keys: ((item: Item) => string)[] = areFragments
    ? [({ file }) => file, ({ file, section }) => `${section} ${posix.basename(file)}`]
    : [({ section }) => section];
  for (const keyOf of keys) {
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

function differences(
  old: readonly Item[],
  now: readonly Item[],
  mappedTexts: readonly MappedText[],
  areFragments: boolean,
): Difference[] {
  const pairs = pairUp(old, now, areFragments);
  const kept = pairs.filter((index) => index !== undefined);
  const unmoved = new Set([...longestRisingRun(kept)].map((position) => kept[position]));
  const isKept = new Set(kept);
  const inNow = now.flatMap((item, index): Difference[] => {
    const before = old[pairs[index] ?? -1];
    const mapped = mappedTexts[index];
    // A flag's new default can bring a fragment into system_prompt.md, or take it out.
    if (!before || (before.position === null && item.position !== null)) return [{ kind: 'added', now: item, mapped }];
    if (before.position !== null && item.position === null) return [{ kind: 'removed', old: before }];
    const isChanged =
      before.hash !== item.hash || before.schemaHash !== item.schemaHash || before.section !== item.section;
    return [
      ...(isChanged ? [{ kind: 'changed', old: before, now: item, mapped } as const] : []),
      ...(unmoved.has(pairs[index]) ? [] : [{ kind: 'moved', old: item, now: item } as const]),
    ];
  });
  return [
    ...inNow,
    ...old.flatMap((item, index): Difference[] => (isKept.has(index) ? [] : [{ kind: 'removed', old: item }])),
  ];
}

function toChange({ kind, old, now }: Difference): Change {
  const { section = '', file = '' } = now ?? old ?? {};
  return { kind, section, file, tokenDelta: (now?.tokens ?? 0) - (old?.tokens ?? 0) };
}

function outputStatuses(old: LockedAgent | undefined, now: LockedAgent | undefined): AgentReport['outputs'] {
  const [before, after] = [old, now].map((agent) => new Map(agent?.outputs.map(({ path, hash }) => [path, hash])));
  const statusOf = (path: string): Status => {
    if (!before?.has(path)) return 'added';
    if (!after?.has(path)) return 'removed';
    return before.get(path) === after.get(path) ? 'unchanged' : 'changed';
  };
  return [...new Set([...(after?.keys() ?? []), ...(before?.keys() ?? [])])].map((path) => ({
    path,
    status: statusOf(path),
  }));
}

function unchangedTokens(
  { built, locked }: Snapshot,
  old: LockedAgent,
  baseline: Baseline,
  count: CountTokens,
): number {
  if (old.outputs[0]?.hash === locked.outputs[0]?.hash) return locked.tokens;
  const oldPrompt = old.outputs[0] && baseline.outputOf(old.outputs[0]);
  if (oldPrompt !== undefined) {
    // The character at the cut takes part in where tokens end, so it must be shared too.
    const shared = commonPrefixLength(oldPrompt, built.prompt.text);
    return tokensBefore(Math.max(0, shared - 1), built.prompt, built.weights, count);
  }
  const [before = [], after = []] = [old, locked].map(({ fragments }) =>
    fragments.filter(({ position }) => position !== null),
  );
  const firstChange = after.findIndex(
    ({ hash }, index) => hash !== before[index]?.hash || old.separator !== locked.separator,
  );
  return after.slice(0, firstChange).reduce((sum, { tokens }) => sum + tokens, 0);
}

function compareAgent(snapshot: Snapshot, baseline: Baseline, edits: EditList, count: CountTokens): AgentReport {
  const { built, locked } = snapshot;
  const { name, tokens } = built;
  const old = baseline.agents.get(name);
  const outputs = outputStatuses(old, locked);
  if (isSameAgent(old, locked))
    return { name, status: 'unchanged', tokens, previousTokens: tokens, unchangedTokens: tokens, changes: [], outputs };
  const found = [
    ...differences(old?.fragments ?? [], locked.fragments, built.fragments, true),
    ...differences(old?.tools ?? [], locked.tools, built.tools, false),
    ...differences(old?.reminders ?? [], locked.reminders, built.reminders, false),
  ];
  const changes = found.map(toChange);
  if (!old) return { name, status: 'added', tokens, previousTokens: 0, unchangedTokens: 0, changes, outputs };

  // A renamed file is removed and added, but none of its lines changed.
  const [gone, come] = [
    found.map((each) => each.kind !== 'moved' && each.old?.hash),
    found.map((each) => each.kind !== 'moved' && each.now?.hash),
  ].map((hashes) => new Set(hashes));
  for (const difference of found.filter(({ kind }) => kind !== 'moved')) {
    const { old: was, now, mapped } = difference;
    if (was && now ? was.hash === now.hash : (now ? gone : come)?.has((now ?? was)?.hash)) continue;
    const before = was ? baseline.textOf(name, was.hash) : '';
    if (before !== undefined) edits.add({ ...toChange(difference), agent: name, before, after: mapped });
  }
  for (const change of settingsChanges(snapshot, baseline)) edits.add(change);
  const kept = unchangedTokens(snapshot, old, baseline, count);
  return { name, status: 'changed', tokens, previousTokens: old.tokens, unchangedTokens: kept, changes, outputs };
}

function removedAgent(name: string, old: LockedAgent): AgentReport {
  const changes = itemsOf(old).map((item) => toChange({ kind: 'removed', old: item }));
  return {
    name,
    status: 'removed',
    tokens: 0,
    previousTokens: old.tokens,
    unchangedTokens: 0,
    changes,
    outputs: outputStatuses(old, undefined),
  };
}

/** The text of new agents that no agent had before. */
function addNewTexts(snapshots: readonly Snapshot[], baseline: Baseline, edits: EditList): void {
  const known = new Set([...baseline.agents.values()].flatMap(itemsOf).map(({ file }) => file));
  for (const { built, locked } of snapshots.filter(({ built: { name } }) => !baseline.agents.has(name))) {
    const mappedTexts = textsOf(built);
    itemsOf(locked).forEach(({ file, tokens }, index) => {
      if (!known.has(file))
        edits.add({ agent: built.name, file, before: '', after: mappedTexts[index], tokenDelta: tokens });
    });
  }
}

export interface Scope {
  /** Whether the baseline's other agents count as removed. */
  readonly isWholeProject: boolean;
  /** A reviewer wants the text of a new agent. Its author, who runs the build, does not. */
  readonly showsNewTexts: boolean;
}

export function compare(
  baseline: Baseline,
  snapshots: readonly Snapshot[],
  { isWholeProject, showsNewTexts }: Scope,
  count: CountTokens,
): Comparison {
  const edits = new EditList(count);
  const sorted = snapshots.toSorted((a, b) => compareNaturally(a.built.name, b.built.name));
  const names = new Set(sorted.map(({ built }) => built.name));
  const agents = [
    ...sorted.map((snapshot) => compareAgent(snapshot, baseline, edits, count)),
    ...[...baseline.agents]
      .filter(([name]) => isWholeProject && !names.has(name))
      .sort(([a], [b]) => compareNaturally(a, b))
      .map(([name, old]) => removedAgent(name, old)),
  ];
  if (showsNewTexts) addNewTexts(sorted, baseline, edits);
  return { agents, edits: edits.edits };
}
