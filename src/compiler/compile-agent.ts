import type { Report } from '../source/diagnostic.js';
import { MAX_OUTPUT_BYTES } from '../source/limits.js';
import { type BudgetUse, checkBudgets, costsOf, measureBudgets } from './checks/budgets.js';
import { checkCachePrefix } from './checks/cache-prefix.js';
import { checkDuplicateText } from './checks/duplicate-text.js';
import { checkFences } from './checks/fences.js';
import { checkSections } from './checks/sections.js';
import { NO_TARGET } from './conditions/logic.js';
import { Conditions } from './conditions/resolve.js';
import type { Sources } from './files/sources.js';
import { Expander, tooLarge } from './fold/expand.js';
import { fold, type Prompt, tokensOf, weigh } from './fold/fold.js';
import { type Part, partsOf } from './fold/parts.js';
import { type Linked, link } from './link/link.js';
import type { AgentSpec, Manifest } from './manifest/model.js';
import type { Layout } from './targets/destinations.js';
import { type AgentText, emit, type Output } from './targets/emit.js';
import type { CountTokens } from './tokens/tokenizer.js';
import { attach } from './tools/attach.js';
import type { Declarations } from './tools/declared.js';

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
  readonly weights: ReadonlyMap<Part, number>;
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
  const parts = partsOf(linked.slots, agent, expander, report);
  const tools = attach(agent.tools, declarations.tools, { conditions, expander, count, report });
  const reminders = attach(agent.reminders, declarations.reminders, { conditions, expander, count, report });
  const text = { agent, space, parts, tools, reminders };

  const prompt = fold(parts, agent, space);
  const emitted = new Map(layout.targets.map((target) => [target.name, emit(text, target, report)]));
  const outputs = [
    ...(layout.prompt ? [{ ...layout.prompt, content: prompt.text, prompt }] : []),
    ...[...emitted.values()].flatMap((target) => target.outputs),
  ];
  const huge = outputs.find(
    ({ content }) => content.length > MAX_OUTPUT_BYTES / 3 && Buffer.byteLength(content) > MAX_OUTPUT_BYTES,
  );
  if (huge) throw tooLarge(huge.at);

  const weights = weigh(parts, prompt, agent, count);
  const costs = new Map([[NO_TARGET, costsOf(weights, tools, NO_TARGET)]]);
  for (const [name, target] of agent.budgets.size ? emitted : []) {
    costs.set(name, costsOf(weigh(target.parts, target.prompt, agent, count), tools, name));
  }
  const budgets = measureBudgets(agent, costs, space);

  checkSections(agent, parts, space, linked.isComplete && manifest.isComplete, report);
  checkBudgets(agent, budgets, report);
  checkFences(parts, space, report);
  checkDuplicateText(parts, sources.fragments, space, report);
  checkCachePrefix(prompt, weights, count, report);

  const tokens = tokensOf(prompt, weights);
  return { ...text, name: agent.name, linked, prompt, tokens, weights, budgets, outputs };
}
