import type { FileSystem } from '../compiler/files/file-system.js';
import { reportLockDrift } from '../snapshot/drift.js';
import type { Result } from '../snapshot/result.js';
import { applyPlan, sweep } from './apply-plan.js';
import { acquireMutex, type Mutex } from './mutex.js';
import type { BuildOptions } from './options.js';
import { recallSettled, saveSettled } from './settled.js';
import { Survey } from './survey.js';
import { guarded, verdictOf } from './verdict.js';
import { Workspace } from './workspace.js';

function buildSurveyed(survey: Survey, options: BuildOptions): Result {
  const { compilation, history, workspace } = survey;
  survey.checkLock();
  if (survey.hasErrors) return verdictOf(compilation, options);

  const plan = survey.plan();
  for (const { objection, agent } of options.force ? [] : plan.steps) {
    if (objection) compilation.problems.reportFor(agent)({ code: 'output-modified', ...objection });
  }
  if (options.frozen) reportLockDrift(plan, history.stored, workspace.lockName, compilation.problems);
  const result = { ...verdictOf(compilation, options), ...survey.compareWithLastBuild() };
  return result.ok ? { ...result, ...applyPlan(survey, plan) } : result;
}

/** Holds the mutex from reading to writing. */
async function exclusively<Value>(workspace: Workspace, work: (mutex: Mutex) => Promise<Value>): Promise<Value> {
  const mutex = await acquireMutex(workspace.state, () => workspace.options.onProgress?.('waiting for another build'));
  try {
    return await work(mutex);
  } finally {
    mutex.release();
  }
}

interface Built {
  readonly result: Result;
  readonly survey: Survey;
}

async function buildAnew(workspace: Workspace, files: FileSystem, { wasAbandoned }: Mutex): Promise<Built> {
  const survey = await Survey.of(workspace, files);
  if (wasAbandoned) sweep(survey);
  return { result: buildSurveyed(survey, workspace.options), survey };
}

/** One of a watcher's builds. @internal */
export function buildOnce(workspace: Workspace, files: FileSystem): Promise<Built> {
  return exclusively(workspace, (mutex) => buildAnew(workspace, files, mutex));
}

/** Compiles, writes the outputs and the lock, and reports what changed. With errors it writes neither. */
export function build(options: BuildOptions = {}): Promise<Result> {
  return guarded(() => {
    const workspace = new Workspace(options);
    return exclusively(workspace, async (mutex) => {
      const files = workspace.open();
      const settled = mutex.wasAbandoned ? undefined : recallSettled(workspace);
      if (settled) return settled;
      const { result, survey } = await buildAnew(workspace, files, mutex);
      workspace.saveCache();
      saveSettled(survey, result);
      return result;
    });
  });
}
