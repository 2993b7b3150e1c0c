import { TomlError, type TomlTable } from 'smol-toml';

/** Where the parser gave up on `text`, and why. An error of any other kind is thrown again. */
export function syntaxErrorIn(text: string, error: unknown): { readonly offset: number; readonly message: string } {
  if (!(error instanceof TomlError)) throw error;
  const linesBefore = text.split('\n', error.line - 1);
  const [message = ''] = error.message.split('\n');
  return { offset: linesBefore.reduce((sum, line) => sum + line.length + 1, error.column - 1), message };
}

/** A round through JSON turns the parser's own kinds of table and date into plain data. */
export function plainData(table: TomlTable): Record<string, unknown> {
  return JSON.parse(JSON.stringify(table));
}
