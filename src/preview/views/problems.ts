import { errorsFirst } from '../../base/diagnostic.js';
import type { Api } from '../api.js';
import type { Builds } from '../builds.js';
import { sliceOf } from './slice.js';

const PROBLEMS_AT_ONCE = 50;

/** Errors come first, so that no number of warnings hides them. */
export function problems({ latest }: Builds, query: URLSearchParams): Api['problems'] {
  return sliceOf(errorsFirst(latest?.diagnostics ?? []), query.get('problem'), PROBLEMS_AT_ONCE);
}
