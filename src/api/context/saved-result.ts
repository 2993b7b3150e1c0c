import { passes } from '../../base/diagnostic.js';
import { readSealed, writeSealed } from '../../io/cache.js';
import { type Fingerprint, fingerprintsOf, matchesFingerprints } from '../../io/disk-observations.js';
import type { Result } from '../../snapshot/result.js';
import { type OpenedProject, stateName } from './project.js';

/** The result of the last build, reused while no input has changed. */
interface SavedResult {
  readonly place: string;
  readonly fingerprints: readonly Fingerprint[];
  readonly result: Result;
}

function applies({ options }: OpenedProject): boolean {
  return options.cache !== false && !options.agents?.length && !options.remarkPlugins?.length;
}

function placeOf({ files, place }: OpenedProject): string {
  return JSON.stringify([files.host.root, place.folder, place.name]);
}

/** The result without compiling, if every file that led to it still has the same content. */
export function reuseSavedResult(project: OpenedProject): Result | undefined {
  if (!applies(project)) return undefined;
  const saved = readSealed<SavedResult>(project.state, stateName(project.place, 'result'));
  if (saved?.place !== placeOf(project) || !matchesFingerprints(project.observations, saved.fingerprints))
    return undefined;
  return { ...saved.result, ok: passes(saved.result.diagnostics, project.options.strict) };
}

/** `outputHashes` are by real path, and save hashing those files again. */
export function saveResult(project: OpenedProject, result: Result, outputHashes: ReadonlyMap<string, string>): void {
  if (!applies(project)) return;
  const fingerprints = fingerprintsOf(project.observations, outputHashes);
  const saved: SavedResult = { place: placeOf(project), fingerprints, result };
  writeSealed(project.state, stateName(project.place, 'result'), saved);
}
