import { rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isInside } from '../base/files/paths.js';
import { type Staged, stage, sweepStaged } from '../io/atomic-write.js';
import { ioRefusal } from '../io/io-errors.js';
import type { Plan } from '../snapshot/plan.js';
import type { Result } from '../snapshot/result.js';
import type { RunContext } from './context/run-context.js';

export type Applied = Pick<Result, 'written' | 'removed' | 'backups'>;

function removeEmptyFolders(start: string, { folder, root }: { readonly folder: string; readonly root: string }): void {
  try {
    for (let current = start; isInside(root, current) && !isInside(current, folder); current = dirname(current))
      rmdirSync(current);
  } catch {
    // The first folder that holds something ends it.
  }
}

/** Clears away the staged files of a build that was killed. */
export function sweep({ workspace, history, compilation, files }: RunContext): void {
  const recorded = history.record.files.flatMap(({ path }) => files.writablePath(path) ?? []);
  const paths = [workspace.lockPath, ...recorded, ...(compilation.project?.outputPaths ?? [])];
  for (const folder of new Set([workspace.state.path, ...paths.map((path) => dirname(path))])) sweepStaged(folder);
}

/** Everything is staged before anything is renamed, so a full disk or a denied write changes nothing. */
export function applyPlan({ workspace, history, files }: RunContext, plan: Plan): Applied {
  const { state, host, lockName, observations } = workspace;
  const recordName = workspace.stateName('written.json');
  const attempt = <Value>(verb: string, path: string, work: () => Value): Value => {
    try {
      return work();
    } catch (error) {
      throw ioRefusal(error, verb, path, host.folder);
    }
  };
  const lockPath = files.writablePath(lockName) ?? workspace.lockPath;
  const damagedLock = history.stored.state === 'damaged' ? workspace.read(lockPath) : undefined;
  const copies = [...plan.steps, { path: lockName, backup: damagedLock === 'folder' ? undefined : damagedLock }];
  const backups = copies.flatMap(({ path, backup }) =>
    backup?.length ? [{ path, copy: state.backUp(path, backup) }] : [],
  );
  const recordText = JSON.stringify(plan.record);
  if (recordText !== history.recordText) state.tryWrite(recordName, recordText);
  observations.note('state', recordName, recordText);

  const writes = plan.steps.flatMap(({ path, realPath, bytes }) => (bytes ? [{ path, realPath, bytes }] : []));
  const removals = plan.steps.filter(({ bytes }) => !bytes);
  const lockWrites = plan.isLockCurrent
    ? []
    : [{ path: lockName, realPath: lockPath, bytes: Buffer.from(workspace.lockTextOf(plan.lock)) }];
  const staged = new Map<string, Staged>();
  const commit = ({ realPath, bytes }: { readonly realPath: string; readonly bytes: Buffer }): void => {
    attempt('write', realPath, () => staged.get(realPath)?.commit());
    staged.delete(realPath);
    observations.note('own', realPath, bytes);
  };
  try {
    for (const { realPath, bytes } of [...writes, ...lockWrites])
      staged.set(
        realPath,
        attempt('write', realPath, () => stage(realPath, bytes)),
      );
    writes.forEach(commit);
    for (const { realPath } of removals) {
      attempt('remove', realPath, () => rmSync(realPath, { force: true }));
      removeEmptyFolders(dirname(realPath), host);
    }
    lockWrites.forEach(commit);
  } finally {
    for (const file of staged.values()) file.discard();
  }
  return {
    written: [...writes, ...lockWrites].map(({ path }) => path),
    removed: removals.map(({ path }) => path),
    backups,
  };
}
