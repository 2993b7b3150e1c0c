import { joinPieces } from '../../assemble/join-pieces.js';
import { failureOf } from '../context/results.js';
import type { AssembleOptions, AssembleResult } from './options.js';
import { readPreamble } from './preamble.js';

/** Makes a one-off prompt of a template, the project's context, the git diff and the user's words, in that order. */
export async function assemble(options: AssembleOptions = {}): Promise<AssembleResult> {
  try {
    const { ok, diagnostics, pieces } = await readPreamble(options);
    return { ok, diagnostics, text: ok ? joinPieces([...pieces, Buffer.from(options.prompt ?? '')]).toString() : '' };
  } catch (error) {
    return { ok: false, diagnostics: failureOf(error).diagnostics, text: '' };
  }
}
