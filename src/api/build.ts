import { OPTIONAL, parseOptions } from '../base/options.js';
import type { Result } from '../snapshot/result.js';
import { type BuildOptions, PROJECT_OPTIONS } from './context/options.js';
import { guarded } from './context/results.js';
import { runBuild } from './run-build.js';

/** Compiles, writes the outputs and the lock, and reports what changed. With errors it writes neither. */
export function build(given: BuildOptions = {}): Promise<Result> {
  return guarded(async () => {
    const options = parseOptions(given, { ...PROJECT_OPTIONS, force: OPTIONAL.boolean, frozen: OPTIONAL.boolean });
    return (await runBuild(options)).result;
  });
}
