import { remembered } from '../base/collections.js';
import { unlessRefused } from '../base/diagnostic.js';
import { relativePath } from '../base/files/paths.js';
import type { Compilation } from '../compiler/index.js';
import type { BuiltAgent, Output } from '../compiler/model.js';
import { type Commit, commitsOf, isAncestor } from '../io/git/history.js';
import type { GitHost } from '../io/git/host.js';
import { readObjects } from '../io/git/objects.js';
import { placeKey } from '../snapshot/managed-block.js';

/** How many commits that changed a source or an output are searched. Each may cost a compilation. */
export const MOST_COMMITS = 50;

/** An output as the sources at some commit give it. */
export interface PastOutput {
  readonly output: Output;
  readonly built: BuiltAgent;
}

interface CommitsInput {
  readonly root: string;
  /** The absolute paths of the project's sources and outputs. */
  readonly paths: readonly string[];
  hostAt(commit: string): GitHost;
  compileAt(commit: string): Compilation | undefined;
}

/**
 * The project's recent commits. Each is listed and compiled at most once, however many files ask about it. A partial
 * clone that is offline cannot read old objects, and such a commit proves nothing.
 */
export class Commits {
  readonly root: string;
  readonly #input: CommitsInput;
  readonly #lists = new Map<string, Commit[]>();
  readonly #outputs = new Map<string, ReadonlyMap<string, PastOutput>>();
  readonly #ancestry = new Map<string, boolean>();

  constructor(input: CommitsInput) {
    this.root = input.root;
    this.#input = input;
  }

  #upTo(...heads: string[]): Commit[] {
    return remembered(this.#lists, heads.join(), () => commitsOf(this.root, heads, this.#input.paths, MOST_COMMITS));
  }

  /** The newest first. During a merge, both sides count. */
  get recent(): readonly Commit[] {
    return this.#upTo('HEAD', 'MERGE_HEAD');
  }

  isBefore(older: string, newer: string): boolean {
    return older !== newer && remembered(this.#ancestry, older + newer, () => isAncestor(this.root, older, newer));
  }

  fileAt(commit: string, realPath: string): Uint8Array | undefined {
    return unlessRefused(() => this.#input.hostAt(commit).committed.read(realPath));
  }

  /** By the `placeKey` of its real path. */
  outputAt(commit: string, key: string): PastOutput | undefined {
    const compile = (): Map<string, PastOutput> => {
      const agents = unlessRefused(() => this.#input.compileAt(commit))?.agents ?? [];
      return new Map(
        agents.flatMap((built) =>
          built.outputs.map((output) => [placeKey(output.realPath, output), { output, built }]),
        ),
      );
    };
    return remembered(this.#outputs, commit, compile).get(key);
  }

  /** Whether compiling the commit read files that git does not hold, such as a package's. */
  needsFilesFromDisk(commit: string): boolean {
    return Boolean(unlessRefused(() => this.#input.hostAt(commit).readToday.size));
  }

  /** The file at this commit and at those before it. Nothing is compiled. */
  filesUpTo(commit: string, realPath: string): Buffer[] {
    const names = this.#upTo(commit).map(({ id }) => `${id}:${relativePath(this.root, realPath)}`);
    return readObjects(this.root, names).flatMap((file) => file ?? []);
  }
}
