import type { FileSystem } from '../base/files/file-system.js';
import { readOwnFile } from '../io/disk-host.js';
import { ignoredByGit } from '../io/git.js';
import type { Mutex } from '../io/mutex.js';
import { FileChanged } from '../io/write-files.js';
import { reportLockDrift, reportOutputDrift, stepsThatChangeSnapshot } from '../snapshot/plan/drift.js';
import type { Plan } from '../snapshot/plan/plan.js';
import type { Comparison, Result } from '../snapshot/result.js';
import { applyPlan, sweep } from './apply-plan.js';
import type { BuildOptions } from './context/options.js';
import type { ProjectFolder } from './context/project-folder.js';
import { resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { saveResult } from './context/saved-result.js';
import { Workspace } from './context/workspace.js';

const MOST_ATTEMPTS = 3;

/** Reports that the build would change the lock or, under `lock: paths`, an output that git keeps in its place. */
function reportNewSnapshot({ compilation, history, workspace }: RunContext, plan: Plan, comparison: Comparison): void {
  reportLockDrift(plan, history.stored, workspace.lockName, compilation.problems);
  const steps = plan.lock.paths ? stepsThatChangeSnapshot(plan.steps, comparison) : [];
  const ignored = ignoredByGit(
    steps.map(({ realPath }) => realPath),
    () => {},
  );
  reportOutputDrift(
    steps.filter(({ realPath }) => !ignored.has(realPath)),
    new Set(),
    compilation.problems,
  );
}

function buildCompiled(context: RunContext, options: BuildOptions): Result {
  const { compilation } = context;
  context.checkLock();
  if (context.hasErrors) return resultSoFar(compilation, options);

  const plan = context.plan();
  for (const { refusal, agent } of options.force ? [] : plan.steps) {
    if (refusal) compilation.problems.reportFor(agent)({ code: 'output-modified', ...refusal });
  }
  const comparison = context.compareWithLastBuild();
  if (options.frozen) reportNewSnapshot(context, plan, comparison);
  const result = { ...resultSoFar(compilation, options), ...comparison };
  return result.ok ? { ...result, ...applyPlan(context, plan) } : result;
}

interface Built {
  readonly result: Result;
  readonly context: RunContext;
}

/** If a file is saved during the build, nothing is written, and the build starts again with that file's new content. */
async function buildAnew(workspace: Workspace, files: FileSystem, { wasAbandoned }: Mutex): Promise<Built> {
  for (let attempt = 1; ; attempt++) {
    const context = await RunContext.of(workspace, files);
    if (wasAbandoned) sweep(context);
    try {
      return { result: buildCompiled(context, workspace.options), context };
    } catch (error) {
      if (!(error instanceof FileChanged) || attempt === MOST_ATTEMPTS) throw error;
      workspace.observations.note('own', error.realPath, readOwnFile(error.realPath, workspace.place.folder));
    }
  }
}

/** One of a watcher's builds. @internal */
export function buildOnce(workspace: Workspace, files: FileSystem): Promise<Built> {
  return workspace.exclusively((mutex) => buildAnew(workspace, files, mutex));
}

/** Goes on from what was read while looking for a saved result. */
export async function buildFolder(folder: ProjectFolder, mutex: Mutex): Promise<Result> {
  const workspace = Workspace.in(folder);
  const { result, context } = await buildAnew(workspace, workspace.open(folder.observations), mutex);
  workspace.saveCache();
  saveResult(context, result);
  return result;
}
