import type { Manifest } from '../../compiler/model.js';
import type { Snapshot } from './lock.js';
import { isSameAgent, type Lock } from './lock.js';
import { hasSamePaths, pathsOf } from './paths-lock.js';
import type { StoredLock } from './read-lock.js';

export interface LockInput {
  readonly stored: StoredLock;
  readonly snapshots: readonly Snapshot[];
  /** Whether the agents that have no snapshot are gone, or merely not asked for. */
  readonly isWholeProject: boolean;
  readonly manifest: Pick<Manifest, 'lock' | 'agents' | 'mirrors'>;
}

/** A build of some agents keeps the stored format, since it cannot give the others' entries in the new one. */
function listsOnlyPaths({ stored: { lock }, isWholeProject, manifest }: LockInput): boolean {
  if (isWholeProject || (!lock.paths && !lock.agents.size)) return manifest.lock === 'paths';
  return lock.paths !== undefined;
}

/** The lock after this build. It lists no mirror's files, or two branches that each add a source could conflict in it. */
export function nextLock(input: LockInput, isStillImported: (path: string) => boolean): Lock {
  const { isWholeProject, manifest } = input;
  const snapshots = input.snapshots.filter(({ built }) => !built.agent.mirror);
  const old = isWholeProject ? undefined : input.stored.lock;
  const imported = old?.imported.filter(({ path }) => isStillImported(path)) ?? [];
  if (!listsOnlyPaths(input)) {
    const fresh = snapshots.map(({ built, locked }) => [built.name, locked] as const);
    return { agents: new Map([...(old?.agents ?? []), ...fresh]), imported };
  }
  // Abstract agents are listed too: in the manifest, one may be all that stands between two branches' additions.
  const inOrder = manifest.agents
    .filter(({ mirror }) => !mirror)
    .map(({ name }): [string, readonly string[]] => [name, []]);
  const paths = new Map([...inOrder, ...(old?.paths ?? []), ...pathsOf(snapshots.map(({ built }) => built))]);
  return { agents: new Map(), paths, imported };
}

export function isSameLock(next: Lock, stored: Lock): boolean {
  if (next.imported.length !== stored.imported.length) return false;
  if (next.paths || stored.paths) return Boolean(next.paths && stored.paths && hasSamePaths(next.paths, stored.paths));
  return (
    next.agents.size === stored.agents.size &&
    [...next.agents].every(([name, agent]) => isSameAgent(agent, stored.agents.get(name)))
  );
}
