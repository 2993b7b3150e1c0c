import type { RunContext } from '../api/context/run-context.js';
import { type Baseline, compiledBaseline } from '../snapshot/compare/baseline.js';
import type { Comparison, Result } from '../snapshot/result.js';

/** The builds that the page draws on. Recording one costs nothing: the work waits until a page asks. */
export class Builds {
  /** The manifest's folder. */
  readonly folder: string;
  /** The git operation that the watcher is waiting for. */
  waitingFor: string | undefined;
  #latest: Result | undefined;
  #first: RunContext | undefined;
  #shown: RunContext | undefined;
  #isStale = false;
  #baseline: Baseline | undefined;
  #sinceStart: Comparison | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** A failed build is shown too, as far as it was compiled. */
  record(result: Result, context: RunContext | undefined): void {
    this.#latest = result;
    this.#isStale = !context?.compilation.project;
    if (this.#isStale) return;
    this.#first ??= context;
    this.#shown = context;
    this.#sinceStart = undefined;
  }

  get latest(): Result | undefined {
    return this.#latest;
  }

  /** The last build that could read the manifest. */
  get shown(): RunContext | undefined {
    return this.#shown;
  }

  /** Whether the latest build could not read the manifest. */
  get isStale(): boolean {
    return this.#isStale;
  }

  /** The watched agents that the manifest lists and an error kept from being compiled. */
  get uncompiled(): string[] {
    if (!this.#shown) return [];
    const { compilation, workspace } = this.#shown;
    const compiled = new Set(compilation.agents.map(({ name }) => name));
    const watched = workspace.options.agents ?? [];
    return (compilation.project?.manifest.agents ?? [])
      .filter(({ name, isAbstract }) => !isAbstract && !compiled.has(name))
      .map(({ name }) => name)
      .filter((name) => !watched.length || watched.includes(name));
  }

  /** The build that is shown, against the first. */
  get sinceStart(): Comparison {
    if (!this.#first || !this.#shown) return { agents: [], edits: [] };
    if (this.#sinceStart) return this.#sinceStart;
    this.#baseline ??= compiledBaseline(this.#first.snapshots);
    const { agents, edits } = this.#shown.compareWith(this.#baseline, true);
    // An agent that errors hide has not been removed.
    const uncompiled = new Set(this.uncompiled);
    const isWhole = this.#shown.compilation.project?.manifest.isComplete;
    this.#sinceStart = {
      agents: agents.filter(({ name, status }) => status !== 'removed' || (isWhole && !uncompiled.has(name))),
      edits,
    };
    return this.#sinceStart;
  }
}
