import { type Problem, Refusal, type Report } from './diagnostic.js';
import { hashOf } from './hash.js';

/**
 * A computation whose result can be reused. It learns about the world only by asking other queries, so its result is
 * current for as long as their results are.
 */
export interface Query<Key, Value, Context = unknown> {
  compute(key: Key, run: Run<Context>, report: Report): Value;
  /** An input reads the run's context, so each run computes it again. */
  readonly isInput?: boolean;
  /** If a new result is the same as the old one, whatever asked for it stays current. */
  isSame?(old: Value, now: Value): boolean;
  /** Its name in the cache file. It must then be a function of a text alone, and give plain JSON. */
  readonly storedAs?: string;
}

type AnyQuery = Query<unknown, unknown>;

/** The cache file and the lock often need the hash of the same text. */
export const HASH: Query<string, string> = { compute: (text) => hashOf(text) };

interface Result {
  readonly entry: Entry;
  readonly value: unknown;
  readonly problems: readonly Problem[] | undefined;
}

/** What a query was given when it asked another: a result, or nothing if that one threw. */
type Read = Result | undefined;

interface Entry {
  readonly query: AnyQuery;
  readonly key: unknown;
  /** Absent before it is first computed, after a computation that threw, and once the entry is dropped. */
  result: Result | undefined;
  reads: readonly Read[];
  /** The last run in which the result was known to be current. */
  checkedIn: number;
  readonly madeIn: number;
  storeKey: string | undefined;
}

export interface Asked {
  readonly query: unknown;
  readonly key: unknown;
}

const NO_READS: readonly Read[] = [];

/** The results of queries, kept from run to run. It can change how long a run takes, never what it gives. */
export class Memo {
  readonly #entries = new Map<AnyQuery, Map<unknown, Entry>>();
  #stored: Record<string, unknown>;
  #hasNews = false;
  #runs = 0;
  #lastSweep = 0;
  #lastWholeRun = 0;
  #isPartial = false;

  /** `stored` is the content of the cache file. */
  constructor(stored: Record<string, unknown> = {}) {
    this.#stored = stored;
  }

  start<Context>(context: Context): Run<Context> {
    return new Run(this, ++this.#runs, context);
  }

  /** For `Run`. */
  entryFor(query: AnyQuery, key: unknown): Entry {
    let entries = this.#entries.get(query);
    if (!entries) {
      entries = new Map();
      this.#entries.set(query, entries);
    }
    let entry = entries.get(key);
    if (!entry) {
      entry = { query, key, result: undefined, reads: NO_READS, checkedIn: 0, madeIn: this.#runs, storeKey: undefined };
      entries.set(key, entry);
    }
    return entry;
  }

  /** For `Run`: the value that the cache file has for a stored query. */
  storedValue(entry: Entry, keyHash: string): unknown {
    entry.storeKey = `${entry.query.storedAs} ${keyHash}`;
    const value = this.#stored[entry.storeKey];
    this.#hasNews ||= value === undefined;
    return value;
  }

  /** Whether the last run left out work that a later one may need. What the last whole run used is then kept. */
  get isPartial(): boolean {
    return this.#isPartial;
  }

  endRun({ isPartial }: { readonly isPartial: boolean }): void {
    this.#isPartial = isPartial;
    if (!isPartial) this.#lastWholeRun = this.#runs;
  }

  /** Drops what no run has needed since the last sweep, so that memory stays flat while watching. */
  sweep(): void {
    for (const entries of this.#entries.values()) {
      const unused: Entry[] = [];
      const oldest = this.#isPartial ? this.#lastWholeRun : 0;
      for (const entry of entries.values())
        if (entry.checkedIn <= this.#lastSweep && entry.madeIn > oldest) unused.push(entry);
      // A run that failed early asked nothing of this query, and the next will ask for the same texts and paths again.
      if (unused.length === entries.size && typeof unused[0]?.key === 'string') continue;
      for (const entry of unused) {
        entries.delete(entry.key);
        entry.result = undefined;
      }
    }
    this.#lastSweep = this.#runs;
  }

  /** What the cache file should hold, or nothing if it is up to date. */
  takeNews(): Record<string, unknown> | undefined {
    if (!this.#hasNews) return undefined;
    this.#hasNews = false;
    this.#stored = {};
    for (const [{ storedAs }, entries] of this.#entries) {
      for (const { storeKey, result, checkedIn } of storedAs ? entries.values() : [])
        if (storeKey && result && checkedIn > this.#lastSweep) this.#stored[storeKey] = result.value;
    }
    return this.#stored;
  }
}

/** One pass over one state of the world. Within it, each query is computed or checked once. */
export class Run<Context = unknown> {
  readonly context: Context;
  readonly #memo: Memo;
  readonly #id: number;
  readonly #checked = new Map<AnyQuery, Entry[]>();
  /** Of the query that is being computed. */
  #reads: Read[] | undefined;

  constructor(memo: Memo, id: number, context: Context) {
    this.#memo = memo;
    this.#id = id;
    this.context = context;
  }

  /** `report` gets the query's problems, whether it is computed or reused. */
  readonly ask = <Key, Value>(query: Query<Key, Value, Context>, key: Key, report?: Report): Value => {
    const entry = this.#memo.entryFor(query as AnyQuery, key);
    try {
      if (!this.#isCurrent(entry)) this.#compute(entry, report);
      else if (report) entry.result?.problems?.forEach(report);
      return entry.result?.value as Value;
    } finally {
      this.#reads?.push(entry.result);
    }
  };

  /** Every result of `query` that this run has needed so far. */
  resultsOf<Key, Value>(query: Query<Key, Value, Context>): Value[] {
    return (this.#checked.get(query as AnyQuery) ?? []).map(({ result }) => result?.value as Value);
  }

  /** Every key of `query` that this run has needed so far. */
  keysOf<Key, Value>(query: Query<Key, Value, Context>): Key[] {
    return (this.#checked.get(query as AnyQuery) ?? []).map(({ key }) => key as Key);
  }

  /** What a query of this run asked for, at any depth and in order, apart from `skipped` and all below those. */
  askedBy<Key>(query: Query<Key, unknown, Context>, key: Key, skipped: ReadonlySet<unknown>): Asked[] {
    const found = new Set<Entry>();
    const visit = ({ reads }: Entry): void => {
      for (const read of reads) {
        if (!read || found.has(read.entry) || read.entry.query.storedAs || skipped.has(read.entry.query)) continue;
        found.add(read.entry);
        visit(read.entry);
      }
    };
    visit(this.#memo.entryFor(query as AnyQuery, key));
    return [...found];
  }

  #markChecked(entry: Entry): void {
    entry.checkedIn = this.#id;
    const entries = this.#checked.get(entry.query);
    if (entries) entries.push(entry);
    else this.#checked.set(entry.query, [entry]);
  }

  /** Goes through the reads in order and stops at the first change, so it reads only what computing anew would. */
  #isCurrent(entry: Entry): boolean {
    if (!entry.result) return false;
    if (entry.checkedIn === this.#id) return true;
    if (entry.query.isInput || !entry.reads.every(this.#isUnchanged)) return false;
    this.#markChecked(entry);
    return true;
  }

  readonly #isUnchanged = (read: Read): boolean => {
    if (!read?.entry.result) return false;
    const { entry } = read;
    try {
      if (!this.#isCurrent(entry)) this.#compute(entry);
    } catch (error) {
      // The query that asked is computed again, and meets the refusal itself.
      if (!(error instanceof Refusal)) throw error;
    }
    return entry.result === read;
  };

  #compute(entry: Entry, report?: Report): void {
    const { query, key, result: old } = entry;
    const outerReads = this.#reads;
    const reads: Read[] = [];
    let problems: Problem[] | undefined;
    const record: Report = (problem) => {
      problems ??= [];
      problems.push(problem);
      report?.(problem);
    };
    this.#reads = reads;
    entry.result = undefined;
    try {
      const stored = query.storedAs && this.#memo.storedValue(entry, this.ask(HASH, String(key)));
      const value = stored ?? query.compute(key, this, record);
      const isSame = old && !old.problems && !problems;
      entry.result =
        isSame && (old.value === value || query.isSame?.(old.value, value)) ? old : { entry, value, problems };
      // A copy has no spare capacity, and a large project holds tens of thousands of these lists.
      entry.reads = reads.length ? reads.slice() : NO_READS;
      this.#markChecked(entry);
    } finally {
      this.#reads = outerReads;
    }
  }
}

/** Asks a query that needs no context. */
export type Ask = <Key, Value>(query: Query<Key, Value>, key: Key) => Value;

/** For work that has nothing to reuse. */
export function askOnce<Key, Value>(query: Query<Key, Value>, key: Key): Value {
  return new Memo().start(undefined).ask(query, key);
}
