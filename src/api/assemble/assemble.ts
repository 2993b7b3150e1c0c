import * as v from 'valibot';
import { joinPieces } from '../../assemble/join-pieces.js';
import type { Diagnostic } from '../../base/diagnostic.js';
import { OPTIONAL, PLAIN_OBJECT, parseOptions } from '../../base/options.js';
import { failureOf } from '../context/results.js';
import type { AssembleOptions } from './options.js';

export interface AssembleResult {
  readonly ok: boolean;
  /** Paths are from the work folder. */
  readonly diagnostics: readonly Diagnostic[];
  /** Empty unless `ok`. */
  readonly text: string;
}

const OPTIONS = {
  template: OPTIONAL.text,
  diff: OPTIONAL.boolean,
  prompt: OPTIONAL.text,
  workDir: OPTIONAL.path,
  values: v.optional(v.pipe(PLAIN_OBJECT, v.record(v.string(), OPTIONAL.text))),
  keepPlaceholders: OPTIONAL.boolean,
  strict: OPTIONAL.boolean,
};

/** Makes a one-off prompt of a template, the project's context, the git diff and the user's words, in that order. */
export async function assemble(given: AssembleOptions = {}): Promise<AssembleResult> {
  try {
    const options = parseOptions(given, OPTIONS);
    const { readPreamble } = await import('./preamble.js');
    const { ok, diagnostics, pieces } = await readPreamble(options);
    return { ok, diagnostics, text: ok ? joinPieces([...pieces, Buffer.from(options.prompt ?? '')]).toString() : '' };
  } catch (error) {
    return { ok: false, diagnostics: failureOf(error).diagnostics, text: '' };
  }
}
