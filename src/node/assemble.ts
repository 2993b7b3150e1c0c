import { joinPieces } from '../assemble/join-pieces.js';
import type { AssembleOptions, AssembleResult } from './assemble-options.js';
import { readPreamble } from './assemble-preamble.js';
import { failureOf } from './verdict.js';

/** Makes a one-off prompt of a template, the project's context, the git diff and the user's words, in that order. */
export async function assemble(options: AssembleOptions = {}): Promise<AssembleResult> {
  try {
    const { ok, diagnostics, pieces } = await readPreamble(options);
    return { ok, diagnostics, text: ok ? joinPieces([...pieces, Buffer.from(options.prompt ?? '')]).toString() : '' };
  } catch (error) {
    return { ok: false, diagnostics: failureOf(error).diagnostics, text: '' };
  }
}
