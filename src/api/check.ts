import { BOOLEAN } from '../base/read-options.js';
import type { Result } from '../snapshot/result.js';
import { type CheckOptions, readProjectOptions } from './context/options.js';
import { ProjectFolder } from './context/project-folder.js';
import { guarded } from './context/results.js';
import { reuseSavedResult } from './context/saved-result.js';

/** Fails on errors, and on outputs or a lock that a build would change. Without `fix` it writes only the cache. */
export function check(given: CheckOptions = {}): Promise<Result> {
  return guarded(async () => {
    const options = readProjectOptions<Pick<CheckOptions, 'fix'>>(given, { fix: BOOLEAN });
    const folder = new ProjectFolder(options);
    const fixes = options.fix ? await (await import('./check-workspace.js')).fixFolder(folder) : {};
    const result = reuseSavedResult(folder) ?? (await (await import('./check-workspace.js')).checkFolder(folder));
    return { ...result, ...fixes };
  });
}
