// Saves each agent's result as plain data, and takes it up again while its key and what it read are the same.
import { remembered } from '../../base/collections.js';
import { commonPrefixLength, commonSuffixLength } from '../../base/common-text.js';
import type { SourceFile, Span } from '../../base/source-file.js';
import { BYTES, type CompileRun, QUESTIONS } from '../1-parse/inputs.js';
import { FRAGMENT_FILE, SOURCE_TEXT } from '../1-parse/parse-files.js';
import { LAYOUTS } from '../2-link/layouts.js';
import { destinationsOf } from '../model/built-agent.js';
import type { AgentSpec } from '../model/manifest.js';
import type { Project } from '../model/project.js';
import { keyOfAgent, sharedKeyOf } from './key.js';
import { type AgentResult, askedFor, keysOf } from './result.js';

export type Read = readonly [question: string, realPath: string];

export interface SavedAgent {
  readonly key: string;
  /** What it asked of the disk, in order. */
  readonly reads: readonly Read[];
  /** The real paths of its outputs. */
  readonly outputs: readonly string[];
  /** The key of each file that its result points into, by path. */
  readonly sources: Readonly<Record<string, string>>;
  /** JSON, with each span as a path and two offsets. */
  readonly result: string;
}

/** The agents of an earlier compilation. */
export interface Earlier {
  readonly manifestText: string;
  /** Nothing, unless the disk still gives all that this agent read. */
  find(key: string): SavedAgent | undefined;
}

/** Ends the key of a file that was read as a fragment. */
const PARSED = '\0parsed';

type PackedSpan = { readonly span: readonly [path: string, start: number, end: number] };

function isSpan(value: unknown): value is Span {
  return typeof value === 'object' && value !== null && 'source' in value && 'start' in value;
}

export class SavedAgents {
  readonly #run: CompileRun;
  readonly #project: Project;
  readonly #earlier: Earlier | undefined;
  readonly #keys = new Map<AgentSpec, string>();
  readonly #reused = new Map<AgentSpec, SavedAgent>();
  readonly #sources = new Map<string, SourceFile>();
  #sharedKey: string | undefined;
  /** What of the earlier manifest has been replaced, and how far the rest has moved. */
  readonly #change: { readonly start: number; readonly end: number; readonly shift: number } | undefined;

  constructor(run: CompileRun, project: Project, earlier: Earlier | undefined) {
    this.#run = run;
    this.#project = project;
    this.#earlier = earlier;
    const { text } = project.manifest.source;
    const old = earlier?.manifestText ?? text;
    if (old === text) return;
    const start = commonPrefixLength(old, text);
    const end = old.length - commonSuffixLength(old.slice(start), text.slice(start));
    this.#change = { start, end, shift: text.length - old.length };
  }

  /** An agent whose outputs are in dispute has none. */
  #keyOf(agent: AgentSpec): string | undefined {
    const planned = this.#run.ask(LAYOUTS, this.#project.manifest).byAgent.get(agent);
    if (!planned || planned.problems.some(({ code }) => code === 'output-conflict')) return undefined;
    this.#sharedKey ??= sharedKeyOf(this.#project);
    const sharedKey = this.#sharedKey;
    return remembered(this.#keys, agent, () => keyOfAgent(agent, planned.layout, sharedKey));
  }

  /** Its text is decoded only if a diagnostic shows it. */
  #sourceAt(path: string, key: string | undefined): SourceFile {
    const run = this.#run;
    return remembered(this.#sources, path, () => ({
      path,
      get text(): string {
        return (key && run.ask(SOURCE_TEXT, key)?.text) || '';
      },
    }));
  }

  /** Nothing, if it points into a part of the manifest that has changed. */
  #unpack({ result, sources }: SavedAgent): AgentResult | undefined {
    const manifest = this.#project.manifest.source;
    const change = this.#change;
    let isIntact = true;
    const unpackSpan = (_key: string, value: PackedSpan | null): unknown => {
      if (!value?.span) return value;
      const [path, start, end] = value.span;
      if (path !== manifest.path) return { source: this.#sourceAt(path, sources[path]), start, end };
      isIntact &&= !change || end < change.start || start > change.end;
      const shift = change && start > change.end ? change.shift : 0;
      return { source: manifest, start: start + shift, end: end + shift };
    };
    const unpacked: AgentResult = result.includes('"span"') ? JSON.parse(result, unpackSpan) : JSON.parse(result);
    // A fix depends on the text around it, and on which other agents share that.
    return isIntact && !(change && unpacked.problems.some(({ fix }) => fix)) ? unpacked : undefined;
  }

  reuse(agent: AgentSpec): AgentResult | undefined {
    const key = this.#earlier && this.#keyOf(agent);
    const saved = key === undefined ? undefined : this.#earlier?.find(key);
    const result = saved && this.#unpack(saved);
    if (!saved || !result) return undefined;
    this.#reused.set(agent, saved);
    for (const [question, realPath] of saved.reads) if (question === 'source') this.#run.ask(BYTES, realPath);
    return result;
  }

  /** The fragments of reused agents that have one of these paths. Their notes may allow a problem. */
  parseFiles(paths: ReadonlySet<string>): void {
    for (const { sources } of paths.size ? this.#reused.values() : []) {
      for (const [path, key] of Object.entries(sources))
        if (paths.has(path) && key.endsWith(PARSED)) this.#run.ask(FRAGMENT_FILE, key.slice(0, -PARSED.length));
    }
  }

  /** Nothing, if the result points into a text that could not be found again. */
  save(agent: AgentSpec, result: AgentResult): SavedAgent | undefined {
    const reused = this.#reused.get(agent);
    if (reused && !this.#change) return reused;
    const run = this.#run;
    const { manifest } = this.#project;
    const key = this.#keyOf(agent);
    const layout = run.ask(LAYOUTS, manifest).byAgent.get(agent)?.layout;
    if (key === undefined || !layout) return undefined;

    const pointedAt = new Set<SourceFile>();
    const packed = JSON.stringify(result, (_key, value: unknown) => {
      if (!isSpan(value)) return value;
      if (value.source !== manifest.source && value.source.path) pointedAt.add(value.source);
      return { span: [value.source.path, value.start, value.end] };
    });
    if (reused) return { ...reused, result: packed };

    const asked = askedFor(agent, run);
    const keys = pointedAt.size
      ? [...keysOf(FRAGMENT_FILE, asked).map((own) => own + PARSED), ...keysOf(SOURCE_TEXT, asked)]
      : [];
    const sources: Record<string, string> = {};
    for (const { path, text } of pointedAt) {
      const found = keys.find((own) => own.split('\0')[1] === path && run.ask(SOURCE_TEXT, own)?.text === text);
      if (!found) return undefined;
      sources[path] = found;
    }
    const reads = asked.flatMap(({ query, key: realPath }): Read[] => {
      const question = QUESTIONS.get(query);
      return question ? [[question, String(realPath)]] : [];
    });
    return { key, reads, outputs: destinationsOf(layout).map(({ realPath }) => realPath), sources, result: packed };
  }
}
