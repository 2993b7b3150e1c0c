import type { MappedText } from '../../compiler/model.js';
import type { Snapshot } from '../lock/lock.js';
import { isSameLogic, type LockedLogic } from '../lock/lock.js';
import { generatedText, inputsOf } from '../lock/logic.js';
import type { Change } from '../result.js';
import type { Baseline } from './baseline.js';
import type { TextChange } from './edits.js';

/** The changed words of some logic, unless the lock holds only its hash and the old text is gone. */
export function logicEdit(
  agent: string,
  subject: string,
  old: LockedLogic | undefined,
  after: MappedText,
  baseline: Baseline,
): TextChange[] {
  const before = old?.logicHash ? baseline.textOf(agent, old.logicHash) : (old?.logic ?? '');
  const file = after.segments[0]?.origin?.source.path;
  return before === undefined || file === undefined
    ? []
    : [{ agent, file, subject, before, after, tokenDelta: 0, isSetting: true }];
}

/** How the agent's flags and placeholders differ from the baseline's. */
export function inputChanges(
  { built, locked }: Snapshot,
  baseline: Baseline,
): { readonly changes: Change[]; readonly edits: TextChange[] } {
  const before = baseline.agents.get(built.name);
  const old = new Map(before?.inputs?.map((input) => [input.section, input]));
  const now = new Map(locked.inputs?.map((input) => [input.section, input]));
  const changes: Change[] = [];
  const edits: TextChange[] = [];
  // An input that is no longer used needs no entry, since the text or the condition that used it has one.
  for (const { kind, name, logic } of before ? inputsOf(built) : []) {
    const section = `${kind}:${name}`;
    if (isSameLogic(old.get(section), now.get(section))) continue;
    const origin = built.agent.setAt.get(name) ?? built.agent.at;
    changes.push({ kind: 'changed', section, file: origin.source.path, tokenDelta: 0 });
    const after = generatedText([{ lines: [logic], origin }]);
    edits.push(...logicEdit(built.name, `${kind} ${name}`, old.get(section), after, baseline));
  }
  return { changes, edits };
}
