import type { Finding } from '../../base/problem-list.js';
import { ignoredByGit } from '../../io/git/git.js';
import { lockDrift, outputDrift, stepsThatChangeSnapshot } from '../../snapshot/plan/drift.js';
import type { Plan, Step } from '../../snapshot/plan/plan.js';
import type { Comparison } from '../../snapshot/result.js';
import { lockPathOf, type OpenedProject } from '../context/project.js';
import type { Previous } from './previous.js';

/** If git fails, every file has to be up to date, so a failure cannot hide drift. */
function ignoredAmong(files: readonly Pick<Step, 'realPath'>[]): Set<string> {
  return ignoredByGit(files.map(({ realPath }) => realPath));
}

/** What a build would change. Files that git ignores are no drift, and are listed apart. */
export function findDrift(
  plan: Plan,
  { stored }: Previous,
  project: OpenedProject,
): { readonly drift: Finding[]; readonly staleIgnored: string[] } {
  const lock = { path: project.lockName, realPath: lockPathOf(project) };
  const stale = plan.isLockCurrent ? plan.steps : [...plan.steps, lock];
  const ignored = ignoredAmong(stale);
  const ofLock = ignored.has(lock.realPath) ? [] : lockDrift(plan, stored, lock.path);
  // An agent whose entry in the lock is reported needs no second error for each outdated output.
  const reported = new Set(ofLock.map(({ agent }) => agent));
  const steps = plan.steps.filter(
    ({ realPath, state, agent }) => !ignored.has(realPath) && !(state === 'outdated' && reported.has(agent)),
  );
  return {
    drift: [...ofLock, ...steps.map(outputDrift)],
    staleIgnored: stale.filter(({ realPath }) => ignored.has(realPath)).map(({ path }) => path),
  };
}

/** How a build would change the lock or, under `lock: paths` or in a mirror, an output that git keeps in its place. */
export function findFrozenChanges(plan: Plan, report: Comparison, { stored }: Previous, lockName: string): Finding[] {
  const steps = stepsThatChangeSnapshot(plan.steps, report).filter(({ isMirrored }) => plan.lock.paths || isMirrored);
  const ignored = ignoredAmong(steps);
  const kept = steps.filter(({ realPath }) => !ignored.has(realPath));
  return [...lockDrift(plan, stored, lockName), ...kept.map(outputDrift)];
}
