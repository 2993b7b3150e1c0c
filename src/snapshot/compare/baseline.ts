import { remembered } from '../../base/collections.js';
import { textsOf } from '../../compiler/model.js';
import { schemaTextOf, type VarValues, varsByText } from '../lock/kept-texts.js';
import {
  contentHash,
  hashedLogicOf,
  itemsOf,
  type Lock,
  type LockedAgent,
  type LockedFile,
  promptFileOf,
  type Snapshot,
} from '../lock/lock.js';
import type { WriteRecord } from '../lock/write-record.js';
import { placeKey } from '../managed-block.js';

/** What a build is compared with. Its texts may be unknown: then the lock alone gives fragments and deltas. */
export interface Baseline {
  readonly agents: ReadonlyMap<string, LockedAgent>;
  outputOf(file: LockedFile): string | undefined;
  textOf(agent: string, hash: string): string | undefined;
  /** The vars in the text with this hash. */
  varsIn?(agent: string, hash: string): VarValues | undefined;
}

/** In system_prompt.md the lock's lengths give a fragment's place. In a target's file it starts some line. */
function fragmentTextIn(output: string, { fragments, separator }: LockedAgent, hash: string): string | undefined {
  const placed = fragments.filter(({ position }) => position !== null);
  const index = placed.findIndex((fragment) => fragment.hash === hash);
  const length = fragments.find((fragment) => fragment.hash === hash)?.length ?? 0;
  const expected = placed.slice(0, Math.max(0, index)).reduce((sum, each) => sum + each.length + separator.length, 0);
  const textAt = (start: number): string | undefined => {
    const text = output.slice(start, start + length);
    return contentHash(text) === hash ? text : undefined;
  };
  let text = textAt(expected);
  for (let end = output.indexOf('\n'); text === undefined && end >= 0; end = output.indexOf('\n', end + 1))
    if (output[end + 1 + length] === '\n') text = textAt(end + 1);
  return text;
}

/** The previous build. Text on disk counts only if it matches the lock. */
export function lockBaseline(
  { agents }: Lock,
  readOutput: (file: LockedFile) => string | undefined,
  { texts: otherTexts, vars }: Pick<WriteRecord, 'texts' | 'vars'>,
): Baseline {
  const outputs = new Map<string, string | undefined>();
  let byHash: Map<string, string> | undefined;
  const outputOf = (file: LockedFile): string | undefined =>
    remembered(outputs, placeKey(file.path, file), () => {
      const text = readOutput(file);
      return text !== undefined && contentHash(text) === file.hash ? text : undefined;
    });
  const textIn = (name: string, hash: string): string | undefined => {
    const locked = agents.get(name);
    if (!locked?.fragments.some((fragment) => fragment.hash === hash)) return undefined;
    const promptFile = promptFileOf(name, locked.outputs);
    let text: string | undefined;
    for (const file of promptFile ? [promptFile] : locked.outputs)
      text ??= fragmentTextIn(outputOf(file) ?? '', locked, hash);
    return text;
  };
  return {
    agents,
    outputOf,
    varsIn: (_agent, hash) => vars?.[hash],
    textOf(agent, hash) {
      let text = textIn(agent, hash);
      if (text !== undefined) return text;
      byHash ??= new Map(otherTexts.map((other) => [contentHash(other), other]));
      text = byHash.get(hash);
      // Its own output may be gone, while another agent's still has the text.
      for (const other of agents.keys()) text ??= textIn(other, hash);
      return text;
    },
  };
}

/** Takes each agent from a baseline of its own. One that has none is new. */
export function joinBaselines(byAgent: readonly (readonly [string, Baseline | undefined])[]): Baseline {
  const baselines = new Map(byAgent);
  const agents = new Map<string, LockedAgent>();
  const byFile = new Map<LockedFile, Baseline>();
  for (const [name, baseline] of baselines) {
    const agent = baseline?.agents.get(name);
    if (!baseline || !agent) continue;
    agents.set(name, agent);
    for (const file of agent.outputs) byFile.set(file, baseline);
  }
  return {
    agents,
    outputOf: (file) => byFile.get(file)?.outputOf(file),
    textOf: (agent, hash) => baselines.get(agent)?.textOf(agent, hash),
    varsIn: (agent, hash) => baselines.get(agent)?.varsIn?.(agent, hash),
  };
}

/** A compilation that is still in memory. */
export function compiledBaseline(snapshots: readonly Snapshot[]): Baseline {
  const outputs = new Map(
    snapshots.flatMap(({ built }) =>
      built.outputs.map((output) => [placeKey(output.path, output), output.content] as const),
    ),
  );
  const mappedTexts = snapshots.flatMap(({ built }) => textsOf(built));
  const hashes = snapshots.flatMap(({ locked }) => itemsOf(locked));
  const texts = new Map(hashes.map(({ hash }, index) => [hash, mappedTexts[index]?.text]));
  for (const [index, { branchesHash, schemaHash }] of hashes.entries()) {
    const text = mappedTexts[index];
    if (branchesHash) texts.set(branchesHash, text?.template?.text);
    if (schemaHash && text && 'declared' in text) texts.set(schemaHash, schemaTextOf(text));
  }
  const vars = new Map(snapshots.flatMap(varsByText));
  let hashedLogic: Map<string, string> | undefined;
  return {
    agents: new Map(snapshots.map(({ built, locked }) => [built.name, locked])),
    outputOf: (file) => outputs.get(placeKey(file.path, file)),
    varsIn: (_agent, hash) => vars.get(hash),
    textOf(_agent, hash) {
      if (texts.has(hash)) return texts.get(hash);
      hashedLogic ??= new Map(
        snapshots.flatMap(({ built, locked }) => hashedLogicOf(built, locked)).map((text) => [contentHash(text), text]),
      );
      return hashedLogic.get(hash);
    },
  };
}
