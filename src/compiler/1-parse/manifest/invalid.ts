import type { Problem } from '../../../base/diagnostic.js';

type Remedy = Pick<Problem, 'help' | 'fix' | 'related'>;

/** A mistake in the manifest. The remedy is a line of help, or what `didYouMean` gives. */
export function invalid(at: Problem['at'], message: string, remedy: string | Remedy): Problem {
  return { code: 'manifest-invalid', at, message, ...(typeof remedy === 'string' ? { help: remedy } : remedy) };
}
