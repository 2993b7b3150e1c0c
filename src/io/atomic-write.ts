import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const STAGED_NAME = /^\.promptc-\d+-\w+\.tmp$/;

/** A file written in full beside its destination, so that one rename puts it in place. */
export interface Staged {
  commit(): void;
  discard(): void;
}

export function stage(path: string, content: string | Uint8Array): Staged {
  const temporary = join(dirname(path), `.promptc-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const discard = (): void => rmSync(temporary, { force: true });
  const existing = statSync(path, { throwIfNoEntry: false });
  if (!existing) mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, content, { flag: 'wx' });
    if (existing?.isFile()) chmodSync(temporary, existing.mode);
  } catch (error) {
    discard();
    throw error;
  }
  return { commit: () => renameSync(temporary, path), discard };
}

export function writeAtomically(path: string, content: string | Uint8Array): void {
  const staged = stage(path, content);
  try {
    staged.commit();
  } catch (error) {
    staged.discard();
    throw error;
  }
}

/** Removes what a killed build had staged. */
export function sweepStaged(folder: string): void {
  for (const name of statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : []) {
    if (STAGED_NAME.test(name)) rmSync(join(folder, name), { force: true });
  }
}
