import { OPTIONAL, parseOptions } from '../base/options.js';
import type { Result } from '../snapshot/result.js';
import { failureOf } from './context/results.js';

export interface AdoptOptions {
  /** The manifest to add to or create, or its folder. By default it is the nearest in the repository, else a new one here. */
  readonly config?: string | undefined;
  /** Files and folders to search. By default it is the folder of `config`, else the working folder. */
  readonly paths?: readonly string[] | undefined;
  /** Globs of the files to leave out, from the manifest's folder. */
  readonly exclude?: readonly string[] | undefined;
  /** Say what would be adopted, and write nothing. */
  readonly dryRun?: boolean | undefined;
  /** Let warnings fail the run. */
  readonly strict?: boolean | undefined;
}

/** Paths are from the manifest's folder. */
export interface AdoptResult extends Result {
  readonly adopted: readonly {
    readonly name: string;
    /** The original, which builds write from now on. */
    readonly path: string;
    readonly source: string;
    readonly target: string;
  }[];
  /** The agent files that were left as they are. */
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];
}

const OPTIONS = {
  config: OPTIONAL.path,
  paths: OPTIONAL.paths,
  exclude: OPTIONAL.texts,
  dryRun: OPTIONAL.boolean,
  strict: OPTIONAL.boolean,
};

/** @internal */
export async function adoptWithProgress(
  given: AdoptOptions,
  onProgress: (activity: string) => void,
): Promise<AdoptResult> {
  try {
    const { config, paths = [], exclude = [], dryRun = false, strict = false } = parseOptions(given, OPTIONS);
    const { addToProject, adoptPlace } = await import('./add-to-project.js');
    const { planAdoption } = await import('../import/adopt/index.js');
    const place = adoptPlace(config);
    // No new agent has a budget, so no token has to be counted.
    const options = { exclude, dryRun, strict, onProgress, tokenizer: () => () => 0 };
    return await addToProject(planAdoption, paths.length ? paths : [config ? place.folder : '.'], place, options);
  } catch (error) {
    return { ...failureOf(error), adopted: [], skipped: [] };
  }
}

/** Takes over a repository's agent files as they are: each gets a source from which a build gives it back. */
export function adopt(options: AdoptOptions = {}): Promise<AdoptResult> {
  return adoptWithProgress(options, () => {});
}
