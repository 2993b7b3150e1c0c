import { ignoreProblems, unlessRefused } from '../base/diagnostic.js';
import type { Memo } from '../base/memo.js';
import { ProblemList } from '../base/problem-list.js';
import type { CompileContext } from './1-parse/inputs.js';
import { parsedFiles } from './1-parse/parse-files.js';
import { MANIFEST } from './2-link/in-place/mirrors.js';
import { LAYERS } from './2-link/layers.js';
import { LAYOUTS } from './2-link/layouts.js';
import { openProject } from './2-link/open-project.js';
import { emitAgent } from './4-emit/index.js';
import { applyAllowances, applyRuleLevels, checkProject } from './5-check/index.js';
import { AGENT_RESULT, type AgentResult } from './6-save/result.js';
import { type Earlier, type SavedAgent, SavedAgents } from './6-save/saved-agents.js';
import { AGENT } from './compile-agent.js';
import type { BuiltAgent, Layout } from './model/built-agent.js';
import type { Case } from './model/conditions.js';
import type { FragmentFile } from './model/fragment.js';
import type { AgentSpec } from './model/manifest.js';
import type { Project } from './model/project.js';
import { TARGET } from './model/subjects.js';

export interface CompileInput extends CompileContext {
  readonly memo: Memo;
  /** An agent that is found there is not compiled again. */
  readonly earlier?: Earlier | undefined;
  readonly onProgress?: ((activity: string) => void) | undefined;
}

/** With errors it still holds all that could be made, which is what an editor or the preview needs. */
export interface Compilation {
  readonly problems: ProblemList;
  /** Absent if the manifest could not be read. */
  readonly project?: Project;
  /** Those that were compiled, which without `earlier` is all. */
  readonly agents: readonly BuiltAgent[];
  /** The names of the others. Their problems are listed all the same. */
  readonly reused: readonly string[];
  /** Of every agent. */
  readonly layouts: ReadonlyMap<AgentSpec, { readonly layout: Layout }>;
  /** Every fragment that was read. */
  readonly files: readonly FragmentFile[];
  /** One of `agents` as it would be if this case, which may name a target, were the only one. */
  variant(built: BuiltAgent, chosen: Case): BuiltAgent;
  /** What a later compilation can reuse. It must be called before the next one starts. */
  save(): SavedAgent[];
}

/** The compiler's one entry. It writes nothing, and goes on past mistakes so that one run finds all that it can. */
export function compileProject({ memo, earlier, onProgress, ...context }: CompileInput): Compilation {
  let activity = '';
  // Counting is the slow part of a large agent, so the progress line is redrawn from there too.
  const tokenizer: CompileContext['tokenizer'] = (name) => {
    onProgress?.(activity);
    return context.tokenizer(name);
  };
  const run = memo.start({ ...context, tokenizer });
  const problems = new ProblemList();
  const manifest = run.ask(MANIFEST, '', problems.report);
  if (!manifest)
    return {
      problems,
      agents: [],
      reused: [],
      layouts: new Map(),
      files: [],
      variant: (built) => built,
      save: () => [],
    };
  applyRuleLevels(manifest, problems);

  const project = openProject(run, manifest);
  const { byAgent } = run.ask(LAYOUTS, manifest);
  run.ask(LAYERS, manifest, problems.report);
  // A faulty one is found before an agent needs it.
  for (const spec of manifest.texts) project.declared(spec, problems.report);
  const saved = new SavedAgents(run, project, earlier);
  const results = new Map<AgentSpec, AgentResult>();
  const agents: BuiltAgent[] = [];
  const reused: string[] = [];
  for (const [index, agent] of [...byAgent.keys()].entries()) {
    const report = problems.reportFor(agent.name);
    let result = saved.reuse(agent);
    if (result) {
      reused.push(agent.name);
      result.problems.forEach(report);
    } else {
      activity = `compiling ${agent.name} (${index + 1} of ${byAgent.size})`;
      onProgress?.(activity);
      const built = unlessRefused(() => run.ask(AGENT, agent, report), report);
      if (built) agents.push(built);
      result = built && unlessRefused(() => run.ask(AGENT_RESULT, agent), problems.report);
    }
    if (result) results.set(agent, result);
  }
  memo.endRun({ isPartial: reused.length > 0 });

  const summaries = [...results.values()].flatMap(({ summary }) => summary ?? []);
  if (summaries.length === byAgent.size)
    unlessRefused(() => checkProject(summaries, project, run, problems), problems.report);
  problems.usersOf = (path) => [...results].filter(([, { paths }]) => paths.includes(path)).map(([{ name }]) => name);
  const files = parsedFiles(run);
  saved.parseFiles(problems.filesWithAllowable);
  unlessRefused(() => applyAllowances(project, run, problems), problems.report);
  return {
    problems,
    project,
    agents,
    reused,
    layouts: byAgent,
    files,
    save: () => [...results].flatMap(([agent, result]) => saved.save(agent, result) ?? []),
    variant(built, chosen) {
      const space = built.space.only(chosen);
      return emitAgent({ ...built, space }, built.layout, project, ignoreProblems, space.defaults.get(TARGET));
    },
  };
}
