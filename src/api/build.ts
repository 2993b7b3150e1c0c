import { BOOLEAN } from '../base/read-options.js';
import type { Result } from '../snapshot/result.js';
import { type BuildOptions, readProjectOptions } from './context/options.js';
import { ProjectFolder } from './context/project-folder.js';
import { guarded } from './context/results.js';
import { reuseSavedResult } from './context/saved-result.js';

/** Compiles, writes the outputs and the lock, and reports what changed. With errors it writes neither. */
export function build(given: BuildOptions = {}): Promise<Result> {
  return guarded(() => {
    const options = readProjectOptions<Pick<BuildOptions, 'force' | 'frozen'>>(given, {
      force: BOOLEAN,
      frozen: BOOLEAN,
    });
    const folder = new ProjectFolder(options);
    return folder.exclusively(async (mutex) => {
      const saved = mutex.wasAbandoned ? undefined : reuseSavedResult(folder);
      return saved ?? (await import('./build-workspace.js')).buildFolder(folder, mutex);
    });
  });
}
