import type { Pluggable, PluggableList } from 'unified';
import * as v from 'valibot';
import { OPTIONAL } from '../../base/options.js';

export interface Options {
  /** The manifest, or its folder. By default it is looked for from the working folder upward. */
  readonly config?: string | undefined;
  /** Only these agents. The others' outputs and lock entries are left alone. */
  readonly agents?: readonly string[] | undefined;
  /** Let warnings fail the run. */
  readonly strict?: boolean | undefined;
  /** With false, the cache is neither read nor written. */
  readonly cache?: boolean | undefined;
  /** Run on each fragment's mdast. Their messages become diagnostics, and they never change the output. */
  readonly remarkPlugins?: PluggableList | undefined;
}

export interface BuildOptions extends Options {
  /** Replace files that promptc did not write, after saving a copy of each. */
  readonly force?: boolean | undefined;
  /** Fail, and write nothing, if the lock would change. */
  readonly frozen?: boolean | undefined;
}

export interface CheckOptions extends Options {
  /** First write the diagnostics' fixes to the sources and the manifest. */
  readonly fix?: boolean | undefined;
}

export interface DiffOptions extends Options {
  /** Compare with the sources at this git ref, not with the previous build. */
  readonly base?: string | undefined;
}

/** A plugin, a plugin with its options, or a preset. */
function isPluggable(value: unknown): boolean {
  const isPreset = typeof value === 'object' && value !== null && ('plugins' in value || 'settings' in value);
  return isPreset || typeof (Array.isArray(value) ? value[0] : value) === 'function';
}

/** The schemas of `Options`. The command line shows progress through `onProgress`, which is not public. @internal */
export const PROJECT_OPTIONS = {
  config: OPTIONAL.path,
  agents: OPTIONAL.texts,
  strict: OPTIONAL.boolean,
  cache: OPTIONAL.boolean,
  remarkPlugins: v.optional(v.array(v.custom<Pluggable>(isPluggable, 'an imported plugin'), 'a list')),
  onProgress: v.optional(v.function('a function')),
};
