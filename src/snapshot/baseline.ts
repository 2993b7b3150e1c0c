import type { BuiltAgent } from '../compiler/compile-agent.js';
import { contentHash, type Lock, type LockedAgent } from './lock.js';

/** What a build is compared with. Its texts may be unknown: then the lock alone gives fragments and deltas. */
export interface Baseline {
  readonly agents: ReadonlyMap<string, LockedAgent>;
  promptOf(agent: string): string | undefined;
  textOf(agent: string, hash: string): string | undefined;
}

/** A built agent with its entry in the lock. */
export interface Snapshot {
  readonly built: BuiltAgent;
  readonly locked: LockedAgent;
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
  const prompts = new Map<string, string | undefined>();
  let byHash: Map<string, string> | undefined;
  const promptOf = (agent: string): string | undefined => {
    const [output] = agents.get(agent)?.outputs ?? [];
    if (output && !prompts.has(agent)) {
      const text = readOutput(output.path)?.replaceAll('\r\n', '\n');
      prompts.set(agent, text !== undefined && contentHash(text) === output.hash ? text : undefined);
    }
    return prompts.get(agent);
  };
  return {
    agents,
    promptOf,
    textOf(agent, hash) {
      const locked = agents.get(agent);
      const text = locked && fragmentTextIn(promptOf(agent) ?? '', locked, hash);
      if (text !== undefined && contentHash(text) === hash) return text;
      byHash ??= new Map(otherTexts.map((other) => [contentHash(other), other]));
      return byHash.get(hash);
    },
  };
}

/** A compilation that is still in memory. */
export function compiledBaseline(snapshots: readonly Snapshot[]): Baseline {
  const prompts = new Map(snapshots.map(({ built }) => [built.name, built.prompt.text]));
  const passages = snapshots.flatMap(({ built }) => [...built.parts, ...built.tools, ...built.reminders]);
  const hashes = snapshots.flatMap(({ locked }) => [...locked.fragments, ...locked.tools, ...locked.reminders]);
  const texts = new Map(hashes.map(({ hash }, index) => [hash, passages[index]?.text]));
  return {
    agents: new Map(snapshots.map(({ built, locked }) => [built.name, locked])),
    promptOf: (agent) => prompts.get(agent),
    textOf: (_agent, hash) => texts.get(hash),
  };
}
