import { type Baseline, compiledBaseline, joinBaselines, lockBaseline } from '../../snapshot/compare/baseline.js';
import { textBaseline } from '../../snapshot/compare/text-baseline.js';
import type { Snapshot } from '../../snapshot/lock/lock.js';
import { contentHash, type LockedAgent, type LockedFile } from '../../snapshot/lock/lock.js';
import { allPaths, type OwnedPaths } from '../../snapshot/lock/paths-lock.js';
import { recordedLock } from '../../snapshot/lock/write-record.js';
import { builtPartOf } from '../../snapshot/managed-block.js';
import type { RunContext } from './run-context.js';

/** Finds, agent by agent, the build that the outputs on disk came from, when the lock lists only their paths. */
class PathsBaseline {
  readonly #context: RunContext;
  readonly #paths: OwnedPaths;
  readonly #listed: ReadonlySet<string>;
  readonly #recorded: Baseline;

  constructor(context: RunContext, paths: OwnedPaths) {
    const { record } = context.history;
    this.#context = context;
    this.#paths = paths;
    this.#listed = allPaths(paths);
    this.#recorded = lockBaseline(recordedLock(record), (file) => this.#read(file), record.texts);
  }

  #read(file: Pick<LockedFile, 'path' | 'managed'>): string | undefined {
    const bytes = this.#context.workspace.readOwnBytes(this.#context.files, file.path);
    return bytes && builtPartOf(bytes, file);
  }

  #differsFromDisk(file: LockedFile): boolean {
    const text = this.#read(file);
    return text !== undefined && contentHash(text) !== file.hash;
  }

  /** Git may have changed the outputs since the record was written. */
  #isOnDisk(recorded: LockedAgent | undefined, paths: readonly string[]): boolean {
    const outputs = recorded?.outputs;
    if (outputs?.length !== paths.length) return false;
    return outputs.every((file) => paths.includes(file.path) && !this.#differsFromDisk(file));
  }

  /** The listed paths that were the agent's: those that still are, and those that no agent asks for now. */
  #oldPaths(name: string, fresh: Snapshot | undefined): string[] {
    const { compilation, files } = this.#context;
    const isLeftOver = (path: string): boolean => !compilation.project?.outputPaths.has(files.writablePath(path) ?? '');
    const kept = fresh?.locked.outputs.map(({ path }) => path).filter((path) => this.#listed.has(path)) ?? [];
    return [...kept, ...(this.#paths.get(name) ?? []).filter(isLeftOver)];
  }

  #fromOutputs(snapshot: Snapshot, paths: readonly string[]): Baseline | undefined {
    const count = this.#context.compilation.project?.count;
    const read = (path: string): string | undefined =>
      this.#read(snapshot.locked.outputs.find((file) => file.path === path) ?? { path });
    return count && textBaseline(snapshot, { paths, read }, count);
  }

  of(name: string, fresh: Snapshot | undefined): Baseline | undefined {
    const paths = this.#oldPaths(name, fresh);
    const recorded = this.#recorded.agents.get(name);
    if (!paths.length && fresh?.locked.outputs.length !== 0) return undefined;
    if (this.#isOnDisk(recorded, paths)) return this.#recorded;

    const isCurrent = (path: string): boolean => {
      const file = fresh?.locked.outputs.find((output) => output.path === path);
      return file !== undefined && contentHash(this.#read(file) ?? '') === file.hash;
    };
    const stale = paths.find((path) => !isCurrent(path));
    const realPath = stale === undefined ? undefined : this.#context.files.writablePath(stale);
    const { kind, past, doubt } = realPath ? this.#context.committed.provenanceOf(realPath) : {};
    if (past?.snapshot.built.name === name && kind === 'built') return compiledBaseline([past.snapshot]);
    // A hand edit is no build. Without proof of one, the files are all that is known of the last build.
    if (kind === 'unknown' && recorded && (!past || doubt)) return this.#recorded;
    if (past?.snapshot.built.name === name && kind === 'unknown' && !doubt) return compiledBaseline([past.snapshot]);
    const nearest = past?.snapshot.built.name === name ? past.snapshot : fresh;
    if (nearest) return this.#fromOutputs(nearest, paths);
    const outputs = paths.map((path) => ({ path, hash: '' }));
    const unknown = { tokens: 0, separator: '', outputs, fragments: [], tools: [], reminders: [] };
    return { ...this.#recorded, agents: new Map([[name, unknown]]) };
  }
}

/** What `build`, `check` and `diff` compare the sources with. */
export function lastBuildOf(context: RunContext): Baseline {
  const { workspace, files, history, snapshots } = context;
  const { lock } = history.stored;
  if (!lock.paths) {
    const read = (file: LockedFile): string | undefined => {
      const bytes = workspace.readOwnBytes(files, file.path);
      return bytes && builtPartOf(bytes, file);
    };
    return lockBaseline(lock, read, history.record.texts);
  }
  const finder = new PathsBaseline(context, lock.paths);
  const fresh = new Map(snapshots.map((snapshot) => [snapshot.built.name, snapshot]));
  const names = new Set([...fresh.keys(), ...(context.isWholeProject ? lock.paths.keys() : [])]);
  return joinBaselines([...names].map((name) => [name, finder.of(name, fresh.get(name))]));
}
