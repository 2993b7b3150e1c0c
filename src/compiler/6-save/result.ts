// What is left of an agent's compilation once its outputs are written.
import type { Problem } from '../../base/diagnostic.js';
import type { Asked } from '../../base/memo.js';
import type { CompileQuery, CompileRun } from '../1-parse/inputs.js';
import { FRAGMENT_FILE, WRITTEN_MANIFEST } from '../1-parse/parse-files.js';
import { MANIFEST } from '../2-link/in-place/mirrors.js';
import { LAYERS } from '../2-link/layers.js';
import { LAYOUTS } from '../2-link/layouts.js';
import { openProject } from '../2-link/open-project.js';
import { type AgentSummary, summarize } from '../5-check/index.js';
import { AGENT } from '../compile-agent.js';
import type { AgentSpec } from '../model/manifest.js';

export interface AgentResult {
  readonly problems: readonly Problem[];
  /** The paths of the texts that it expanded. */
  readonly paths: readonly string[];
  /** Absent if one of its entries is broken. */
  readonly summary: AgentSummary | undefined;
}

/** Every agent depends on these, so its key stands for what it takes from them. */
const IN_THE_KEY = new Set([MANIFEST, WRITTEN_MANIFEST, LAYOUTS, LAYERS]);

export const AGENT_RESULT: CompileQuery<AgentSpec, AgentResult | undefined> = {
  compute(agent, run) {
    const problems: Problem[] = [];
    const built = run.ask(AGENT, agent, (problem) => problems.push(problem));
    const manifest = run.ask(MANIFEST, '');
    if (!built || !manifest) return undefined;
    const asked = run.askedBy(AGENT, agent, IN_THE_KEY);
    const read = keysOf(FRAGMENT_FILE, asked).flatMap((key) => run.ask(FRAGMENT_FILE, key) ?? []);
    const summary = built.linked.isComplete ? summarize(built, read, openProject(run, manifest), run) : undefined;
    return { problems, paths: [...new Set([...built.texts].map(({ source }) => source.path))], summary };
  },
};

export function keysOf(query: CompileQuery<string, unknown>, asked: readonly Asked[]): string[] {
  return asked.filter((each) => each.query === query).map(({ key }) => String(key));
}

/** All that an agent's result rests on, beside its key. */
export function askedFor(agent: AgentSpec, run: CompileRun): Asked[] {
  return run.askedBy(AGENT_RESULT, agent, IN_THE_KEY);
}
