import { closeSync, lstatSync, openSync, readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { hashOf } from '../base/hash.js';
import { retryWhileBusy } from './atomic-write.js';
import { errorCode } from './io-errors.js';
import type { StateFolder } from './state-folder.js';

const CLAIM_NAME = /^busy-(\w+)-(\d+)-\w+$/;
/** A claim this old is ignored: its process may be on another machine, or its id may have been used again. */
const STALE_AFTER_MS = 60_000;

export interface Mutex {
  /** Whether a build died here, and so may have left staged files. */
  readonly wasAbandoned: boolean;
}

interface Claim extends Mutex {
  release(): void;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

function isAbandoned(path: string, isLocal: boolean, pid: number): boolean {
  const claimedAt = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  const age = Math.abs(Date.now() - claimedAt);
  // In a container every run gets the same process id, so a claim older than this process is not its own.
  if (isLocal && pid === process.pid) return age > process.uptime() * 1000 + 50;
  return (isLocal && !isRunning(pid)) || age > STALE_AFTER_MS;
}

/**
 * Each build claims the mutex with a file of its own, and goes ahead only if it then sees no other claim. With one
 * shared lock file, removing a dead build's claim could remove that of a running build instead.
 */
async function acquireMutex(state: StateFolder, onWait: () => void): Promise<Claim> {
  const machine = hashOf(hostname()).slice(0, 8);
  const own = `busy-${machine}-${process.pid}-${Math.random().toString(36).slice(2)}`;
  const release = (): void => retryWhileBusy(() => rmSync(join(state.path, own), { force: true }));
  let wasAbandoned = false;
  for (;;) {
    try {
      if (!state.open()) break;
      closeSync(openSync(join(state.path, own), 'wx'));
    } catch (error) {
      if (!errorCode(error)) throw error;
      break;
    }
    const otherClaims = readdirSync(state.path).filter((name) => {
      const [, owner, pid] = CLAIM_NAME.exec(name) ?? [];
      if (!pid || name === own) return false;
      if (!isAbandoned(join(state.path, name), owner === machine, Number(pid))) return true;
      rmSync(join(state.path, name), { force: true, recursive: true });
      wasAbandoned = true;
      return false;
    });
    if (!otherClaims.length) return { wasAbandoned, release };
    release();
    onWait();
    await new Promise((resume) => setTimeout(resume, 5 + Math.random() * 40));
  }
  // With nowhere to put a claim, the build goes on: each write is still atomic.
  return { wasAbandoned: false, release: () => {} };
}

/** Holds the mutex until `work` has ended, however it ends. */
export async function withMutex<Value>(
  state: StateFolder,
  onWait: () => void,
  work: (mutex: Mutex) => Value | Promise<Value>,
): Promise<Value> {
  const claim = await acquireMutex(state, onWait);
  try {
    return await work(claim);
  } finally {
    claim.release();
  }
}
