import { type Baseline, compiledBaseline, joinBaselines, lockBaseline } from '../../snapshot/compare/baseline.js';
import { textBaseline } from '../../snapshot/compare/text-baseline.js';
import { contentHash, type LockedAgent, type LockedFile, type Snapshot } from '../../snapshot/lock/lock.js';
import { allPaths, type OwnedPaths } from '../../snapshot/lock/paths-lock.js';
import { recordedLock } from '../../snapshot/lock/write-record.js';
import { builtPartOf } from '../../snapshot/managed-block.js';
import { isHashOfBytes } from '../../snapshot/output-text.js';
import { type OpenedProject, readWritten } from '../context/project.js';
import { type Compiled, snapshotsOf } from './compile.js';
import type { Previous } from './previous.js';

function readBuiltPart(project: OpenedProject, file: Pick<LockedFile, 'path' | 'managed'>): string | undefined {
  const bytes = readWritten(project, file.path);
  return bytes && builtPartOf(bytes, file);
}

/** A lock of paths has no hashes or counts, so each agent's previous build is found from its outputs. */
function baselineOfPaths(
  listed: OwnedPaths,
  compilation: Compiled,
  { record, history }: Previous,
  project: OpenedProject,
): Baseline {
  const listedPaths = allPaths(listed);
  const recorded = lockBaseline(recordedLock(record), (file) => readBuiltPart(project, file), record);
  const isLeftOver = (path: string): boolean => !compilation.outputPaths.has(project.files.writablePath(path) ?? '');

  const differsFromDisk = (file: LockedFile): boolean => {
    const bytes = readWritten(project, file.path);
    return bytes !== undefined && contentHash(builtPartOf(bytes, file)) !== file.hash && !isHashOfBytes(file, bytes);
  };

  const isOnDisk = (agent: LockedAgent | undefined, paths: readonly string[]): boolean =>
    agent?.outputs.length === paths.length &&
    agent.outputs.every((file) => paths.includes(file.path) && !differsFromDisk(file));

  /** With no build to compare, the old words come from the outputs themselves. */
  const fromOutputs = (snapshot: Snapshot, paths: readonly string[]): Baseline | undefined => {
    const count = compilation.project?.count;
    const read = (path: string): string | undefined =>
      readBuiltPart(project, snapshot.locked.outputs.find((file) => file.path === path) ?? { path });
    return count && textBaseline(snapshot, { paths, read }, count);
  };

  const baselineOf = (name: string, fresh: Snapshot | undefined): Baseline | undefined => {
    const kept = fresh?.locked.outputs.filter(({ path }) => listedPaths.has(path)) ?? [];
    const leftOvers = listed.get(name)?.filter(isLeftOver) ?? [];
    const paths = [...kept.map(({ path }) => path), ...leftOvers];
    if (!paths.length && fresh?.locked.outputs.length !== 0) return undefined;
    // Git may have changed the outputs since the record was written.
    if (isOnDisk(recorded.agents.get(name), paths)) return recorded;

    const stale = kept.find((file) => !readWritten(project, file.path) || differsFromDisk(file))?.path ?? leftOvers[0];
    if (stale === undefined) return fresh && fromOutputs(fresh, paths);
    const output = fresh?.built.outputs.find(({ path }) => path === stale);
    const place = { path: stale, realPath: project.files.writablePath(stale) ?? '' };
    const base = history.baseOf(place, readWritten(project, stale), output);
    const built = 'text' in base ? base.built : undefined;
    if (built?.name === name) return compiledBaseline(snapshotsOf([built], project));
    if (recorded.agents.has(name) && ('text' in base || !fresh)) return recorded;
    if (fresh) return fromOutputs(fresh, paths);
    const outputs = paths.map((path) => ({ path, hash: '' }));
    const unknown = { tokens: 0, separator: '', outputs, fragments: [], tools: [], reminders: [] };
    return { ...recorded, agents: new Map([[name, unknown]]) };
  };

  const fresh = new Map(compilation.snapshots.map((snapshot) => [snapshot.built.name, snapshot]));
  const names = new Set([...fresh.keys(), ...(compilation.askedFor.length ? [] : listed.keys())]);
  return joinBaselines([...names].map((name) => [name, baselineOf(name, fresh.get(name))]));
}

/** What `build`, `check` and `diff` compare the sources with. */
export function lastBuildOf(compilation: Compiled, previous: Previous, project: OpenedProject): Baseline {
  const { lock } = previous.stored;
  if (lock.paths) return baselineOfPaths(lock.paths, compilation, previous, project);
  return lockBaseline(lock, (file) => readBuiltPart(project, file), previous.record);
}
