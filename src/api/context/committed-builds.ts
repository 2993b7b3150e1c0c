import { Refusal } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import type { Compilation, Output } from '../../compiler/index.js';
import { type Commit, GitHistory } from '../../io/git-history.js';
import type { Revision } from '../../io/git-host.js';
import { isMergeOf } from '../../snapshot/conflicts.js';
import type { Snapshot } from '../../snapshot/lock/lock.js';
import { contentHash } from '../../snapshot/lock/lock.js';
import type { OwnedFile } from '../../snapshot/lock/write-record.js';
import { builtPartOf } from '../../snapshot/managed-block.js';
import type { GitEvidence } from '../../snapshot/plan/ownership.js';
import { compileAt, type PastBuild, usesFilesFromDisk } from './past-build.js';
import type { Workspace } from './workspace.js';

/** An output as the sources at some commit give it. */
interface PastOutput {
  readonly build: PastBuild;
  readonly snapshot: Snapshot;
  readonly output: Output;
}

/** How a file on disk relates to the history of its sources. */
interface Provenance {
  /**
   * `built`: a commit's sources give it. `merged`: git joined two such texts. `replayed`: a branch gave it before a
   * squash or a rebase. `upgraded`: a package's earlier version gave part of it. The last two are likely, not certain.
   */
  readonly kind: 'built' | 'merged' | 'replayed' | 'upgraded' | 'unknown';
  /** The one that gives the file, or else the one from the commit that last changed it. */
  readonly past: PastOutput | undefined;
  /** For an unknown file that may not have been edited at all: why that cannot be told. */
  readonly doubt?: GitEvidence['doubt'];
}

/** How many changes to the sources a squashed or rebased branch may have missed. Each costs a compilation. */
const MOST_MISSED_COMMITS = 8;

const NO_HISTORY = {
  cause: 'there is no earlier build or commit here to tell whether it was edited',
  help: 'build once before you change the sources',
};
const SHALLOW = {
  cause: 'this shallow clone may lack the commit that it was built at',
  help: 'if it was not edited, run `git fetch --unshallow`',
};
const OUTSIDE_GIT = {
  cause: 'git has no history of some of them, to tell whether it was edited',
  help: 'compare it with `promptc diff`',
};

function holds(file: Buffer, output: Output): boolean {
  return contentHash(builtPartOf(file, output)) === contentHash(output.content);
}

/** What the commits' sources compile to. It is asked only about files that neither the sources nor the record explain. */
export class CommittedBuilds {
  readonly #workspace: Workspace;
  readonly #files: FileSystem;
  readonly #today: Compilation;
  readonly #git: GitHistory;
  readonly #builds = new Map<string, ReadonlyMap<string, PastOutput>>();
  readonly #branches = new Map<string, ReadonlyMap<string, PastOutput>>();
  readonly #provenances = new Map<string, Provenance>();

  constructor(workspace: Workspace, files: FileSystem, today: Compilation) {
    this.#workspace = workspace;
    this.#files = files;
    this.#today = today;
    this.#git = new GitHistory(workspace.host.root);
  }

  #compile(revision: Revision): ReadonlyMap<string, PastOutput> {
    try {
      const build = compileAt(revision, this.#workspace, this.#files, this.#today);
      const snapshots = build?.compilation.agents.map((built) => this.#workspace.snapshotOf(built)) ?? [];
      return new Map(
        snapshots.flatMap((snapshot) =>
          snapshot.built.outputs.flatMap((output) => (build ? [[output.realPath, { build, snapshot, output }]] : [])),
        ),
      );
    } catch (error) {
      // A partial clone that is offline cannot read old objects. Such a commit proves nothing.
      if (error instanceof Refusal) return new Map();
      throw error;
    }
  }

  #outputAt(commit: string, realPath: string): PastOutput | undefined {
    if (!this.#builds.has(commit)) this.#builds.set(commit, this.#compile({ ref: commit }));
    return this.#builds.get(commit)?.get(realPath);
  }

  /** The cheapest first. HEAD, or else the last commit that was built, explains most files however old each one is. */
  *#commitsToTry(realPath: string): Generator<string> {
    yield* [...this.#builds.keys()];
    const { heads } = this.#git;
    yield* heads;
    for (const paths of [this.#today.project?.outputPaths ?? [], [realPath]])
      for (const head of heads) yield* this.#git.changes(paths, head, 1);
  }

  /** A clean merge of two outputs is not always what the merged sources give. */
  #isMerged(file: Buffer, realPath: string, last: Commit | undefined): boolean {
    return [this.#git.heads, last?.parents ?? []].some((commits) => {
      const sides = commits.length === 2 ? commits.flatMap((id) => this.#outputAt(id, realPath)?.output ?? []) : [];
      const [ours, theirs] = sides;
      return ours && theirs && isMergeOf(builtPartOf(file, ours), ours.content, theirs.content);
    });
  }

  /** A squash or a rebase puts a branch's outputs on top of sources that it never saw. The branch itself is gone. */
  #builtOnBranch(file: Buffer, realPath: string, last: Commit): PastOutput | undefined {
    const [own, ...missed] = this.#git.changes(this.#files.inputs, last.id, MOST_MISSED_COMMITS + 1);
    if (own !== last.id || last.parents.length !== 1) return undefined;
    for (const commit of missed) {
      const key = `${commit} ${last.id}`;
      if (!this.#branches.has(key)) this.#branches.set(key, this.#compile({ ref: `${commit}^`, changesOf: last.id }));
      const past = this.#branches.get(key)?.get(realPath);
      if (past && holds(file, past.output)) return past;
    }
    return undefined;
  }

  /** Whether the file is as committed, and takes text from a package that has had another version since. */
  #isUpgraded(file: Buffer, { build, snapshot, output }: PastOutput, commit: string): boolean {
    const committed = build.host.committed.read(output.realPath);
    if (!committed || builtPartOf(Buffer.from(committed), output) !== builtPartOf(file, output)) return false;
    const layers = build.compilation.project?.layers ?? [];
    return layers.some(
      ({ packageName }) =>
        packageName && usesFilesFromDisk(build, snapshot.built) && this.#git.hasChangedPackage(packageName, commit),
    );
  }

  #trace(realPath: string): Provenance {
    const content = this.#workspace.read(realPath);
    const file = content === 'folder' ? undefined : content;
    for (const commit of this.#commitsToTry(realPath)) {
      const past = this.#outputAt(commit, realPath);
      if (past && (!file || holds(file, past.output))) return { kind: 'built', past };
    }
    const [head] = this.#git.heads;
    if (!head) return { kind: 'unknown', past: undefined, doubt: NO_HISTORY };
    const last = this.#git.lastChange(realPath, head);
    const past = (last && this.#outputAt(last.id, realPath)) ?? this.#outputAt(head, realPath);
    if (!file || !past) return { kind: 'unknown', past, doubt: last ? undefined : NO_HISTORY };
    if (this.#isMerged(file, realPath, last)) return { kind: 'merged', past };
    if (last && this.#isUpgraded(file, past, last.id)) return { kind: 'upgraded', past };
    const committed = past.build.host.committed.read(realPath);
    if (committed && contentHash(Buffer.from(committed).toString()) !== contentHash(file.toString()))
      return { kind: 'unknown', past };
    const onBranch = last && this.#builtOnBranch(file, realPath, last);
    if (onBranch) return { kind: 'replayed', past: onBranch };
    if (!last?.parents.length && this.#git.isShallow) return { kind: 'unknown', past, doubt: SHALLOW };
    return {
      kind: 'unknown',
      past,
      doubt: usesFilesFromDisk(past.build, past.snapshot.built) ? OUTSIDE_GIT : undefined,
    };
  }

  readonly isTracked = (realPath: string): boolean => this.#git.isTracked(realPath);

  provenanceOf(realPath: string): Provenance {
    const provenance = this.#provenances.get(realPath) ?? this.#trace(realPath);
    this.#provenances.set(realPath, provenance);
    return provenance;
  }

  /** The provenance of a file, as the hashes that a full lock would have held. */
  readonly evidenceFor = (realPath: string): GitEvidence => {
    const { kind, past, doubt } = this.provenanceOf(realPath);
    const file = this.#workspace.read(realPath);
    if (!past || !file || file === 'folder') return { built: [], replaceable: [], fragments: [], doubt };
    const entryOf = ({ snapshot, output }: PastOutput, text: string): OwnedFile => ({
      path: past.output.path,
      hash: contentHash(text),
      managed: output.managed && true,
      agent: snapshot.built.name,
    });
    // With conflict markers in the file, each side may be a build of its own.
    const compiled = [...this.#builds.values()].flatMap((outputs) => outputs.get(realPath) ?? []);
    return {
      built: [
        ...compiled.map((each) => entryOf(each, each.output.content)),
        ...(kind === 'merged' ? [entryOf(past, builtPartOf(file, past.output))] : []),
      ],
      replaceable:
        kind === 'upgraded' || kind === 'replayed'
          ? [{ path: past.output.path, hash: contentHash(file.toString()) }]
          : [],
      fragments: past.snapshot.locked.fragments,
      doubt,
    };
  };
}
