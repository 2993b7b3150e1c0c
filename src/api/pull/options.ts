import type { Result } from '../../snapshot/result.js';
import type { Options } from '../context/options.js';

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
