import { joinPieces } from '../../assemble/join-pieces.js';
import { BOOLEAN, type OptionTypes, PATH, readOptions, recordType, TEXT } from '../../base/read-options.js';
import { failureOf } from '../context/results.js';
import type { AssembleOptions, AssembleResult } from './options.js';

const OPTION_TYPES: OptionTypes<AssembleOptions> = {
  template: TEXT,
  diff: BOOLEAN,
  prompt: TEXT,
  workDir: PATH,
  values: recordType('an object of strings', (value) => (typeof value === 'string' ? value : undefined)),
  keepPlaceholders: BOOLEAN,
  strict: BOOLEAN,
};

/** Makes a one-off prompt of a template, the project's context, the git diff and the user's words, in that order. */
export async function assemble(given: AssembleOptions = {}): Promise<AssembleResult> {
  try {
    const options = readOptions(given, OPTION_TYPES);
    const { readPreamble } = await import('./preamble.js');
    const { ok, diagnostics, pieces } = await readPreamble(options);
    return { ok, diagnostics, text: ok ? joinPieces([...pieces, Buffer.from(options.prompt ?? '')]).toString() : '' };
  } catch (error) {
    return { ok: false, diagnostics: failureOf(error).diagnostics, text: '' };
  }
}
