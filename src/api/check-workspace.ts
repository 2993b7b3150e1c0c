import { ignoredByGit } from '../io/git.js';
import { reportLockDrift, reportOutputDrift } from '../snapshot/plan/drift.js';
import type { Plan } from '../snapshot/plan/plan.js';
import type { Result } from '../snapshot/result.js';
import type { ProjectFolder } from './context/project-folder.js';
import { resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { saveResult } from './context/saved-result.js';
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

/** Goes on from what was read while looking for a saved result. */
export async function checkFolder(folder: ProjectFolder): Promise<Result> {
  const { options } = folder;
  const workspace = Workspace.in(folder);
  const files = workspace.open(folder.observations);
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

/** Writes the diagnostics' fixes to the sources and the manifest. */
export async function fixFolder(folder: ProjectFolder): Promise<Partial<Result>> {
  const workspace = Workspace.in(folder);
  const { applyFixes } = await import('./apply-fixes.js');
  return applyFixes(async () => {
    const { compilation, files } = await RunContext.of(workspace);
    return { problems: compilation.problems, files };
  }, folder.options.agents);
}
