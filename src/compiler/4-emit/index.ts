import type { Report } from '../../base/diagnostic.js';
import { MAX_OUTPUT_BYTES } from '../../base/limits.js';
import type { FlagValue } from '../../runtime/format.js';
import { tooLarge } from '../3-expand/segment-writer.js';
import type { ExpandedAgent } from '../model/agent.js';
import type { BuiltAgent, Cost, Layout } from '../model/built-agent.js';
import type { Output } from '../model/output.js';
import type { Project } from '../model/project.js';
import { NO_TARGET, TARGET } from '../model/subjects.js';
import { budgetsOf, costsOf, measureBudgets } from './budgets.js';
import { type Emitted, emit, emitSystemPrompt } from './emit.js';
import { tokensOf, weigh } from './fold.js';
import { refuseUnknownTests } from './unknown-tests.js';

function refuseHugeOutput(outputs: readonly Output[]): void {
  const huge = outputs.find(
    ({ content }) => content.length > MAX_OUTPUT_BYTES / 3 && Buffer.byteLength(content) > MAX_OUTPUT_BYTES,
  );
  if (huge) throw tooLarge(huge.at);
}

/** Writes an agent's files, and counts their tokens. Its `prompt` is that of the default case, as `shown` spells it. */
export function emitAgent(
  expanded: ExpandedAgent,
  layout: Layout,
  project: Project,
  report: Report,
  shown: FlagValue = NO_TARGET,
): BuiltAgent {
  const { agent, space } = expanded;
  const texts = new Map<FlagValue | undefined, Emitted>();
  for (const target of space.valuesOf(TARGET)) {
    const placed = layout.targets.find(({ name }) => name === target);
    if (placed) texts.set(target, emit(expanded, placed, project, report));
    else if (target === NO_TARGET) texts.set(target, emitSystemPrompt(expanded, layout.prompt));
  }
  refuseUnknownTests(expanded, layout, report);
  const outputs = [...texts.values()].flatMap((text) => text.outputs);
  refuseHugeOutput(outputs);

  const main = texts.get(shown) ?? emitSystemPrompt(expanded, undefined);
  const { fragments, prompt, values } = main;
  const weights = weigh(fragments, prompt, agent, project.count);
  const costs = [...(budgetsOf(agent).size ? texts : [])].map(([target, text]): [string, Cost[]] => {
    const own = text === main ? weights : weigh(text.fragments, text.prompt, agent, project.count);
    const isFilled = project.manifest.targets.get(String(target))?.isRenderedLater ?? false;
    return [String(target), costsOf(own, expanded, { name: String(target), isFilled }, project.count)];
  });
  const budgets = measureBudgets(agent, new Map(costs), space);
  return {
    ...expanded,
    name: agent.name,
    layout,
    fragments,
    prompt,
    values,
    tokens: tokensOf(prompt, weights),
    weights,
    budgets,
    outputs,
  };
}
