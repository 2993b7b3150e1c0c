import { fstatSync, writeSync } from 'node:fs';
import { errorCode } from '../io/io-errors.js';

export const STDOUT = 1;
export const STDERR = 2;

export type Descriptor = typeof STDOUT | typeof STDERR;

/** Takes the output in place of the process's own streams. */
export type Sink = (descriptor: Descriptor, bytes: Uint8Array) => void;

let sink: Sink | undefined;

export function redirectTo(destination: Sink | undefined): void {
  sink = destination;
}

function streamOf(descriptor: Descriptor): NodeJS.WriteStream {
  return descriptor === STDOUT ? process.stdout : process.stderr;
}

/** Touching `process.stdout` loads Node's streams, which costs several milliseconds, so a pipe or file never does. */
export function isTerminal(descriptor: Descriptor): boolean {
  return !sink && fstatSync(descriptor).isCharacterDevice() && streamOf(descriptor).isTTY === true;
}

export function hasColor(descriptor: Descriptor): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : TERM !== 'dumb' && isTerminal(descriptor);
}

/** Writes all of it before returning, however large it is and however slow the reader. */
export function write(descriptor: Descriptor, content: string | Uint8Array): void {
  if (!content.length) return;
  if (isTerminal(descriptor)) {
    streamOf(descriptor).write(content);
    return;
  }
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  if (sink) {
    sink(descriptor, bytes);
    return;
  }
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // A reader such as `head` may leave early, which is no fault.
      if (errorCode(error) === 'EPIPE') return;
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
