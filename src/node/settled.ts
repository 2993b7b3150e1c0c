import { compiledBaseline } from '../snapshot/baseline.js';
import { type Result, resultOf } from '../snapshot/result.js';
import { passes } from '../source/diagnostic.js';
import { readSealed, writeSealed } from './cache.js';
import type { Fingerprint } from './observations.js';
import type { Survey } from './survey.js';
import type { Workspace } from './workspace.js';

/** A disk on which a build has nothing to do, and what `build` and `check` say of it. */
interface Settled {
  readonly place: string;
  readonly fingerprints: readonly Fingerprint[];
  readonly result: Result;
}

/** These speak of the last build's files, so the next run would not repeat them. */
const PASSING_CODES: readonly string[] = ['lock-invalid', 'output-kept'];

function applies({ options }: Workspace): boolean {
  return options.cache !== false && !options.agents?.length && !options.remarkPlugins?.length;
}

function placeOf({ host, place }: Workspace): string {
  return JSON.stringify([host.root, place.folder, place.name]);
}

/** The result without compiling, if every file that led to it still has the same content. */
export function recallSettled(workspace: Workspace): Result | undefined {
  if (!applies(workspace)) return undefined;
  const settled = readSealed<Settled>(workspace.state, workspace.stateName('settled'));
  if (settled?.place !== placeOf(workspace) || !workspace.observations.matches(settled.fingerprints)) return undefined;
  return { ...settled.result, ok: passes(settled.result.diagnostics, workspace.options.strict) };
}

/** For a run that leaves the outputs and the lock up to date. */
export function saveSettled(survey: Survey, { ok, diagnostics }: Result): void {
  const { workspace } = survey;
  if (!ok || !applies(workspace) || survey.hasFormerOutputs) return;
  if (diagnostics.some(({ code }) => PASSING_CODES.includes(code))) return;
  const settled: Settled = {
    place: placeOf(workspace),
    fingerprints: workspace.observations.fingerprints,
    result: { ...resultOf(diagnostics, true), ...survey.compareWith(compiledBaseline(survey.snapshots)) },
  };
  writeSealed(workspace.state, workspace.stateName('settled'), settled);
}
