import { groupBy } from '../../base/collections.js';
import { type Baseline, compiledBaseline, joinBaselines, lockBaseline } from '../../snapshot/compare/baseline.js';
import { textBaseline } from '../../snapshot/compare/text-baseline.js';
import { contentHash, type LockedAgent, type LockedFile, type Snapshot } from '../../snapshot/lock/lock.js';
import { allPaths, type OwnedPaths } from '../../snapshot/lock/paths-lock.js';
import { recordedLock } from '../../snapshot/lock/write-record.js';
import { builtPartOf, placeKey, splitKey } from '../../snapshot/managed-block.js';
import { isHashOfBytes, textOfFile } from '../../snapshot/output-text.js';
import { asBuilt } from '../../snapshot/retyped.js';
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
  const outputs = compilation.agents.flatMap((built) => built.outputs);
  const claimed = new Set(outputs.map((output) => placeKey(output.realPath, output)));
  const translated = new Map(
    outputs.filter(({ mirrors }) => mirrors?.isTranslated).map((output) => [output.path, output]),
  );
  const isLeftOver = (file: ReturnType<typeof splitKey>): boolean =>
    !claimed.has(placeKey(project.files.writablePath(file.path) ?? '', file));

  const differsFromDisk = (file: LockedFile): boolean => {
    const bytes = readWritten(project, file.path);
    const output = translated.get(file.path);
    if (!bytes || (output && contentHash(textOfFile(bytes, output)) === file.hash)) return false;
    return contentHash(builtPartOf(bytes, file)) !== file.hash && !isHashOfBytes(file, bytes);
  };

  const isOnDisk = (agent: LockedAgent | undefined, paths: readonly string[]): boolean =>
    agent?.outputs.length === paths.length &&
    agent.outputs.every((file) => paths.includes(file.path) && !differsFromDisk(file));

  /** With no build to compare, the old words come from the outputs themselves. */
  const fromOutputs = (snapshot: Snapshot, paths: readonly string[]): Baseline | undefined => {
    const count = compilation.project?.count;
    const read = (path: string): string | undefined => {
      const text = readBuiltPart(project, snapshot.locked.outputs.find((file) => file.path === path) ?? { path });
      const output = translated.get(path);
      return text && output ? asBuilt(text, output) : text;
    };
    return count && textBaseline(snapshot, { paths, read }, count);
  };

  const baselineOf = (name: string, fresh: Snapshot | undefined): Baseline | undefined => {
    const kept = fresh?.locked.outputs.filter((file) => listedPaths.has(placeKey(file.path, file))) ?? [];
    const leftOvers = listed.get(name)?.map(splitKey).filter(isLeftOver) ?? [];
    const paths = [...kept, ...leftOvers].map(({ path }) => path);
    if (!paths.length && fresh?.locked.outputs.length !== 0) return undefined;
    // Git may have changed the outputs since the record was written.
    if (isOnDisk(recorded.agents.get(name), paths)) return recorded;

    const stale = kept.find((file) => !readWritten(project, file.path) || differsFromDisk(file)) ?? leftOvers[0];
    if (stale === undefined) return fresh && fromOutputs(fresh, paths);
    const output = fresh?.built.outputs.find((each) => placeKey(each.path, each) === placeKey(stale.path, stale));
    const place = { ...stale, realPath: project.files.writablePath(stale.path) ?? '' };
    const base = history.baseOf(place, readWritten(project, stale.path), output);
    const built = 'text' in base ? base.built : undefined;
    if (built?.name === name) return compiledBaseline(snapshotsOf([built], project));
    if (recorded.agents.has(name) && ('text' in base || !fresh)) return recorded;
    if (fresh) return fromOutputs(fresh, paths);
    const unknown = {
      tokens: 0,
      separator: '',
      outputs: paths.map((path) => ({ path, hash: '' })),
      fragments: [],
      tools: [],
      reminders: [],
    };
    return { ...recorded, agents: new Map([[name, unknown]]) };
  };

  const fresh = new Map(compilation.snapshots.map((snapshot) => [snapshot.built.name, snapshot]));
  const names = new Set([...fresh.keys(), ...(compilation.isWholeProject ? listed.keys() : [])]);
  return joinBaselines([...names].map((name) => [name, baselineOf(name, fresh.get(name))]));
}

/** What a lock of paths would list for the mirrors: the copies that are there, or that a build here wrote. */
function mirroredPaths({ agents }: Compiled, { orphans, record }: Previous, project: OpenedProject): OwnedPaths {
  const recorded = new Set(record.files.map(({ path }) => path));
  const copies = agents.flatMap(({ name, outputs }) =>
    outputs
      .filter(({ mirrors, path }) => mirrors && (recorded.has(path) || readWritten(project, path)))
      .map(({ path }) => ({ agent: name, path })),
  );
  const byAgent = groupBy([...copies, ...orphans], ({ agent }) => agent);
  return new Map([...byAgent].map(([name, files]) => [name, files.map(({ path }) => path)]));
}

/** What `build`, `check` and `diff` compare the sources with. */
export function lastBuildOf(compilation: Compiled, previous: Previous, project: OpenedProject): Baseline {
  const { lock } = previous.stored;
  const mirrored = mirroredPaths(compilation, previous, project);
  if (lock.paths) return baselineOfPaths(new Map([...lock.paths, ...mirrored]), compilation, previous, project);
  const locked = lockBaseline(lock, (file) => readBuiltPart(project, file), previous.record);
  if (!mirrored.size) return locked;
  const copies = baselineOfPaths(mirrored, compilation, previous, project);
  return joinBaselines([
    ...[...lock.agents.keys()].map((name) => [name, locked] as const),
    ...[...mirrored.keys()].map((name) => [name, copies] as const),
  ]);
}
