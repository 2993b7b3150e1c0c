import { hashOf } from '../base/hash.js';

interface Entry {
  readonly value: unknown;
  /** What it was computed from. These are needed again when it goes stale, so they live as long as it does. */
  readonly parts: readonly Entry[];
  storeKey?: string;
  lastRun: number;
}

/** Remembers the results of pure functions of a text. It can change how long a run takes, never what it gives. */
export class Memo {
  readonly #byKind = new Map<string, Map<string, Entry>>();
  #loaded: Record<string, unknown>;
  #hasNews = false;
  #run = 0;
  #parts: Entry[] | undefined;

  constructor(loaded: Record<string, unknown> = {}) {
    this.#loaded = loaded;
  }

  #keep(entry: Entry): void {
    if (entry.lastRun === this.#run) return;
    entry.lastRun = this.#run;
    for (const part of entry.parts) this.#keep(part);
  }

  #compute(compute: () => unknown): Entry {
    const outer = this.#parts;
    const parts: Entry[] = [];
    this.#parts = parts;
    try {
      return { value: compute(), parts, lastRun: this.#run };
    } finally {
      this.#parts = outer;
    }
  }

  #entry(kind: string, text: string, compute: () => unknown, isCurrent?: (value: never) => boolean): Entry {
    let entries = this.#byKind.get(kind);
    if (!entries) {
      entries = new Map();
      this.#byKind.set(kind, entries);
    }
    let entry = entries.get(text);
    if (!entry || isCurrent?.(entry.value as never) === false) {
      entry = this.#compute(compute);
      entries.set(text, entry);
    }
    this.#keep(entry);
    this.#parts?.push(entry);
    return entry;
  }

  /** Kept in memory only. `isCurrent` is for a value that depends on more than `text`. */
  held<Value>(
    kind: string,
    text: string,
    compute: (text: string) => Value,
    isCurrent?: (value: Value) => boolean,
  ): Value {
    return this.#entry(kind, text, () => compute(text), isCurrent).value as Value;
  }

  /** Kept in the cache file too, so `Value` must be plain JSON. */
  stored<Value>(kind: string, text: string, compute: (text: string) => Value): Value {
    let storeKey = '';
    const entry = this.#entry(kind, text, () => {
      storeKey = `${kind} ${hashOf(text)}`;
      this.#hasNews ||= this.#loaded[storeKey] === undefined;
      return this.#loaded[storeKey] ?? compute(text);
    });
    entry.storeKey ??= storeKey;
    return entry.value as Value;
  }

  /** Starts another run. What the last one did not ask for is dropped, so watching never grows. */
  advance(): void {
    for (const entries of this.#byKind.values()) {
      const stale = [...entries].filter(([, { lastRun }]) => lastRun !== this.#run);
      // A run that failed early asked for none of this kind, and its mended successor will.
      if (stale.length < entries.size) for (const [text] of stale) entries.delete(text);
    }
    this.#run++;
  }

  /** What the cache file should hold, or nothing if it is up to date. */
  takeNews(): Record<string, unknown> | undefined {
    if (!this.#hasNews) return undefined;
    this.#hasNews = false;
    this.#loaded = {};
    for (const entries of this.#byKind.values()) {
      for (const { storeKey, value, lastRun } of entries.values())
        if (storeKey && lastRun === this.#run) this.#loaded[storeKey] = value;
    }
    return this.#loaded;
  }
}
