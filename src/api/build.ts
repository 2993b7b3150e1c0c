import type { FileSystem } from '../base/files/file-system.js';
import { BOOLEAN } from '../base/read-options.js';
import { readOwnFile } from '../io/disk-host.js';
import { ignoredByGit } from '../io/git.js';
import { acquireMutex, type Mutex } from '../io/mutex.js';
import { FileChanged } from '../io/write-files.js';
import { reportLockDrift, reportOutputDrift, stepsThatChangeSnapshot } from '../snapshot/drift.js';
import type { Plan } from '../snapshot/plan.js';
import type { Comparison, Result } from '../snapshot/result.js';
import { applyPlan, sweep } from './apply-plan.js';
import { type BuildOptions, readProjectOptions } from './context/options.js';
import { guarded, resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { reuseSavedResult, saveResult } from './context/saved-result.js';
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

/** Holds the mutex from reading to writing. @internal */
export async function exclusively<Value>(workspace: Workspace, work: (mutex: Mutex) => Promise<Value>): Promise<Value> {
  const mutex = await acquireMutex(workspace.state, () => workspace.options.onProgress?.('waiting for another build'));
  try {
    return await work(mutex);
  } finally {
    mutex.release();
  }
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
  return exclusively(workspace, (mutex) => buildAnew(workspace, files, mutex));
}

/** Compiles, writes the outputs and the lock, and reports what changed. With errors it writes neither. */
export function build(given: BuildOptions = {}): Promise<Result> {
  return guarded(() => {
    const options = readProjectOptions<Pick<BuildOptions, 'force' | 'frozen'>>(given, {
      force: BOOLEAN,
      frozen: BOOLEAN,
    });
    const workspace = new Workspace(options);
    return exclusively(workspace, async (mutex) => {
      const files = workspace.open();
      const saved = mutex.wasAbandoned ? undefined : reuseSavedResult(workspace);
      if (saved) return saved;
      const { result, context } = await buildAnew(workspace, files, mutex);
      workspace.saveCache();
      saveResult(context, result);
      return result;
    });
  });
}
