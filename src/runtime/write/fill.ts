import type { AnyValues, RenderOptions } from '../agent.js';
import { LimitError, WrongValue } from '../expr/data.js';
import type { CompiledPrompt } from '../format.js';
import { longestFit } from '../truncate.js';
import { Attempt, type Escape, LoopTooLong, type Truncation } from './attempt.js';
import { Inputs } from './inputs.js';

export interface Filled<Result> {
  readonly result: Result;
  readonly truncated: readonly Truncation[];
  readonly escaped: readonly Escape[];
}

export class MissingValues extends Error {
  readonly placeholders: readonly string[];

  constructor({ inputs, missing }: Attempt) {
    const names = missing.map((name) => {
      const { aliases } = inputs.definitionOf(name);
      return aliases.length > 0 ? `${name} (or ${aliases.join(', ')})` : name;
    });
    super(`Agent "${inputs.agent.name}" needs a value for ${names.join(', ')}.`);
    this.placeholders = missing;
  }
}

function tryOnce<Result>(attempt: Attempt, compose: (attempt: Attempt) => Result): Result | LoopTooLong {
  try {
    return compose(attempt);
  } catch (error) {
    if (error instanceof LoopTooLong) return error;
    if (!(error instanceof WrongValue || error instanceof LimitError)) throw error;
    // What went wrong most likely follows from the value that is not there.
    if (attempt.missing.length) throw new MissingValues(attempt);
    error.message = `Agent "${attempt.inputs.agent.name}" cannot be rendered: ${error.message}.`;
    throw error;
  }
}

/** Runs `compose` with ever shorter lists until every loop fits. Throws one error that names all missing values. */
export function fill<Result>(
  agent: CompiledPrompt,
  options: RenderOptions<AnyValues>,
  compose: (attempt: Attempt) => Result,
): Filled<Result> {
  const inputs = new Inputs(agent, options);
  const shortLists = new Map<string, Truncation>();

  function shorten(overrun: Required<Truncation>): void {
    const list = overrun.placeholder;
    const first = shortLists.get(list) ?? overrun;
    const keep = (kept: number): void => {
      shortLists.set(list, { ...first, kept, dropped: overrun.kept + overrun.dropped - kept });
    };
    const fits = (count: number): boolean => {
      keep(count);
      const outcome = tryOnce(new Attempt(inputs, shortLists), compose);
      // Another list that is too long has its turn next.
      return !(outcome instanceof LoopTooLong && outcome.cut.placeholder === list);
    };
    keep(longestFit(overrun.kept - 1, fits));
  }

  for (;;) {
    const attempt = new Attempt(inputs, shortLists);
    const result = tryOnce(attempt, compose);
    if (result instanceof LoopTooLong) shorten(result.cut);
    else if (attempt.missing.length > 0) throw new MissingValues(attempt);
    else return { result, truncated: [...attempt.truncated, ...shortLists.values()], escaped: attempt.escaped };
  }
}
