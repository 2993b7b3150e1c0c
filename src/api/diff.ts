import { TEXT } from '../base/read-options.js';
import type { Result } from '../snapshot/result.js';
import { baselineAt } from './context/git-baseline.js';
import { type DiffOptions, readProjectOptions } from './context/options.js';
import { guarded, resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { Workspace } from './context/workspace.js';

/** Reports what differs from the previous build, or from the sources at `base`. It writes only the cache. */
export function diff(given: DiffOptions = {}): Promise<Result> {
  return guarded(async () => {
    const options = readProjectOptions<Pick<DiffOptions, 'base'>>(given, { base: TEXT });
    const { base } = options;
    const workspace = new Workspace(options);
    const context = await RunContext.of(workspace);
    if (base === undefined) context.checkLock();
    const compare = (): ReturnType<RunContext['compareWith']> =>
      base === undefined ? context.compareWithLastBuild(true) : context.compareWith(baselineAt(base, context), true);
    const comparison = context.hasErrors ? undefined : compare();
    const edited = comparison ? context.editedOutputs() : [];
    workspace.saveCache();
    return { ...resultSoFar(context.compilation, options), ...comparison, ...(edited.length > 0 && { edited }) };
  });
}
