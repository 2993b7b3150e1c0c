import { compareNaturally } from '../base/order.js';
import { acquireMutex } from '../io/mutex.js';
import { FileChanged } from '../io/write-files.js';
import type { Result } from '../snapshot/result.js';
import type { BuildOptions } from './context/options.js';
import { clearTemporaryFiles, type OpenedProject, openProject, type ProjectOptions } from './context/project.js';
import { failureOf, resultSoFar } from './context/results.js';
import { readSavedBuild, resultIfUnchanged } from './context/saved-result.js';
import type { Compiled } from './steps/compile.js';

const MOST_ATTEMPTS = 3;

interface Build {
  readonly project: OpenedProject;
  /** Absent if a saved result was reused, or the project could not be read. */
  readonly compilation?: Compiled;
  readonly result: Result;
}

function joined(first: Result, second: Result): Result {
  const changed = first.agents.filter(({ status }) => status !== 'unchanged');
  const others = second.agents.filter(({ name }) => !changed.some((agent) => agent.name === name));
  return {
    ...second,
    agents: [...changed, ...others].sort((a, b) => compareNaturally(a.name, b.name)),
    edits: [...first.edits, ...second.edits],
    written: [...new Set([...first.written, ...second.written])],
    removed: [...first.removed, ...second.removed],
    backups: [...first.backups, ...second.backups],
  };
}

/** One build. A watcher passes the project of its last one, and then keeps the cache in memory. */
export async function runBuild(
  options: BuildOptions & ProjectOptions,
  watched?: OpenedProject,
  attempt = 1,
): Promise<Build> {
  const project = openProject(options, watched);
  const release = await acquireMutex(project.state, () => options.onProgress?.('waiting for another build'));
  /** Present if a block has changed the source of a mirror, whose copies then need a build of their own. */
  let first: Result | undefined;
  try {
    const saved = watched ? undefined : readSavedBuild(project);
    const unchanged = resultIfUnchanged(saved, project);
    if (unchanged) return { project, result: unchanged };
    const steps = await import('./steps/index.js');

    const compilation = await steps.compile(project, saved);
    const previous = steps.readPrevious(project, compilation);
    if (compilation.hasErrors || previous.hasErrors)
      return { project, compilation, result: resultSoFar(compilation, options, previous.findings) };

    const plan = steps.planWrites(compilation, previous, project);
    const report = steps.compare(compilation, previous, project);
    const verdict = resultSoFar(compilation, options, [
      ...previous.findings,
      ...plan.findings,
      ...(options.force ? [] : plan.refusals),
      ...(options.frozen ? steps.findFrozenChanges(plan, report, previous, project.lockName) : []),
    ]);
    const result = { ...verdict, ...report, ...(verdict.ok && steps.apply(plan, project)) };

    const sources = [...compilation.layouts.keys()].map((agent) => agent.mirror?.ref.realPath);
    if (result.ok && plan.steps.some(({ realPath }) => sources.includes(realPath))) first = result;
    else if (!watched) steps.rememberResult(result, plan, compilation, project);
    if (!first) return { project, compilation, result };
  } catch (error) {
    if (!(error instanceof FileChanged) || attempt === MOST_ATTEMPTS) return { project, result: failureOf(error) };
  } finally {
    if (!watched) {
      project.cache.save();
      clearTemporaryFiles(project);
    }
    release();
  }
  // Without `first`, a file was saved during the build, so nothing was written.
  if (first && attempt === MOST_ATTEMPTS) return { project, result: first };
  const next = await runBuild(options, watched && project, attempt + 1);
  return first ? { ...next, result: joined(first, next.result) } : next;
}
