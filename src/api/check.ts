import { reportLockDrift, reportOutputDrift } from '../snapshot/drift.js';
import type { Plan } from '../snapshot/plan.js';
import type { Result } from '../snapshot/result.js';
import { type Options, readProjectOptions } from './context/options.js';
import { guarded, resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { reuseSavedResult, saveResult } from './context/saved-result.js';
import { Workspace } from './context/workspace.js';

/** Reports what a build would change. Files that git ignores are no drift, and their paths are returned instead. */
async function reportDrift({ workspace, history, compilation }: RunContext, plan: Plan): Promise<string[]> {
  const { lockPath, lockName } = workspace;
  const { ignoredByGit } = await import('../io/git.js');
  // If git fails, every file has to be up to date, so a failure cannot hide drift.
  const ignored = ignoredByGit([lockPath, ...plan.steps.map(({ realPath }) => realPath)], () => {});
  const staleAgents = ignored.has(lockPath)
    ? new Set<string>()
    : reportLockDrift(plan, history.stored, lockName, compilation.problems);
  reportOutputDrift(
    plan.steps.filter(({ realPath }) => !ignored.has(realPath)),
    staleAgents,
    compilation.problems,
  );
  return [
    ...plan.steps.filter(({ realPath }) => ignored.has(realPath)).map(({ path }) => path),
    ...(ignored.has(lockPath) && !plan.isLockCurrent ? [lockName] : []),
  ];
}

/** Fails on errors, and on outputs or a lock that a build would change. It writes only the cache. */
export function check(given: Options = {}): Promise<Result> {
  return guarded(async () => {
    const options = readProjectOptions(given, {});
    const workspace = new Workspace(options);
    const files = workspace.open();
    const saved = reuseSavedResult(workspace);
    if (saved) return saved;
    const context = await RunContext.of(workspace, files);
    context.checkLock();
    const comparison = context.hasErrors ? undefined : context.compareWithLastBuild();
    const plan = comparison && context.plan();
    const isUpToDate = plan?.isLockCurrent && !plan.steps.length;
    const staleIgnored = plan && !isUpToDate ? await reportDrift(context, plan) : [];
    const result = {
      ...resultSoFar(context.compilation, options),
      ...comparison,
      ...(staleIgnored.length > 0 && { staleIgnored }),
    };
    workspace.saveCache();
    if (isUpToDate) saveResult(context, result);
    return result;
  });
}
