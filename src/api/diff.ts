import { markNew } from '../base/new-diagnostics.js';
import { OPTIONAL, parseOptions } from '../base/options.js';
import type { Result } from '../snapshot/result.js';
import { type DiffOptions, PROJECT_OPTIONS } from './context/options.js';
import { clearTemporaryFiles, type OpenedProject, openProject } from './context/project.js';
import { guarded, resultSoFar } from './context/results.js';

async function diffProject(project: OpenedProject, base: string | undefined): Promise<Result> {
  const steps = await import('./steps/index.js');
  const compilation = await steps.compile(project);
  const previous = steps.readPrevious(project, compilation);
  const needsLock = base === undefined;
  if (compilation.hasErrors || (needsLock && previous.hasErrors))
    return resultSoFar(compilation, project.options, needsLock ? previous.findings : []);

  const plan = steps.planWrites(compilation, previous, project);
  const edited = plan.steps.filter(({ state }) => state === 'edited').map(({ path }) => path);
  const notes = edited.length > 0 && { edited };
  if (needsLock) {
    const report = steps.compare(compilation, previous, project, { showsNewTexts: true });
    return { ...resultSoFar(compilation, project.options, previous.findings), ...report, ...notes };
  }
  const { baseline, findings, oldDiagnostics } = steps.baselineAt(base, compilation, project);
  const report = steps.compareWith(compilation, baseline, true);
  const result = resultSoFar(compilation, project.options, findings);
  return { ...result, diagnostics: markNew(result.diagnostics, oldDiagnostics), ...report, ...notes };
}

/** Reports what differs from the previous build, or from the sources at `base`. It writes only the cache. */
export function diff(given: DiffOptions = {}): Promise<Result> {
  return guarded(async () => {
    const options = parseOptions(given, { ...PROJECT_OPTIONS, base: OPTIONAL.text });
    const project = openProject(options);
    const result = await diffProject(project, options.base);
    project.cache.save();
    clearTemporaryFiles(project);
    return result;
  });
}
