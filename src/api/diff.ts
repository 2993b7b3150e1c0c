import { TEXT } from '../base/read-options.js';
import type { Result } from '../snapshot/result.js';
import { type DiffOptions, readProjectOptions } from './context/options.js';
import { ProjectFolder } from './context/project-folder.js';
import { guarded } from './context/results.js';

/** Reports what differs from the previous build, or from the sources at `base`. It writes only the cache. */
export function diff(given: DiffOptions = {}): Promise<Result> {
  return guarded(async () => {
    const options = readProjectOptions<Pick<DiffOptions, 'base'>>(given, { base: TEXT });
    const folder = new ProjectFolder(options);
    return (await import('./diff-workspace.js')).diffFolder(folder, options);
  });
}
