import { reportLockDrift, reportOutputDrift } from '../snapshot/drift.js';
import type { Plan } from '../snapshot/plan.js';
import type { Result } from '../snapshot/result.js';
import type { Options } from './options.js';
import { recallSettled, saveSettled } from './settled.js';
import { Survey } from './survey.js';
import { guarded, verdictOf } from './verdict.js';
import { Workspace } from './workspace.js';

async function reportDrift({ workspace, history, compilation }: Survey, plan: Plan): Promise<void> {
  const { ignoredByGit } = await import('./git.js');
  const ignored = ignoredByGit(workspace.place.folder, [
    workspace.lockPath,
    ...plan.steps.map(({ realPath }) => realPath),
  ]);
  const stale = ignored.has(workspace.lockPath)
    ? new Set<string>()
    : reportLockDrift(plan, history.stored, workspace.lockName, compilation.problems);
  reportOutputDrift(
    plan.steps.filter(({ realPath }) => !ignored.has(realPath)),
    stale,
    compilation.problems,
  );
}

/** Fails on errors, and on outputs or a lock that a build would change. It writes only the cache. */
export function check(options: Options = {}): Promise<Result> {
  return guarded(async () => {
    const workspace = new Workspace(options);
    const files = workspace.open();
    const settled = recallSettled(workspace);
    if (settled) return settled;
    const survey = await Survey.of(workspace, files);
    survey.checkLock();
    const comparison = survey.hasErrors ? undefined : survey.compareWithLastBuild();
    const plan = comparison && survey.plan();
    const isUpToDate = plan?.isLockCurrent && !plan.steps.length;
    if (plan && !isUpToDate) await reportDrift(survey, plan);
    const result = { ...verdictOf(survey.compilation, options), ...comparison };
    workspace.saveCache();
    if (isUpToDate) saveSettled(survey, result);
    return result;
  });
}
