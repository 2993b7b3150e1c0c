import { failureOf } from '../api/context/results.js';
import type { Result } from '../snapshot/result.js';
import type { Run } from './command.js';
import type { Terminal } from './terminal.js';

/** Prints the prompt, unless the run failed. Returns the exit code. */
export function showPrompt(
  terminal: Terminal,
  result: Result,
  prompt: string | Buffer,
  fields?: object,
): Promise<number> {
  const shown = result.ok ? prompt : '';
  // A prompt may be huge, so it is decoded only for JSON.
  const text = terminal.format === 'json' ? shown.toString() : undefined;
  return terminal.show(result, { payload: () => shown, fields: { text, ...fields } });
}

/** For a command whose stdout is piped to a model: a refusal stays off it, in the github and markdown formats too. */
export function printingOnlyPrompts(run: Run): Run {
  return (args, terminal) => run(args, terminal).catch((error: unknown) => showPrompt(terminal, failureOf(error), ''));
}
