import { dirname } from 'node:path';
import { isInside } from '../base/files/paths.js';
import { modeOf, sweepStaged } from '../io/atomic-write.js';
import { writeFiles } from '../io/write-files.js';
import type { Plan, Step } from '../snapshot/plan/plan.js';
import type { Result } from '../snapshot/result.js';
import type { RunContext } from './context/run-context.js';
import { saveBuiltTexts } from './context/saved-texts.js';
import { writtenPaths } from './context/workspace.js';

type Applied = Pick<Result, 'written' | 'removed' | 'backups'>;

/** Removes the temporary files of a run that was killed. They lie beside an output or a source, or in a folder above it. */
export function sweep({ workspace, history, compilation, files }: RunContext): void {
  const outputs = [...writtenPaths(history, files), ...(compilation.project?.outputPaths ?? [])];
  const paths = [workspace.lockPath, ...outputs, ...files.inputs];
  const folders = new Set([workspace.state.path]);
  for (const path of paths) {
    for (
      let folder = dirname(path);
      isInside(files.host.root, folder) && !folders.has(folder);
      folder = dirname(folder)
    )
      folders.add(folder);
  }
  for (const folder of folders) sweepStaged(folder);
}

/** Saves the backups and the write record, then changes the outputs and the lock together. */
export function applyPlan(context: RunContext, plan: Plan): Applied {
  const { workspace, history, files } = context;
  const { state, host, lockName, observations } = workspace;
  const contentOf = (realPath: string): Buffer | undefined => {
    const content = workspace.read(realPath);
    return content === 'folder' ? undefined : content;
  };
  const lockPath = files.writablePath(lockName) ?? workspace.lockPath;
  const lockStep = (): Omit<Step, 'state' | 'agent'> => ({
    path: lockName,
    realPath: lockPath,
    bytes: Buffer.from(workspace.lockTextOf(plan.lock)),
    backup: history.stored.state === 'damaged' ? contentOf(lockPath) : undefined,
  });
  // The lock comes last, so that after a kill it never lists a file that was not written.
  const steps = plan.isLockCurrent ? plan.steps : [...plan.steps, lockStep()];

  const backups = steps.flatMap(({ path, realPath, backup, droppedLines }) => {
    if (!backup?.length) return [];
    const copy = state.backUp(path, backup, modeOf(realPath));
    return [droppedLines?.length ? { path, copy, droppedLines } : { path, copy }];
  });
  const recordName = workspace.stateName('written.json');
  const recordText = JSON.stringify(plan.record);
  if (recordText !== history.recordText) state.tryWrite(recordName, recordText);
  observations.note('state', recordName, recordText);

  const changes = steps.map(({ realPath, bytes, mode }) => ({
    realPath,
    before: contentOf(realPath),
    after: bytes,
    mode,
  }));
  writeFiles(changes, { folder: host.folder, root: host.root, renames: plan.renames });
  for (const { realPath, bytes, mode } of steps) {
    observations.note('own', realPath, bytes);
    if (mode !== undefined) observations.note('mode', realPath, modeOf(realPath));
  }
  saveBuiltTexts(context);
  return {
    written: steps.filter(({ bytes }) => bytes).map(({ path }) => path),
    removed: steps.filter(({ bytes }) => !bytes).map(({ path }) => path),
    backups,
  };
}
