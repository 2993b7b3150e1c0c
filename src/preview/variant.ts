import type { RunContext } from '../api/context/run-context.js';
import { ignoreProblems } from '../base/diagnostic.js';
import type { BuiltAgent, Project } from '../compiler/index.js';
import {
  costsOf,
  Destinations,
  type Emitted,
  emit,
  FlagSpace,
  fold,
  measureBudgets,
  NO_TARGET,
  type PlacedTarget,
  TARGET,
  tokensOf,
  weigh,
} from '../compiler/index.js';
import type { FlagValue } from '../runtime/format.js';
import { FLAG_PREFIX } from './api.js';

export interface Variant {
  readonly project: Project;
  /** With the default flags, for system_prompt.md. */
  readonly built: BuiltAgent;
  /** As the compiler builds it for the target, were the chosen flags the only ones possible. */
  readonly chosen: BuiltAgent;
  readonly target: string;
}

/** A space of one case. A value that the manifest no longer has gives way to the default. */
function chosenSpace({ agent }: BuiltAgent, target: string, query: URLSearchParams): FlagSpace {
  const domains = new Map<string, FlagValue[]>([[TARGET, [target]]]);
  for (const [name, flag] of agent.flags) {
    const wanted = query.get(FLAG_PREFIX + name);
    if (flag.isRuntime) domains.set(name, [flag.values?.find((value) => String(value) === wanted) ?? flag.default]);
  }
  return new FlagSpace(domains, agent.at);
}

function textFor(built: BuiltAgent, placed: PlacedTarget | undefined): Emitted {
  if (placed) return emit(built, placed, ignoreProblems);
  const { fragments, agent, space, outputs } = built;
  const prompt = fold(fragments, agent, space);
  return {
    fragments,
    prompt,
    outputs: outputs.slice(0, 1).map((output) => ({ ...output, content: prompt.text, prompt })),
  };
}

/** The agent that a query names, with the query's target and run-time flags. */
export function variantOf(context: RunContext | undefined, query: URLSearchParams): Variant | undefined {
  const project = context?.compilation.project;
  const built = context?.snapshots.find((snapshot) => snapshot.built.name === query.get('agent'))?.built;
  if (!context || !project || !built) return undefined;

  const { agent, tools } = built;
  const { targets } = new Destinations(project.manifest, context.files).layOut(agent, ignoreProblems);
  const placed = targets.find(({ name }) => name === query.get('target'));
  const target = placed?.name ?? NO_TARGET;
  const space = chosenSpace(built, target, query);
  const text = textFor({ ...built, space }, placed);
  const weights = weigh(text.fragments, text.prompt, agent, project.count);
  const tokens = tokensOf(text.prompt, weights);
  const budgets = measureBudgets(agent, new Map([[target, costsOf(weights, tools, target)]]), space);
  return { project, built, target, chosen: { ...built, ...text, space, weights, tokens, budgets } };
}
