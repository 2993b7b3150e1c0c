import { BOOLEAN, listType, PATH } from '../base/read-options.js';
import { readProjectOptions } from './context/options.js';
import { openProject } from './context/project.js';
import { guarded } from './context/results.js';
import type { PullOptions, PullResult } from './pull/options.js';

/** Moves the edits that were made in outputs into the sources. Unless a build would then give them back, it writes nothing. */
export async function pull(given: PullOptions = {}): Promise<PullResult> {
  const result = await guarded(async () => {
    const options = readProjectOptions<Pick<PullOptions, 'files' | 'shared'>>(given, {
      files: listType('a list of paths', PATH.convert),
      shared: BOOLEAN,
    });
    const project = openProject({ ...options, agents: [] });
    return (await import('./pull/run-pull.js')).runPull(project, options);
  });
  return { pulled: [], ...result };
}
