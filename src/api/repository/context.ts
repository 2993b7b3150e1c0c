import { OPTIONAL, parseOptions } from '../../base/options.js';
import { failureOf } from '../context/results.js';
import type { ContextOptions, ContextResult } from './context-options.js';

const OPTIONS = {
  files: OPTIONAL.paths,
  cwd: OPTIONAL.path,
  runtimes: OPTIONAL.texts,
  why: OPTIONAL.path,
  print: OPTIONAL.boolean,
  base: OPTIONAL.text,
  config: OPTIONAL.path,
};

/** Says what each runtime reads of a repository. It needs no manifest, and reads nothing outside the repository. */
export async function context(given: ContextOptions = {}): Promise<ContextResult> {
  try {
    const options = parseOptions(given, OPTIONS);
    return (await import('./run-context.js')).runContext(options);
  } catch (error) {
    return { ...failureOf(error), folder: process.cwd(), runtimes: [], notes: [] };
  }
}
