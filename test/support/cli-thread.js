// Runs the built CLI without the cost of starting Node. It runs on a worker thread, so that a test can block until it ends.
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';

/** Vitest cannot time out a test that blocks. */
const TIME_LIMIT_MS = 180_000;

let thread;

function startThread() {
  const { port1: port, port2 } = new MessageChannel();
  const isDone = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL('cli-worker.cjs', import.meta.url), {
    workerData: { port: port2, isDone },
    transferList: [port2],
    execArgv: [],
    // A worker's stack is four times a process's by default, which would hide an overflow.
    resourceLimits: { stackSizeMb: 1.15 },
  });
  worker.unref();
  return { worker, port, isDone };
}

export function runInThread({ argv, cwd, env }) {
  thread ??= startThread();
  const { worker, port, isDone } = thread;
  // Threads share one working folder, and only this one may change it.
  const previous = process.cwd();
  process.chdir(cwd);
  Atomics.store(isDone, 0, 0);
  port.postMessage({ argv, env });
  Atomics.wait(isDone, 0, 0, TIME_LIMIT_MS);
  process.chdir(previous);

  const { message = { crash: 'it did not end' } } = receiveMessageOnPort(port) ?? {};
  if (!message.crash) return message;
  thread = undefined;
  worker.terminate();
  throw new Error(`promptc ${argv.join(' ')}: ${message.crash}`);
}
