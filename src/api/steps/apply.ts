import { resolve } from 'node:path';
import { groupBy } from '../../base/collections.js';
import type { Output } from '../../compiler/model.js';
import { textsToKeep } from '../../history/last-written.js';
import { modeForCopyOf, modeOf } from '../../io/atomic-write.js';
import { noteOwnEntries } from '../../io/disk-observations.js';
import { headOf } from '../../io/git/history.js';
import { writeFiles } from '../../io/write-files.js';
import { noChange } from '../../snapshot/compare/compare.js';
import type { Plan, Step } from '../../snapshot/plan/plan.js';
import { type Result, resultOf } from '../../snapshot/result.js';
import { lockPathOf, type OpenedProject, readWritten, stateName } from '../context/project.js';
import { saveBuild } from '../context/saved-result.js';
import type { Compiled } from './compile.js';
import { recordTextOf, saveWriteRecord, storedLockOf, textOfLock } from './stored.js';

function lockStep({ lock }: Plan, project: OpenedProject): Omit<Step, 'state' | 'agent' | 'key' | 'isMirrored'> {
  const { lockName, files } = project;
  return {
    path: lockName,
    realPath: files.writablePath(lockName) ?? lockPathOf(project),
    bytes: Buffer.from(textOfLock(project, lock)),
    backup: storedLockOf(project).state === 'damaged' ? readWritten(project, lockName) : undefined,
  };
}

/** A new output is no more readable than the fragments whose text it holds. */
function modeOfNewOutput({ segments }: Output, { place }: OpenedProject): number | undefined {
  const sources = new Set(segments.flatMap(({ origin }) => origin?.source.path || []));
  sources.delete(place.name);
  return modeForCopyOf([...sources].map((path) => resolve(place.folder, path)));
}

/** Saves the backups and the write record, then changes the outputs and the lock together. */
export function apply(plan: Plan, project: OpenedProject): Pick<Result, 'written' | 'removed' | 'backups'> {
  const { state, files, observations, place } = project;
  const { folder, root } = files.host;
  // The lock comes last, so that after a kill it never lists a file that was not written.
  const all = plan.isLockCurrent ? plan.steps : [...plan.steps, lockStep(plan, project)];
  // Of the steps for the blocks of one file, one is enough, and it is one that saves a copy if any does.
  const steps = [...groupBy(all, ({ realPath }) => realPath).values()].flatMap(
    (same) => same.find(({ backup }) => backup) ?? same.slice(0, 1),
  );

  const backups = steps.flatMap(({ path, realPath, backup, droppedLines }) => {
    if (!backup?.length) return [];
    const copy = state.backUp(path, backup, modeOf(realPath));
    return [droppedLines?.length ? { path, copy, droppedLines } : { path, copy }];
  });
  saveWriteRecord(project, plan.record);

  const outputs = new Map(plan.outputs.map((output) => [output.realPath, output]));
  const changes = steps.map(({ realPath, bytes, mode }) => {
    const found = observations.ask('own', realPath);
    const before = found === 'folder' ? undefined : found;
    const newOutput = before ? undefined : outputs.get(realPath);
    return { realPath, before, after: bytes, mode: mode ?? (newOutput && modeOfNewOutput(newOutput, project)) };
  });
  writeFiles(changes, { folder, root, renames: plan.renames });
  for (const { realPath, bytes, mode } of steps) {
    observations.note('own', realPath, bytes);
    if (mode !== undefined) observations.note('mode', realPath, modeOf(realPath));
  }

  // Only now, since a text that a failed build never wrote must not become a base.
  const textsName = stateName(place, 'outputs');
  const others = plan.isWholeProject ? undefined : state.readBytes(textsName);
  state.tryWrite(textsName, textsToKeep(plan.outputs, headOf(root), others));
  return {
    written: steps.filter(({ bytes }) => bytes).map(({ path }) => path),
    removed: steps.filter(({ bytes }) => !bytes).map(({ path }) => path),
    backups,
  };
}

/** These speak of the last build's files, so the next run would not repeat them. */
const PASSING_CODES: readonly string[] = ['lock-invalid', 'output-kept'];

/** Lets the next run skip the agents that nothing reaches. The outputs and the lock must be as the plan has them. */
export function rememberResult(result: Result, plan: Plan, compilation: Compiled, project: OpenedProject): void {
  const { snapshots, unchanged } = compilation;
  const { ok, diagnostics } = result;
  const isRecordCurrent = JSON.stringify(plan.record) === recordTextOf(project);
  // The next run's globs no longer pass over a former output, so it may compile something else.
  if (!ok || !isRecordCurrent || plan.hasFormerOutputs) return;
  if (diagnostics.some(({ code }) => PASSING_CODES.includes(code))) return;
  const hashes = new Map(snapshots.flatMap(({ locked }) => locked.outputs).map(({ path, hash }) => [path, hash]));
  const wholeFiles = plan.outputs.filter(({ managed, copy, mirrors }) => !managed && !copy && !mirrors?.isTranslated);
  const outputHashes = new Map(wholeFiles.map(({ realPath, path }) => [realPath, hashes.get(path) ?? '']));
  saveBuild(project, () => {
    const { manifest } = compilation.project ?? {};
    // A mirror or a block may go by which files there are, those of this build too.
    const goesByFiles = manifest?.mirrors.length || plan.record.files.some(({ managed }) => managed);
    const made = result.written.flatMap((path) => project.files.writablePath(path) ?? []);
    if (!goesByFiles) noteOwnEntries(project.observations, project.files.host, made);
    return {
      manifestText: manifest?.source.text ?? '',
      agents: compilation.save(),
      result: { ...resultOf(diagnostics, true), ...noChange(snapshots, unchanged) },
      outputHashes,
    };
  });
}
