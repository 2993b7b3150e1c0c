import { OPTIONAL, parseOptions } from '../base/options.js';
import type { Result } from '../snapshot/result.js';
import { type CheckOptions, PROJECT_OPTIONS } from './context/options.js';
import { clearTemporaryFiles, type OpenedProject, openProject } from './context/project.js';
import { guarded, resultSoFar } from './context/results.js';
import { readSavedBuild, resultIfUnchanged } from './context/saved-result.js';

/** A build's steps, with a report of the plan in place of applying it. */
async function checkProject(project: OpenedProject): Promise<Result> {
  const saved = readSavedBuild(project);
  const unchanged = resultIfUnchanged(saved, project);
  if (unchanged) return unchanged;
  const steps = await import('./steps/index.js');
  const compilation = await steps.compile(project, saved);
  const previous = steps.readPrevious(project, compilation);
  if (compilation.hasErrors || previous.hasErrors) return resultSoFar(compilation, project.options, previous.findings);

  const plan = steps.planWrites(compilation, previous, project);
  const report = steps.compare(compilation, previous, project);
  const { drift, staleIgnored } = steps.findDrift(plan, previous, project);
  const verdict = resultSoFar(compilation, project.options, [...previous.findings, ...plan.findings, ...drift]);
  if (plan.isLockCurrent && !plan.steps.length) steps.rememberResult(verdict, plan, compilation, project);
  return { ...verdict, ...report, ...(staleIgnored.length > 0 && { staleIgnored }) };
}

/** Writes the diagnostics' fixes to the sources and the manifest. */
async function fixProject(first: OpenedProject): Promise<Partial<Result>> {
  const [{ compile }, { applyFixes }] = await Promise.all([import('./steps/index.js'), import('./apply-fixes.js')]);
  return applyFixes(async () => {
    const project = openProject(first.options, first);
    return { problems: (await compile(project)).problems, files: project.files };
  }, first.options.agents);
}

/** Fails on errors, and on outputs or a lock that a build would change. Without `fix` it writes only the cache. */
export function check(given: CheckOptions = {}): Promise<Result> {
  return guarded(async () => {
    const options = parseOptions(given, { ...PROJECT_OPTIONS, fix: OPTIONAL.boolean });
    const fixes = options.fix ? await fixProject(openProject(options)) : {};
    const project = openProject(options);
    const result = await checkProject(project);
    project.cache.save();
    clearTemporaryFiles(project);
    return { ...result, ...fixes };
  });
}
