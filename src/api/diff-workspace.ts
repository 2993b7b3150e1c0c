import type { Result } from '../snapshot/result.js';
import { baselineAt } from './context/git-baseline.js';
import type { DiffOptions } from './context/options.js';
import type { ProjectFolder } from './context/project-folder.js';
import { resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { Workspace } from './context/workspace.js';

export async function diffFolder(folder: ProjectFolder, options: DiffOptions): Promise<Result> {
  const { base } = options;
  const workspace = Workspace.in(folder);
  const context = await RunContext.of(workspace);
  if (base === undefined) context.checkLock();
  const compare = (): ReturnType<RunContext['compareWith']> =>
    base === undefined ? context.compareWithLastBuild(true) : context.compareWith(baselineAt(base, context), true);
  const comparison = context.hasErrors ? undefined : compare();
  const edited = comparison ? context.editedOutputs() : [];
  workspace.saveCache();
  return { ...resultSoFar(context.compilation, options), ...comparison, ...(edited.length > 0 && { edited }) };
}
