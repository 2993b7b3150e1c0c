// The worker thread of cli-thread.js. Each command gets a new copy of the program, so that it remembers no earlier one.
const { Readable } = require('node:stream');
const { workerData } = require('node:worker_threads');
const { loadProgram } = require('../../lib/cli/promptc.cjs');

const { port, isDone } = workerData;
let program;

function answer(message) {
  port.postMessage(message);
  Atomics.store(isDone, 0, 1);
  Atomics.notify(isDone, 0);
}

process.on('uncaughtException', (error) => answer({ crash: error?.stack ?? String(error) }));

port.on('message', async ({ argv, env }) => {
  program ??= loadProgram();
  process.env = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
  Object.defineProperty(process, 'stdin', { value: Readable.from([]), configurable: true });
  const chunks = { stdout: [], stderr: [] };
  for (const [name, list] of Object.entries(chunks)) process[name].write = (chunk) => list.push(Buffer.from(chunk));
  const status = await program.instantiate().main(argv);
  answer({ status, stdout: Buffer.concat(chunks.stdout).toString(), stderr: Buffer.concat(chunks.stderr).toString() });
});
