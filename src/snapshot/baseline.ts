import type { BranchingText, BuiltAgent } from '../compiler/index.js';
import {
  contentHash,
  hashedLogicOf,
  type Lock,
  type LockedAgent,
  type LockedAttachment,
  type LockedFile,
} from './lock.js';

/** What a build is compared with. Its texts may be unknown: then the lock alone gives fragments and deltas. */
export interface Baseline {
  readonly agents: ReadonlyMap<string, LockedAgent>;
  outputOf(file: LockedFile): string | undefined;
  textOf(agent: string, hash: string): string | undefined;
}

/** A built agent with its entry in the lock. */
export interface Snapshot {
  readonly built: BuiltAgent;
  readonly locked: LockedAgent;
}

export function itemsOf({ fragments, tools, reminders, templates = [] }: LockedAgent): LockedAttachment[] {
  return [...fragments, ...tools, ...reminders, ...templates];
}

/** In the order of `itemsOf`. */
export function textsOf({ fragments, tools, reminders, templates }: BuiltAgent): BranchingText[] {
  return [...fragments, ...tools, ...reminders, ...templates];
}

function fragmentTextIn(prompt: string, { fragments, separator }: LockedAgent, hash: string): string | undefined {
  let start = 0;
  for (const fragment of fragments.filter(({ position }) => position !== null)) {
    if (fragment.hash === hash) return prompt.slice(start, start + fragment.length);
    start += fragment.length + separator.length;
  }
  return undefined;
}

/** The previous build. Text on disk counts only if it matches the lock. */
export function lockBaseline(
  { agents }: Lock,
  readOutput: (path: string) => string | undefined,
  otherTexts: readonly string[],
): Baseline {
  const outputs = new Map<string, string | undefined>();
  let byHash: Map<string, string> | undefined;
  const outputOf = ({ path, hash }: LockedFile): string | undefined => {
    if (!outputs.has(path)) {
      const text = readOutput(path)?.replaceAll('\r\n', '\n');
      outputs.set(path, text !== undefined && contentHash(text) === hash ? text : undefined);
    }
    return outputs.get(path);
  };
  const textIn = (locked: LockedAgent | undefined, hash: string): string | undefined => {
    if (!locked?.outputs[0] || !locked.fragments.some((fragment) => fragment.hash === hash)) return undefined;
    const text = fragmentTextIn(outputOf(locked.outputs[0]) ?? '', locked, hash);
    return text !== undefined && contentHash(text) === hash ? text : undefined;
  };
  return {
    agents,
    outputOf,
    textOf(agent, hash) {
      let text = textIn(agents.get(agent), hash);
      if (text !== undefined) return text;
      byHash ??= new Map(otherTexts.map((other) => [contentHash(other), other]));
      text = byHash.get(hash);
      // Its own output may be gone, while another agent's still has the text.
      for (const other of agents.values()) text ??= textIn(other, hash);
      return text;
    },
  };
}

/** A compilation that is still in memory. */
export function compiledBaseline(snapshots: readonly Snapshot[]): Baseline {
  const outputs = new Map(
    snapshots.flatMap(({ built }) => built.outputs.map(({ path, content }) => [path, content] as const)),
  );
  const mappedTexts = snapshots.flatMap(({ built }) => textsOf(built));
  const hashes = snapshots.flatMap(({ locked }) => itemsOf(locked));
  const texts = new Map(hashes.map(({ hash }, index) => [hash, mappedTexts[index]?.text]));
  for (const [index, { branchesHash }] of hashes.entries())
    if (branchesHash) texts.set(branchesHash, mappedTexts[index]?.template?.text);
  let hashedLogic: Map<string, string> | undefined;
  return {
    // Unlike a stored lock, a compilation with no `inputs` is known to have no logic.
    agents: new Map(snapshots.map(({ built, locked }) => [built.name, { ...locked, inputs: locked.inputs ?? [] }])),
    outputOf: ({ path }) => outputs.get(path),
    textOf(_agent, hash) {
      if (texts.has(hash)) return texts.get(hash);
      hashedLogic ??= new Map(
        snapshots.flatMap(({ built }) => hashedLogicOf(built)).map((text) => [contentHash(text), text]),
      );
      return hashedLogic.get(hash);
    },
  };
}
