import type { Report } from '../base/diagnostic.js';
import { MAX_OUTPUT_BYTES } from '../base/limits.js';
import { Conditions } from './2-link/conditions.js';
import type { Declarations } from './2-link/declarations.js';
import type { Layout } from './2-link/destinations.js';
import { type Linked, link } from './2-link/link.js';
import type { Sources } from './2-link/sources.js';
import { attach } from './3-expand/attach.js';
import { Expander, tooLarge } from './3-expand/expand.js';
import { type ExpandedFragment, expandFragments } from './3-expand/fragments.js';
import { type AgentText, emit, type Output } from './4-emit/emit.js';
import { fold, type Prompt, tokensOf, weigh } from './4-emit/fold.js';
import { type BudgetUse, checkBudgets, costsOf, measureBudgets } from './5-check/budgets.js';
import { checkCachePrefix } from './5-check/cache-prefix.js';
import { checkDuplicateText } from './5-check/duplicate-text.js';
import { checkFences } from './5-check/fences.js';
import { checkSections } from './5-check/sections.js';
import { NO_TARGET } from './model/conditions.js';
import type { AgentSpec, Manifest } from './model/manifest.js';
import type { CountTokens } from './tokens/tokenizer.js';

export interface Project {
  readonly manifest: Manifest;
  readonly sources: Sources;
  readonly declarations: Declarations;
  readonly count: CountTokens;
  /** The real paths of every agent's outputs. */
  readonly outputPaths: ReadonlySet<string>;
}

export interface BuiltAgent extends AgentText {
  readonly name: string;
  readonly linked: Linked;
  /** system_prompt.md. */
  readonly prompt: Prompt;
  readonly tokens: number;
  readonly weights: ReadonlyMap<ExpandedFragment, number>;
  readonly budgets: readonly BudgetUse[];
  /** system_prompt.md comes first. */
  readonly outputs: readonly Output[];
}

export function compileAgent(agent: AgentSpec, layout: Layout, project: Project, report: Report): BuiltAgent {
  const { manifest, sources, declarations, count } = project;
  if (!agent.entries.length && manifest.isComplete) {
    const help = 'list its `fragments`, or mark it `abstract: true`';
    report({ code: 'manifest-invalid', at: agent.at, message: `the agent \`${agent.name}\` has no fragments`, help });
  }

  const conditions = new Conditions(agent, manifest, report);
  const { space } = conditions;
  const linked = link(agent, sources, conditions, report);
  const expander = new Expander(agent, manifest, sources, conditions, report);
  const fragments = expandFragments(linked.list, agent, expander, report);
  const tools = attach(agent.tools, declarations.tools, { conditions, expander, count, report });
  const reminders = attach(agent.reminders, declarations.reminders, { conditions, expander, count, report });
  const text = { agent, space, fragments, tools, reminders };

  const prompt = fold(fragments, agent, space);
  const emitted = new Map(layout.targets.map((target) => [target.name, emit(text, target, report)]));
  const outputs = [
    ...(layout.prompt ? [{ ...layout.prompt, content: prompt.text, segments: prompt.segments, prompt }] : []),
    ...[...emitted.values()].flatMap((target) => target.outputs),
  ];
  const huge = outputs.find(
    ({ content }) => content.length > MAX_OUTPUT_BYTES / 3 && Buffer.byteLength(content) > MAX_OUTPUT_BYTES,
  );
  if (huge) throw tooLarge(huge.at);

  const weights = weigh(fragments, prompt, agent, count);
  const costs = new Map([[NO_TARGET, costsOf(weights, tools, NO_TARGET)]]);
  for (const [name, target] of agent.budgets.size ? emitted : []) {
    costs.set(name, costsOf(weigh(target.fragments, target.prompt, agent, count), tools, name));
  }
  const budgets = measureBudgets(agent, costs, space);

  checkSections(agent, fragments, space, linked.isComplete && manifest.isComplete, report);
  checkBudgets(agent, budgets, report);
  checkFences(fragments, space, report);
  checkDuplicateText(fragments, sources.fragments, space, report);
  checkCachePrefix(prompt, weights, count, report);

  const tokens = tokensOf(prompt, weights);
  return { ...text, name: agent.name, linked, prompt, tokens, weights, budgets, outputs };
}
