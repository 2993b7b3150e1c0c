// What the last build that succeeded found, for each agent and for the project, with a hash of all that it read.
import { passes } from '../../base/diagnostic.js';
import type { Earlier, SavedAgent } from '../../compiler/index.js';
import { readSealed, writeSealed } from '../../io/cache.js';
import { type Fingerprint, fingerprintsOf, matchesFingerprints } from '../../io/disk-observations.js';
import type { Result } from '../../snapshot/result.js';
import { type OpenedProject, stateName } from './project.js';

/** It names what it read by places in the list of fingerprints. */
interface StoredAgent extends Omit<SavedAgent, 'reads' | 'outputs'> {
  readonly reads: readonly number[];
}

export interface SavedBuild {
  readonly place: string;
  readonly fingerprints: readonly Fingerprint[];
  readonly manifestText: string;
  readonly agents: readonly StoredAgent[];
  readonly result: Result;
}

function applies({ options }: OpenedProject): boolean {
  return options.cache !== false && !options.agents?.length && !options.remarkPlugins?.length;
}

function placeOf({ files, place }: OpenedProject): string {
  return JSON.stringify([files.host.root, place.folder, place.name]);
}

export function readSavedBuild(project: OpenedProject): SavedBuild | undefined {
  const saved = applies(project)
    ? readSealed<SavedBuild>(project.state, stateName(project.place, 'result'))
    : undefined;
  return saved?.place === placeOf(project) ? saved : undefined;
}

/** The result without loading the compiler, if nothing that the build read has changed. */
export function resultIfUnchanged(saved: SavedBuild | undefined, project: OpenedProject): Result | undefined {
  if (!saved || !matchesFingerprints(project.observations, saved.fingerprints)) return undefined;
  return { ...saved.result, ok: passes(saved.result.diagnostics, project.options.strict) };
}

/** The compiler asks these again wherever they bear on the whole project. */
const ASKED_AGAIN: readonly string[] = ['list', 'source', 'ignored', 'unmerged'];

/** The agents whose sources and outputs are as the build left them. A changed link, lock or record spoils them all. */
export function unchangedAgentsOf({ fingerprints, agents, manifestText }: SavedBuild, project: OpenedProject): Earlier {
  const byKey = new Map(agents.map((agent) => [agent.key, agent]));
  let isAnyUsable: boolean | undefined;
  const sharedAreSame = (): boolean => {
    const ofAgents = new Set(agents.flatMap(({ reads }) => reads));
    const shared = fingerprints.filter(([question], index) => !ofAgents.has(index) && !ASKED_AGAIN.includes(question));
    return matchesFingerprints(project.observations, shared);
  };
  return {
    manifestText,
    find(key) {
      const agent = byKey.get(key);
      if (!agent) return undefined;
      isAnyUsable ??= sharedAreSame();
      const own = agent.reads.flatMap((index): Fingerprint[] => (fingerprints[index] ? [fingerprints[index]] : []));
      if (!isAnyUsable || !matchesFingerprints(project.observations, own)) return undefined;
      return { ...agent, reads: own.map(([question, path]) => [question, path]), outputs: [] };
    },
  };
}

interface Finished extends Pick<SavedBuild, 'manifestText' | 'result'> {
  readonly agents: readonly SavedAgent[];
  /** By real path. They save hashing those files again. */
  readonly outputHashes: ReadonlyMap<string, string>;
}

export function saveBuild(project: OpenedProject, finish: () => Finished): void {
  if (!applies(project)) return;
  const { agents: saved, outputHashes, ...rest } = finish();
  const fingerprints = fingerprintsOf(project.observations, outputHashes);
  const places = new Map(fingerprints.map(([question, path], index) => [question + path, index]));
  const agents = saved.map(({ reads, outputs, ...agent }) => {
    // The plan looks at the outputs, and at the modes of side files.
    const asked = [
      ...reads.flatMap(([question, path]) =>
        question === 'source' ? [question + path, `mode${path}`] : question + path,
      ),
      ...outputs.flatMap((path) => [`own${path}`, `mode${path}`]),
    ];
    return { ...agent, reads: [...new Set(asked.flatMap((key) => places.get(key) ?? []))] };
  });
  const build: SavedBuild = { place: placeOf(project), fingerprints, agents, ...rest };
  writeSealed(project.state, stateName(project.place, 'result'), build);
}
