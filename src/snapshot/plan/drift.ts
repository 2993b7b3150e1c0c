import type { Finding } from '../../base/problem-list.js';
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

const OUTPUT_STATES: Partial<Record<Step['state'], string>> = {
  missing: 'is missing',
  'left-over': 'is left over from a removed agent, target or source',
};

/** A finding for each agent whose entry would change, or else one for the whole lock. */
export function lockDrift(plan: Plan, stored: StoredLock, lockName: string): Finding[] {
  if (plan.isLockCurrent) return [];
  const names = new Set([...plan.lock.agents.keys(), ...stored.lock.agents.keys()]);
  const hasEntries = !plan.lock.paths && !stored.lock.paths;
  const stale = [...names].filter(
    (name) => hasEntries && !isSameAgent(plan.lock.agents.get(name), stored.lock.agents.get(name)),
  );
  const problem: Finding = {
    code: 'snapshot-drift',
    at: lockName,
    message: `${lockName} ${LOCK_STATES[stored.state]}`,
    help: REBUILD,
  };
  return stale.length ? stale.map((agent) => ({ ...problem, agent })) : [problem];
}

export function outputDrift({ path, state, refusal, agent }: Step): Finding {
  const fault = OUTPUT_STATES[state] ?? 'is out of date';
  return { code: 'snapshot-drift', agent, at: path, message: `${path} ${fault}`, help: REBUILD, ...refusal };
}

/** Under `lock: paths` the outputs are the snapshot. These steps change it, unlike one that restores a deleted file. */
export function stepsThatChangeSnapshot(steps: readonly Step[], { agents }: Comparison): Step[] {
  const unchanged = agents.flatMap(({ outputs }) => outputs.filter(({ status }) => status === 'unchanged'));
  const asBefore = new Set(unchanged.map(({ path }) => path));
  return steps.filter(({ path, state, refusal }) => !refusal && (state !== 'missing' || !asBefore.has(path)));
}
