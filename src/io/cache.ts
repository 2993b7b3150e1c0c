import { hashOf } from '../base/hash.js';
import { Memo } from '../base/memo.js';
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

/** The results of queries. Their file is read when one is first needed. */
export class QueryCache {
  readonly #state: StateFolder;
  readonly #name: string;
  readonly #usesFile: boolean;
  #memo: Memo | undefined;

  constructor(state: StateFolder, name: string, usesFile: boolean) {
    this.#state = state;
    this.#name = name;
    this.#usesFile = usesFile;
  }

  get memo(): Memo {
    this.#memo ??= new Memo(this.#usesFile ? readSealed(this.#state, this.#name) : {});
    return this.#memo;
  }

  /** Keeps memory flat from one run to the next. */
  dropUnused(): void {
    this.#memo?.sweep();
  }

  save(): void {
    const news = this.#usesFile && this.#memo?.takeNews();
    if (news) writeSealed(this.#state, this.#name, news);
  }
}
