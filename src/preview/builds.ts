import type { RunContext } from '../api/context/run-context.js';
import { type Baseline, compiledBaseline } from '../snapshot/baseline.js';
import type { Comparison, Result } from '../snapshot/result.js';

/** The builds that the page draws on. Recording one costs nothing: the work waits until a page asks. */
export class Builds {
  readonly project: string;
  #latest: Result | undefined;
  #firstGood: RunContext | undefined;
  #lastGood: RunContext | undefined;
  #baseline: Baseline | undefined;
  #sinceStart: Comparison | undefined;

  constructor(project: string) {
    this.project = project;
  }

  record(result: Result, context: RunContext | undefined): void {
    this.#latest = result;
    if (!result.ok || !context) return;
    this.#firstGood ??= context;
    this.#lastGood = context;
    this.#sinceStart = undefined;
  }

  get latest(): Result | undefined {
    return this.#latest;
  }

  get lastGood(): RunContext | undefined {
    return this.#lastGood;
  }

  /** The last good build against the first. */
  get sinceStart(): Comparison {
    if (!this.#firstGood || !this.#lastGood) return { agents: [], edits: [] };
    this.#baseline ??= compiledBaseline(this.#firstGood.snapshots);
    this.#sinceStart ??= this.#lastGood.compareWith(this.#baseline, true);
    return this.#sinceStart;
  }
}
