import { OPTIONAL, parseOptions } from '../base/options.js';
import type { Result } from '../snapshot/result.js';
import { failureOf } from './context/results.js';

export interface AdoptOptions {
  /** The manifest to add to or create, or its folder. By default it is the nearest in the repository, else a new one here. */
  readonly config?: string | undefined;
  /** Files and folders to take over. With none, nothing is copied, and the files that say the same are mirrored. */
  readonly paths?: readonly string[] | undefined;
  /** Globs of the files to leave out, from the manifest's folder. */
  readonly exclude?: readonly string[] | undefined;
  /** Say what would be adopted, and write nothing. */
  readonly dryRun?: boolean | undefined;
  /** Let warnings fail the run. */
  readonly strict?: boolean | undefined;
}

/** Paths are from the manifest's folder, and those of mirrors from its `root`. */
export interface AdoptResult extends Result {
  /** How many agent files were compared. This and the next four are for a run with no `paths`. */
  readonly compared: number;
  /** The entries that were added to the manifest. */
  readonly mirrors: readonly { readonly from: string | readonly string[]; readonly targets: unknown }[];
  readonly mirrored: readonly { readonly source: string; readonly path: string }[];
  readonly drifted: readonly { readonly paths: readonly string[]; readonly reason: string }[];
  readonly recurring: readonly { readonly text: string; readonly paths: readonly string[] }[];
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

const NOTHING = { adopted: [], skipped: [], compared: 0, mirrors: [], mirrored: [], drifted: [], recurring: [] };

/** @internal */
export async function adoptWithProgress(
  given: AdoptOptions,
  onProgress: (activity: string) => void,
): Promise<AdoptResult> {
  try {
    const { config, paths = [], exclude = [], dryRun = false, strict = false } = parseOptions(given, OPTIONS);
    const { addToProject, adoptPlace } = await import('./add-to-project.js');
    const place = adoptPlace(config);
    // No new agent has a budget, so no token has to be counted.
    const options = { exclude, dryRun, strict, onProgress, tokenizer: () => () => 0 };
    if (paths.length) {
      const { planAdoption } = await import('../import/adopt/index.js');
      return { ...NOTHING, ...(await addToProject(planAdoption, paths, place, options)) };
    }
    const { planSharing } = await import('../import/share/index.js');
    return { ...NOTHING, ...(await addToProject(planSharing, [place.folder], place, options)) };
  } catch (error) {
    return { ...NOTHING, ...failureOf(error) };
  }
}

/** Mirrors the agent files that say the same. With `paths` it takes files over: each gets a source that a build gives back. */
export function adopt(options: AdoptOptions = {}): Promise<AdoptResult> {
  return adoptWithProgress(options, () => {});
}
