import type { Problem } from '../../base/diagnostic.js';
import type { ProblemList } from '../../base/problem-list.js';
import { isSameAgent } from '../lock/lock.js';
import type { StoredLock } from '../lock/read-lock.js';
import type { Comparison } from '../result.js';
import type { Plan, Step } from './plan.js';

const REBUILD = 'run `promptc build`, and commit the result';

const LOCK_STATES: Record<StoredLock['state'], string> = {
  absent: 'does not exist',
  valid: 'is out of date',
  conflicted: 'has merge conflict markers',
  damaged: 'is damaged',
  newer: 'is from a newer promptc',
};

/** Reports the lock if it would change, and returns the agents for which it would. */
export function reportLockDrift(
  plan: Plan,
  stored: StoredLock,
  lockName: string,
  problems: ProblemList,
): ReadonlySet<string> {
  if (plan.isLockCurrent) return new Set();
  const names = new Set([...plan.lock.agents.keys(), ...stored.lock.agents.keys()]);
  const hasEntries = !plan.lock.paths && !stored.lock.paths;
  const stale = [...names].filter(
    (name) => hasEntries && !isSameAgent(plan.lock.agents.get(name), stored.lock.agents.get(name)),
  );
  const problem: Problem = {
    code: 'snapshot-drift',
    at: lockName,
    message: `${lockName} ${LOCK_STATES[stored.state]}`,
    help: REBUILD,
  };
  if (!stale.length) problems.report(problem);
  for (const agent of stale) problems.reportFor(agent)(problem);
  return new Set(stale);
}

function describeStep({ path, state, refusal }: Step): Omit<Problem, 'code'> {
  const states = {
    missing: 'is missing',
    outdated: 'is out of date',
    foreign: 'differs',
    'left-over': 'is left over from a removed agent or target',
  };
  return refusal ?? { at: path, message: `${path} ${states[state]}`, help: REBUILD };
}

/** Outdated outputs are not listed for `staleAgents`, whose entries in the lock were reported already. */
export function reportOutputDrift(
  steps: readonly Step[],
  staleAgents: ReadonlySet<string>,
  problems: ProblemList,
): void {
  for (const step of steps) {
    if (step.state !== 'outdated' || !staleAgents.has(step.agent))
      problems.reportFor(step.agent)({ code: 'snapshot-drift', ...describeStep(step) });
  }
}

/** Under `lock: paths` the outputs are the snapshot. These steps change it, unlike one that restores a deleted file. */
export function stepsThatChangeSnapshot(steps: readonly Step[], { agents }: Comparison): Step[] {
  const unchanged = agents.flatMap(({ outputs }) => outputs.filter(({ status }) => status === 'unchanged'));
  const asBefore = new Set(unchanged.map(({ path }) => path));
  return steps.filter(({ path, state, refusal }) => !refusal && (state !== 'missing' || !asBefore.has(path)));
}
