import { hashOf } from '../base/hash.js';
import type { StateFolder } from './state-folder.js';

/** A hash of promptc's own source, set by the package's build. */
declare const PROMPTC_BUILD_ID: string;

/** The first line is a hash of the rest. A damaged file, another version's, or one that came by git is not used. */
function sealOf(state: StateFolder, json: string): string | undefined {
  const identity = state.identity();
  return identity && hashOf(PROMPTC_BUILD_ID + identity + json);
}

export function readSealed<Value>(state: StateFolder, name: string): Value | undefined {
  const [seal, json] = state.read(name)?.split('\n', 2) ?? [];
  return json && seal === sealOf(state, json) ? JSON.parse(json) : undefined;
}

export function writeSealed(state: StateFolder, name: string, value: unknown): void {
  const json = JSON.stringify(value);
  if (state.open()) state.tryWrite(name, `${sealOf(state, json)}\n${json}`);
}
