import { OPTIONAL, parseOptions } from '../base/options.js';
import { PROJECT_OPTIONS } from './context/options.js';
import { openProject } from './context/project.js';
import { guarded } from './context/results.js';
import type { PullOptions, PullResult } from './pull/options.js';

/** Moves the edits that were made in outputs into the sources. Unless a build would then give them back, it writes nothing. */
export async function pull(given: PullOptions = {}): Promise<PullResult> {
  const result = await guarded(async () => {
    const options = parseOptions(given, { ...PROJECT_OPTIONS, files: OPTIONAL.paths, shared: OPTIONAL.boolean });
    const project = openProject({ ...options, agents: [] });
    return (await import('./pull/run-pull.js')).runPull(project, options);
  });
  return { pulled: [], ...result };
}
