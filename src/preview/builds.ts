import { compareWith } from '../api/steps/compare.js';
import type { Compiled } from '../api/steps/compile.js';
import { type Baseline, compiledBaseline } from '../snapshot/compare/baseline.js';
import type { Comparison, Result } from '../snapshot/result.js';

/** The builds that the page draws on. Recording one costs nothing: the work waits until a page asks. */
export class Builds {
  /** The manifest's folder. */
  readonly folder: string;
  /** The git operation that the watcher is waiting for. */
  waitingFor: string | undefined;
  latest: Result | undefined;
  /** The build that changes are measured from. */
  first: Compiled | undefined;
  /** The last build that could read the manifest. */
  shown: Compiled | undefined;
  /** Whether the latest build could not read the manifest. */
  isStale = false;
  #baseline: Baseline | undefined;
  #sinceStart: Comparison | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** A failed build is shown too, as far as it was compiled. */
  record(result: Result, compilation: Compiled | undefined): void {
    this.latest = result;
    this.isStale = !compilation?.project;
    if (this.isStale) return;
    this.first ??= compilation;
    this.shown = compilation;
    this.#sinceStart = undefined;
  }

  /** The watched agents that the manifest lists and an error kept from being compiled. */
  get uncompiled(): string[] {
    if (!this.shown) return [];
    const compilation = this.shown;
    const compiled = new Set(compilation.agents.map(({ name }) => name));
    const watched = compilation.askedFor;
    return (compilation.project?.manifest.agents ?? [])
      .filter(({ name, isAbstract }) => !isAbstract && !compiled.has(name))
      .map(({ name }) => name)
      .filter((name) => !watched.length || watched.includes(name));
  }

  /** The build that is shown, against the first. */
  get sinceStart(): Comparison {
    if (!this.first || !this.shown) return { agents: [], edits: [] };
    if (this.#sinceStart) return this.#sinceStart;
    this.#baseline ??= compiledBaseline(this.first.snapshots);
    const { agents, edits } = compareWith(this.shown, this.#baseline, true);
    // An agent that errors hide has not been removed.
    const uncompiled = new Set(this.uncompiled);
    const isWhole = this.shown.project?.manifest.isComplete;
    this.#sinceStart = {
      agents: agents.filter(({ name, status }) => status !== 'removed' || (isWhole && !uncompiled.has(name))),
      edits,
    };
    return this.#sinceStart;
  }
}
