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

type Stored = Record<string, unknown>;

/** The results of queries. Their files are read when one is first needed. */
export class QueryCache {
  readonly #state: StateFolder;
  readonly #name: string;
  readonly #usesFile: boolean;
  #memo: Memo | undefined;
  /** What the last compilation of every agent used. A compilation of some keeps its own beside that, in a small file. */
  #ofWhole: Stored = {};

  constructor(state: StateFolder, name: string, usesFile: boolean) {
    this.#state = state;
    this.#name = name;
    this.#usesFile = usesFile;
  }

  #read(name: string): Stored {
    return (this.#usesFile && readSealed<Stored>(this.#state, name)) || {};
  }

  get memo(): Memo {
    if (!this.#memo) {
      this.#ofWhole = this.#read(this.#name);
      this.#memo = new Memo(Object.assign(Object.create(this.#ofWhole), this.#read(`${this.#name}-since`)));
    }
    return this.#memo;
  }

  /** Keeps memory flat from one run to the next. */
  dropUnused(): void {
    this.#memo?.sweep();
  }

  save(): void {
    const news = this.#usesFile && this.#memo?.takeNews();
    if (!news) return;
    if (!this.#memo?.isPartial) {
      this.#ofWhole = {};
      writeSealed(this.#state, this.#name, news);
      return;
    }
    const since = Object.entries(news).filter(([key]) => !Object.hasOwn(this.#ofWhole, key));
    writeSealed(this.#state, `${this.#name}-since`, Object.fromEntries(since));
  }
}
