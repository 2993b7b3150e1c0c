// What `runOffline` starts inside the new network namespace. It reads one job as JSON, and prints the outcome as JSON.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { startMockModel } from './mock-model.js';

const { command, cwd, env, toolCall } = await json(process.stdin);
if (Object.keys(networkInterfaces()).length) throw new Error('This is not a new network namespace.');
execFileSync('ip', ['link', 'set', 'lo', 'up']);

const requests = await startMockModel(toolCall);
const [program, ...args] = command;
const client = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
const printed = { stdout: '', stderr: '' };
for (const name of Object.keys(printed))
  client[name].setEncoding('utf8').on('data', (chunk) => {
    printed[name] += chunk;
  });
const closed = once(client, 'close');
const [status] = await once(client, 'exit');
// A process that the client left running would keep its pipes open for ever.
await Promise.race([closed, setTimeout(2000, null, { ref: false })]);
process.stdout.write(JSON.stringify({ status, ...printed, requests }), () => process.exit());
