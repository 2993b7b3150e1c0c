import { hashOf } from '../source/hash.js';

/** Two generations of a map: what a run does not ask for again is dropped, so watching never grows. */
class Generations<Value> {
  current = new Map<string, Value>();
  previous = new Map<string, Value>();

  get(key: string, compute: () => Value): Value {
    const value = this.current.get(key) ?? this.previous.get(key) ?? compute();
    this.current.set(key, value);
    return value;
  }

  advance(): void {
    if (this.current.size) [this.previous, this.current] = [this.current, new Map()];
  }
}

/** Remembers the results of pure functions of a text. It can change how long a run takes, never what it gives. */
export class Memo {
  readonly #byKind = new Map<string, Generations<{ readonly value: unknown; readonly storeKey?: string }>>();
  #loaded: Record<string, unknown>;
  #hasNews = false;

  constructor(loaded: Record<string, unknown> = {}) {
    this.#loaded = loaded;
  }

  #generations(kind: string): Generations<{ readonly value: unknown; readonly storeKey?: string }> {
    const generations = this.#byKind.get(kind) ?? new Generations();
    this.#byKind.set(kind, generations);
    return generations;
  }

  /** Kept in memory only. */
  held<Value>(kind: string, text: string, compute: (text: string) => Value): Value {
    return this.#generations(kind).get(text, () => ({ value: compute(text) })).value as Value;
  }

  /** Kept in the cache file too, so `Value` must be plain JSON. */
  stored<Value>(kind: string, text: string, compute: (text: string) => Value): Value {
    return this.#generations(kind).get(text, () => {
      const storeKey = `${kind} ${hashOf(text)}`;
      this.#hasNews ||= this.#loaded[storeKey] === undefined;
      return { storeKey, value: this.#loaded[storeKey] ?? compute(text) };
    }).value as Value;
  }

  /** Starts another run. */
  advance(): void {
    for (const generations of this.#byKind.values()) generations.advance();
  }

  /** What the cache file should hold, or nothing if it is up to date. */
  takeNews(): Record<string, unknown> | undefined {
    if (!this.#hasNews) return undefined;
    this.#hasNews = false;
    this.#loaded = {};
    for (const { current } of this.#byKind.values()) {
      for (const { storeKey, value } of current.values()) if (storeKey) this.#loaded[storeKey] = value;
    }
    return this.#loaded;
  }
}
