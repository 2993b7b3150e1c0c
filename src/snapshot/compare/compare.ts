import { commonPrefixLength } from '../../base/common-text.js';
import { compareNaturally } from '../../base/order.js';
import { tokensBefore } from '../../compiler/index.js';
import { type BuiltAgent, TEXT_KINDS, textsOf } from '../../compiler/model.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import { wholeHashOf } from '../lock/kept-texts.js';
import type { Snapshot } from '../lock/lock.js';
import {
  isSameAgent,
  itemsOf,
  type LockedAgent,
  type LockedFragment,
  lockedOfKind,
  promptFileOf,
} from '../lock/lock.js';
import { itemLogic } from '../lock/logic.js';
import type { AgentReport, Change, Comparison, Status } from '../result.js';
import type { Baseline } from './baseline.js';
import { caseChanges } from './case-changes.js';
import { compareLists, type Difference, type ListComparison } from './differences.js';
import { EditList, type TextChange } from './edits.js';
import { inputChanges, logicEdit } from './logic-changes.js';
import { schemaChange } from './schema-changes.js';
import { settingsChanges } from './settings-changes.js';
import { withVarsApart } from './var-changes.js';

function toChange({ kind, old, now }: Difference): Change {
  const { section = '', file = '' } = now ?? old ?? {};
  return { kind, section, file, tokenDelta: (now?.tokens ?? 0) - (old?.tokens ?? 0) };
}

/** A tool whose description is as it was has changed in its schema's file. */
function changeIn({ attachments }: BuiltAgent, difference: Difference): Change {
  const { old, now } = difference;
  const isOfSchema = old && now && old.schemaHash !== now.schemaHash && wholeHashOf(old) === wholeHashOf(now);
  const tool = isOfSchema ? attachments.find(({ kind, name }) => `${kind}:${name}` === now.section) : undefined;
  const change = toChange(difference);
  return { ...change, file: tool?.declared.schemaSource?.path ?? change.file };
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

/** The old prompt of an agent that had no system_prompt.md, if each fragment's text is known. */
function joinedPrompt(
  { name, prompt, agent }: BuiltAgent,
  before: readonly LockedFragment[],
  after: readonly LockedFragment[],
  { separator }: LockedAgent,
  baseline: Baseline,
): string | undefined {
  const current = new Map(after.map(({ hash }, index) => [hash, prompt.placed[index]?.fragment.text]));
  const texts = before.map(({ hash }) => current.get(hash) ?? baseline.textOf(name, hash));
  return texts.includes(undefined) ? undefined : texts.join(separator) + (agent.trims ? '\n' : '');
}

function unchangedTokens(
  { built, locked }: Snapshot,
  old: LockedAgent,
  baseline: Baseline,
  count: CountTokens,
): number {
  const [before = [], after = []] = [old, locked].map(({ fragments }) =>
    fragments.filter(({ position }) => position !== null),
  );
  const [oldFile, newFile] = [old, locked].map(({ outputs }) => promptFileOf(built.name, outputs));
  const hashesOf = (fragments: readonly LockedFragment[]): string => fragments.map(({ hash }) => hash).join();
  const hasSameFragments = old.separator === locked.separator && hashesOf(before) === hashesOf(after);
  if (oldFile && newFile ? oldFile.hash === newFile.hash : hasSameFragments) return locked.tokens;
  const oldPrompt = oldFile ? baseline.outputOf(oldFile) : joinedPrompt(built, before, after, old, baseline);
  if (oldPrompt !== undefined) {
    // The character at the cut takes part in where tokens end, so it must be shared too.
    const shared = commonPrefixLength(oldPrompt, built.prompt.text);
    return tokensBefore(Math.max(0, shared - 1), built.prompt, built.weights, count);
  }
  const firstChange = after.findIndex(
    ({ hash }, index) => hash !== before[index]?.hash || old.separator !== locked.separator,
  );
  return after.slice(0, firstChange).reduce((sum, { tokens }) => sum + tokens, 0);
}

function textEdits(
  { built, locked }: Snapshot,
  differences: readonly Difference[],
  baseline: Baseline,
  count: CountTokens,
): TextChange[] {
  const texts = textsOf(built);
  const textOf = new Map(itemsOf(locked).map((item, index) => [item, texts[index]]));
  const edited = differences.filter(({ kind }) => kind !== 'moved');
  const oldHashes = new Set(edited.map(({ old }) => old && wholeHashOf(old)));
  const newHashes = new Set(edited.map(({ now }) => now && wholeHashOf(now)));
  return edited.flatMap((difference) => {
    const { old, now } = difference;
    // A renamed file is removed and added, but none of its lines changed.
    const isRenamed = old ? !now && newHashes.has(wholeHashOf(old)) : oldHashes.has(now && wholeHashOf(now));
    const text = now && textOf.get(now);
    const oldSchema = old?.schemaHash ? baseline.textOf(built.name, old.schemaHash) : '';
    const hasNewSchema = text && 'declared' in text && old?.schemaHash !== now.schemaHash;
    const ofSchema = hasNewSchema ? schemaChange(built.name, text, oldSchema, count) : [];
    if (isRenamed || (old && now && wholeHashOf(old) === wholeHashOf(now))) return ofSchema;
    // All branches are compared if their old text is known, and else the default case.
    const whole = old ? baseline.textOf(built.name, wholeHashOf(old)) : '';
    const before = whole ?? (old && baseline.textOf(built.name, old.hash));
    const after = whole === undefined ? text : (text?.template ?? text);
    if (before === undefined) return ofSchema;
    const { file, tokenDelta } = toChange(difference);
    const change = { agent: built.name, file, before, after, tokenDelta: tokenDelta - (ofSchema[0]?.tokenDelta ?? 0) };
    const oldVars = old && baseline.varsIn?.(built.name, wholeHashOf(old));
    return [...(oldVars ? withVarsApart(change, oldVars, built, count) : [change]), ...ofSchema];
  });
}

function logicEdits(
  { built, locked }: Snapshot,
  changed: ListComparison['changedLogic'],
  baseline: Baseline,
): TextChange[] {
  if (!changed.length) return [];
  const [items, logic] = [itemsOf(locked), itemLogic(built)];
  return changed.flatMap(({ old, now }) => {
    const after = logic[items.indexOf(now)];
    const subject = 'position' in now ? now.file : now.section.replace(':', ' ');
    return after ? logicEdit(built.name, subject, old, after, baseline) : [];
  });
}

function unchangedAgent({ built: { name, tokens }, locked }: Snapshot): AgentReport {
  const outputs = locked.outputs.map(({ path }) => ({ path, status: 'unchanged' as const }));
  return { name, status: 'unchanged', tokens, previousTokens: tokens, unchangedTokens: tokens, changes: [], outputs };
}

function compareAgent(snapshot: Snapshot, baseline: Baseline, edits: EditList, count: CountTokens): AgentReport {
  const { built, locked } = snapshot;
  const { name, tokens } = built;
  const old = baseline.agents.get(name);
  if (isSameAgent(locked, old)) return unchangedAgent(snapshot);
  const outputs = outputStatuses(old, locked);
  const lists = [
    compareLists(old?.fragments ?? [], locked.fragments, { pairsByFile: true }),
    ...TEXT_KINDS.map((kind) =>
      compareLists(lockedOfKind(kind, old), lockedOfKind(kind, locked), { pairsByFile: kind === 'message' }),
    ),
  ];
  const differences = lists.flatMap((list) => list.differences);
  const inputs = inputChanges(snapshot, baseline);
  const cases = caseChanges(snapshot, baseline, count);
  const inSources = [...differences.map((difference) => changeIn(built, difference)), ...inputs.changes];
  const changes = [...inSources, ...cases.changes];
  if (!old) return { name, status: 'added', tokens, previousTokens: 0, unchangedTokens: 0, changes, outputs };

  const changedLogic = lists.flatMap((list) => list.changedLogic);
  for (const edit of [
    ...textEdits(snapshot, differences, baseline, count),
    ...logicEdits(snapshot, changedLogic, baseline),
    ...inputs.edits,
    // A case repeats the edits of its sources, so its words are shown only when its own values have changed them.
    ...(inSources.length ? [] : cases.edits),
    ...settingsChanges(snapshot, baseline, { showsJson: !inSources.length }),
  ])
    edits.add(edit);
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
        edits.add({
          agent: built.name,
          file,
          before: '',
          after: mappedTexts[index]?.template ?? mappedTexts[index],
          tokenDelta: tokens,
        });
    });
  }
}

export interface Scope {
  /** Whether the baseline's other agents count as removed. */
  readonly isWholeProject: boolean;
  /** A reviewer wants the text of a new agent. Its author, who runs the build, does not. */
  readonly showsNewTexts: boolean;
}

function byName(snapshots: readonly Snapshot[]): Snapshot[] {
  return snapshots.toSorted((a, b) => compareNaturally(a.built.name, b.built.name));
}

/** Adds the agents that were not compiled. Then no agent can have been removed. */
export function withUnchanged(
  agents: readonly AgentReport[],
  unchanged: readonly AgentReport[],
): readonly AgentReport[] {
  return unchanged.length ? [...agents, ...unchanged].sort((a, b) => compareNaturally(a.name, b.name)) : agents;
}

export function noChange(snapshots: readonly Snapshot[], unchanged: readonly AgentReport[]): Comparison {
  return { agents: withUnchanged(byName(snapshots).map(unchangedAgent), unchanged), edits: [] };
}

export function compareAgents(
  baseline: Baseline,
  snapshots: readonly Snapshot[],
  { isWholeProject, showsNewTexts }: Scope,
  count: CountTokens,
): Comparison {
  const edits = new EditList(count);
  const sorted = byName(snapshots);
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
