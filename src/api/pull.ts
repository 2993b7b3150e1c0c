import { BOOLEAN, listType, PATH } from '../base/read-options.js';
import type { Result } from '../snapshot/result.js';
import { type Options, readProjectOptions } from './context/options.js';
import { ProjectFolder } from './context/project-folder.js';
import { guarded } from './context/results.js';

export interface PullOptions extends Pick<Options, 'config' | 'strict' | 'cache'> {
  /** The outputs to pull from, as paths from the working folder. By default, every output that was edited. */
  readonly files?: readonly string[] | undefined;
  /** Also change fragments and settings that other agents use. */
  readonly shared?: boolean | undefined;
}

/** `written` lists the sources that were changed, and `agents` and `edits` say how. */
export interface PullResult extends Result {
  /** The outputs whose edits are now in the sources. */
  readonly pulled: readonly string[];
}

/** Moves the edits that were made in outputs into the sources. Unless a build would then give them back, it writes nothing. */
export async function pull(given: PullOptions = {}): Promise<PullResult> {
  const result = await guarded(async () => {
    const options = readProjectOptions<Pick<PullOptions, 'files' | 'shared'>>(given, {
      files: listType('a list of paths', PATH.convert),
      shared: BOOLEAN,
    });
    const folder = new ProjectFolder({ ...options, agents: [] });
    return (await import('./pull-workspace.js')).pullFolder(folder, options);
  });
  return { pulled: [], ...result };
}
