import { passes } from '../../base/diagnostic.js';
import { readSealed, writeSealed } from '../../io/cache.js';
import { type Fingerprint, fingerprintsOf, matchesFingerprints } from '../../io/disk-observations.js';
import { type Result, resultOf } from '../../snapshot/result.js';
import type { ProjectFolder } from './project-folder.js';
import type { RunContext } from './run-context.js';

/** The result of the last build, reused while no input has changed. */
interface SavedResult {
  readonly place: string;
  readonly fingerprints: readonly Fingerprint[];
  readonly result: Result;
}

/** These speak of the last build's files, so the next run would not repeat them. */
const PASSING_CODES: readonly string[] = ['lock-invalid', 'output-kept'];

function applies({ options }: ProjectFolder): boolean {
  return options.cache !== false && !options.agents?.length && !options.remarkPlugins?.length;
}

function placeOf({ host, place }: ProjectFolder): string {
  return JSON.stringify([host.root, place.folder, place.name]);
}

/** The result without compiling, if every file that led to it still has the same content. */
export function reuseSavedResult(workspace: ProjectFolder): Result | undefined {
  if (!applies(workspace)) return undefined;
  const saved = readSealed<SavedResult>(workspace.state, workspace.stateName('result'));
  if (saved?.place !== placeOf(workspace) || !matchesFingerprints(workspace.observations, saved.fingerprints))
    return undefined;
  return { ...saved.result, ok: passes(saved.result.diagnostics, workspace.options.strict) };
}

function hashesOfWholeOutputs({ hashedOutputs }: RunContext): Map<string, string> {
  const whole = hashedOutputs.filter(({ output }) => !output.managed && !output.copy);
  return new Map(whole.map(({ output, hash }) => [output.realPath, hash]));
}

/** For a run that leaves the outputs and the lock up to date. */
export function saveResult(context: RunContext, { ok, diagnostics }: Result): void {
  const { workspace } = context;
  if (!ok || !applies(workspace) || context.hasFormerOutputs) return;
  if (diagnostics.some(({ code }) => PASSING_CODES.includes(code))) return;
  const saved: SavedResult = {
    place: placeOf(workspace),
    fingerprints: fingerprintsOf(workspace.observations, hashesOfWholeOutputs(context)),
    result: { ...resultOf(diagnostics, true), ...context.nextComparison },
  };
  writeSealed(workspace.state, workspace.stateName('result'), saved);
}
