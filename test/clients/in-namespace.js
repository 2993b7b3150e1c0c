// What `runOffline` starts inside the new network namespace. It reads one job as JSON, and prints the outcome as JSON.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { json, text } from 'node:stream/consumers';
import { startMockModel } from './mock-model.js';

const HUNG_AFTER_MS = 120_000;

const { command, cwd, env, toolCall } = await json(process.stdin);
if (Object.keys(networkInterfaces()).length) throw new Error('This is not a new network namespace.');
execFileSync('ip', ['link', 'set', 'lo', 'up']);

const requests = await startMockModel(toolCall);
const [program, ...args] = command;
const client = spawn(program, args, {
  cwd,
  env,
  stdio: ['ignore', 'pipe', 'pipe'],
  timeout: HUNG_AFTER_MS,
  killSignal: 'SIGKILL',
});
const [[status], stdout, stderr] = await Promise.all([once(client, 'close'), text(client.stdout), text(client.stderr)]);
process.stdout.write(JSON.stringify({ status, stdout, stderr, requests }));
