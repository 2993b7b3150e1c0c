import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENV, WITH_MEMORY } from './tools.js';

const linesOf = (stream) => createInterface(stream)[Symbol.asyncIterator]();

/** A real `promptc watch` on a copy of the standard workload. */
export class Watcher {
  static async start(copy) {
    const watcher = new Watcher(copy);
    await watcher.#nextWrite();
    return watcher;
  }

  constructor(copy) {
    this.copy = copy;
    const args = [...WITH_MEMORY, ...copy.tool.script, 'watch', '--format=json'];
    this.child = spawn(process.execPath, args, { cwd: copy.folder, env: ENV });
    this.results = linesOf(this.child.stdout);
    this.notes = linesOf(this.child.stderr);
  }

  async #nextWrite() {
    while (!JSON.parse((await this.results.next()).value).written.length);
  }

  /** The milliseconds from a save to its outputs. Every tenth is verified. */
  async save(serial) {
    await sleep(20);
    const startedAt = performance.now();
    this.copy.edit(`part-${(serial * 7) % 200}`, serial);
    await this.#nextWrite();
    const milliseconds = performance.now() - startedAt;
    if (serial % 10 === 9) this.copy.verify();
    return milliseconds;
  }

  /** In MB, after a full collection. */
  async liveMemory() {
    this.child.kill('SIGUSR2');
    return Number((await this.notes.next()).value.split(' ')[1]);
  }

  async stop() {
    this.child.kill('SIGINT');
    await once(this.child, 'exit');
  }
}
