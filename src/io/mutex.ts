import { closeSync, openSync, readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { hashOf } from '../base/hash.js';
import { isAbandoned } from './abandoned.js';
import { retryWhileBusy } from './atomic-write.js';
import { errorCode } from './io-errors.js';
import type { StateFolder } from './state-folder.js';

const CLAIM_NAME = /^busy-(\w+)-(\d+)-\w+$/;

/**
 * Each build claims the mutex with a file of its own, and goes ahead only if it then sees no other claim. With one
 * shared lock file, removing a dead build's claim could remove that of a running build instead. It returns the
 * function that releases the mutex.
 */
export async function acquireMutex(state: StateFolder, onWait: () => void): Promise<() => void> {
  const machine = hashOf(hostname()).slice(0, 8);
  const own = `busy-${machine}-${process.pid}-${Math.random().toString(36).slice(2)}`;
  const release = (): void => retryWhileBusy(() => rmSync(join(state.path, own), { force: true }));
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
      return false;
    });
    if (!otherClaims.length) return release;
    release();
    onWait();
    await new Promise((resume) => setTimeout(resume, 5 + Math.random() * 40));
  }
  // With nowhere to put a claim, the build goes on: each write is still atomic.
  return () => {};
}

/** Holds the mutex until `work` has ended, however it ends. */
export async function withMutex<Value>(
  state: StateFolder,
  onWait: () => void,
  work: () => Value | Promise<Value>,
): Promise<Value> {
  const release = await acquireMutex(state, onWait);
  try {
    return await work();
  } finally {
    release();
  }
}
