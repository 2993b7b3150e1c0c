// What a later report needs to show changed words, and that no output holds in a form that can be read back.
import { type Attachment, allSegmentsOf, type BuiltAgent, type Segment, textsOf } from '../../compiler/model.js';
import { contentHash, itemsOf, type LockedAgent, type LockedAttachment, type Snapshot } from './lock.js';

/** The values of the vars that a text prints, by name. */
export type VarValues = Readonly<Record<string, string>>;

export function wholeHashOf({ hash, branchesHash }: LockedAttachment): string {
  return branchesHash ?? hash;
}

/** As its `schemaHash` covers it. */
export function schemaTextOf({ declared }: Attachment): string | undefined {
  return declared.schemaSource && JSON.stringify(declared.schema);
}

/** Whether it is a var's whole value, as that is typed. */
export function isPlainVar(segment: Segment, { agent }: BuiltAgent): segment is Segment & { kind: 'var' } {
  return segment.kind === 'var' && agent.vars.get(segment.name)?.value === segment.text;
}

/** By the hash of each text that prints any. */
export function varsByText({ built, locked }: Snapshot): [hash: string, values: VarValues][] {
  if (!built.agent.vars.size) return [];
  const items = itemsOf(locked);
  return textsOf(built).flatMap((text, index): [string, VarValues][] => {
    const printed = allSegmentsOf(text).filter((segment) => isPlainVar(segment, built));
    const item = printed.length > 0 && items[index];
    return item ? [[wholeHashOf(item), Object.fromEntries(printed.map(({ name, text: value }) => [name, value]))]] : [];
  });
}

interface Kept {
  readonly texts: readonly string[];
  readonly vars?: Readonly<Record<string, VarValues>> | undefined;
}

/** Those that one of these agents still has the hash of. */
export function stillNeeded({ texts, vars = {} }: Kept, agents: readonly LockedAgent[]): Kept {
  const hashes = new Set<string | undefined>();
  for (const agent of agents) {
    for (const { hash, branchesHash, schemaHash, logicHash } of itemsOf(agent))
      hashes.add(hash).add(branchesHash).add(schemaHash).add(logicHash);
    for (const { logicHash } of agent.inputs ?? []) hashes.add(logicHash);
  }
  return {
    texts: texts.filter((text) => hashes.has(contentHash(text))),
    vars: Object.fromEntries(Object.entries(vars).filter(([hash]) => hashes.has(hash))),
  };
}
