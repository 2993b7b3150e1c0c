import { reportLockDrift, reportOutputDrift } from '../snapshot/drift.js';
import type { Result } from '../snapshot/result.js';
import type { Options } from './options.js';
import { Survey } from './survey.js';
import { guarded, verdictOf } from './verdict.js';
import { Workspace } from './workspace.js';

async function reportDrift(survey: Survey): Promise<void> {
  const { workspace, history, compilation } = survey;
  const plan = survey.plan();
  if (plan.isLockCurrent && !plan.steps.length) return;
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
    const survey = await Survey.of(workspace);
    survey.checkLock();
    const comparison = survey.hasErrors ? undefined : survey.compareWithLastBuild();
    if (comparison) await reportDrift(survey);
    workspace.saveCache();
    return { ...verdictOf(survey.compilation, options), ...comparison };
  });
}
