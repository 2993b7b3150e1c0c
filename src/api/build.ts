import { BOOLEAN } from '../base/read-options.js';
import type { Result } from '../snapshot/result.js';
import { type BuildOptions, readProjectOptions } from './context/options.js';
import { guarded } from './context/results.js';
import { runBuild } from './run-build.js';

/** Compiles, writes the outputs and the lock, and reports what changed. With errors it writes neither. */
export function build(given: BuildOptions = {}): Promise<Result> {
  return guarded(async () => {
    const options = readProjectOptions<Pick<BuildOptions, 'force' | 'frozen'>>(given, {
      force: BOOLEAN,
      frozen: BOOLEAN,
    });
    return (await runBuild(options)).result;
  });
}
