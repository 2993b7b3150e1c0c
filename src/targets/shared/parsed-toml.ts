import { TomlError, type TomlTable } from 'smol-toml';
import { offsetAfterLines } from '../../base/source-file.js';

/** Where the parser gave up on `text`, and why. An error of any other kind is thrown again. */
export function syntaxErrorIn(text: string, error: unknown): { readonly offset: number; readonly message: string } {
  if (!(error instanceof TomlError)) throw error;
  const [message = ''] = error.message.split('\n');
  return { offset: offsetAfterLines(text, error.line - 1) + error.column - 1, message };
}

/** A round through JSON turns the parser's own kinds of table and date into plain data. */
export function plainData(table: TomlTable): Record<string, unknown> {
  return JSON.parse(JSON.stringify(table));
}
