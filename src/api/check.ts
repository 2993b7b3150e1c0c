import { BOOLEAN } from '../base/read-options.js';
import { ignoredByGit } from '../io/git.js';
import { reportLockDrift, reportOutputDrift } from '../snapshot/drift.js';
import type { Plan } from '../snapshot/plan.js';
import type { Result } from '../snapshot/result.js';
import { type CheckOptions, readProjectOptions } from './context/options.js';
import { guarded, resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { reuseSavedResult, saveResult } from './context/saved-result.js';
import { Workspace } from './context/workspace.js';

/** Reports what a build would change. Files that git ignores are no drift, and their paths are returned instead. */
function reportDrift({ workspace, history, compilation }: RunContext, plan: Plan): string[] {
  const { lockPath, lockName } = workspace;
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

async function checkWorkspace(workspace: Workspace): Promise<Result> {
  const { options } = workspace;
  const files = workspace.open();
  const saved = reuseSavedResult(workspace);
  if (saved) return saved;
  const context = await RunContext.of(workspace, files);
  context.checkLock();
  const comparison = context.hasErrors ? undefined : context.compareWithLastBuild();
  const plan = comparison && context.plan();
  const isUpToDate = plan?.isLockCurrent && !plan.steps.length;
  const staleIgnored = plan && !isUpToDate ? reportDrift(context, plan) : [];
  const result = {
    ...resultSoFar(context.compilation, options),
    ...comparison,
    ...(staleIgnored.length > 0 && { staleIgnored }),
  };
  workspace.saveCache();
  // A build reuses the result, and must not do so while it still has the record to write.
  if (isUpToDate && JSON.stringify(plan.record) === context.history.recordText) saveResult(context, result);
  return result;
}

/** Fails on errors, and on outputs or a lock that a build would change. Without `fix` it writes only the cache. */
export function check(given: CheckOptions = {}): Promise<Result> {
  return guarded(async () => {
    const options = readProjectOptions<Pick<CheckOptions, 'fix'>>(given, { fix: BOOLEAN });
    const workspace = new Workspace(options);
    if (!options.fix) return checkWorkspace(workspace);
    const { applyFixes } = await import('./apply-fixes.js');
    const fixes = await applyFixes(async () => {
      const { compilation, files } = await RunContext.of(workspace);
      return { problems: compilation.problems, files };
    }, options.agents);
    return { ...(await checkWorkspace(workspace)), ...fixes };
  });
}
