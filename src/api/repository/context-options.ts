import type { RuntimeContext } from '../../report/context/describe.js';
import type { Result } from '../../snapshot/result.js';

export interface ContextOptions {
  /** The files that the runtime works on, from `cwd`. They need not exist. */
  readonly files?: readonly string[] | undefined;
  /** Where the runtime starts. By default it is the working folder. */
  readonly cwd?: string | undefined;
  /** By default the manifest's `runtimes`, or else those that the repository shows signs of. */
  readonly runtimes?: readonly string[] | undefined;
  /** Say why this file loads, or why it does not. */
  readonly why?: string | undefined;
  /** Give the text too, in the order in which it loads. */
  readonly print?: boolean | undefined;
  /** Say what changed since this git ref. */
  readonly base?: string | undefined;
  /** The manifest or its folder. By default it is the nearest, if there is one. */
  readonly config?: string | undefined;
}

export interface ContextResult extends Result {
  /** The absolute path that all others are from: the top of the git work tree, if there is one. */
  readonly folder: string;
  readonly runtimes: readonly RuntimeContext[];
  /** Remarks on the files that were given. */
  readonly notes: readonly string[];
}
