import type { Pluggable, PluggableList } from 'unified';
import { BOOLEAN, isPath, listType, type OptionTypes, PATH, readOptions, TEXT } from '../../base/read-options.js';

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
function toPluggable(value: unknown): Pluggable | undefined {
  const isPreset = typeof value === 'object' && value !== null && ('plugins' in value || 'settings' in value);
  return isPreset || typeof (Array.isArray(value) ? value[0] : value) === 'function' ? (value as Pluggable) : undefined;
}

/** The command line shows progress through `onProgress`, which is not public. */
type CommonOptions = Options & { readonly onProgress?: (activity: string) => void };

const COMMON_TYPES: OptionTypes<CommonOptions> = {
  config: PATH,
  agents: listType("a list of agents' names", TEXT.convert),
  strict: BOOLEAN,
  cache: BOOLEAN,
  remarkPlugins: listType('a list of imported plugins', toPluggable),
  onProgress: {
    expected: 'a function',
    convert: (value) => (typeof value === 'function' ? (activity) => value(activity) : undefined),
  },
};

/** Checks a caller's options: the common ones, and the function's own. A path alone is `config`. @internal */
export function readProjectOptions<Own extends object>(given: unknown, ownTypes: OptionTypes<Own>): Options & Own {
  return {
    ...readOptions<CommonOptions>(given, COMMON_TYPES, 'config'),
    ...readOptions<Own>(isPath(given) ? {} : given, ownTypes),
  };
}
