import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { CLI, ENV } from './project.js';

/** Waits for a value to come about. The limit only ends a test that has failed. */
export function eventually(read) {
  return expect.poll(read, { timeout: 30_000, interval: 10 });
}

/** Starts `promptc watch --format json`, and waits for its first build. */
export async function startWatching({ folder }, ...args) {
  const child = spawn(process.execPath, [CLI, 'watch', '--format', 'json', ...args], { cwd: folder, env: ENV });
  const exited = once(child, 'close');
  const session = {
    pid: child.pid,
    results: [],
    stderr: '',
    get last() {
      return this.results.at(-1);
    },
    async interrupt() {
      child.kill('SIGINT');
      return (await exited)[0];
    },
  };
  onTestFinished(() => session.interrupt());
  createInterface(child.stdout).on('line', (line) => session.results.push(JSON.parse(line)));
  child.stderr.on('data', (data) => {
    session.stderr += data;
  });
  await eventually(() => session.results.length).toBeGreaterThan(0);
  return session;
}
