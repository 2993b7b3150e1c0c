import type { FileSystem } from '../compiler/files/file-system.js';
import { reportLockDrift } from '../snapshot/drift.js';
import type { Result } from '../snapshot/result.js';
import { applyPlan, sweep } from './apply-plan.js';
import { acquireMutex } from './mutex.js';
import type { BuildOptions } from './options.js';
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

/** One build, with the mutex held from reading to writing. @internal */
export async function buildOnce(
  workspace: Workspace,
  options: BuildOptions,
  files: FileSystem = workspace.open(),
): Promise<{ readonly result: Result; readonly survey: Survey }> {
  const mutex = await acquireMutex(workspace.state, () => workspace.options.onProgress?.('waiting for another build'));
  try {
    const survey = await Survey.of(workspace, files);
    if (mutex.wasAbandoned) sweep(survey);
    return { result: buildSurveyed(survey, options), survey };
  } finally {
    mutex.release();
  }
}

/** Compiles, writes the outputs and the lock, and reports what changed. With errors it writes neither. */
export function build(options: BuildOptions = {}): Promise<Result> {
  return guarded(async () => {
    const workspace = new Workspace(options);
    const { result } = await buildOnce(workspace, options);
    workspace.saveCache();
    return result;
  });
}
