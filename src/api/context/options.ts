import type { PluggableList } from 'unified';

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

export interface DiffOptions extends Options {
  /** Compare with the sources at this git ref, not with the previous build. */
  readonly base?: string | undefined;
}
