import type { AnyFlags, AnyValues, Named, PromptJson, RenderArguments, RenderOptions } from './agent.js';
import { assertReadable } from './assert-readable.js';
import { checkedCounter } from './estimate-tokens.js';
import type { CompiledPromptV1, FlagCondition as Condition, ToolDefinition, Trigger } from './format.js';
import { holds } from './holds.js';
import { resolveFlags } from './resolve-flags.js';
import { resolveValues, type Truncation } from './resolve-values.js';

type Template = CompiledPromptV1['sections'][number]['text'];

export interface RenderedTool {
  readonly name: string;
  readonly description: string;
  readonly schema: ToolDefinition['schema'];
}

export interface RenderedReminder {
  readonly name: string;
  readonly text: string;
  readonly trigger?: Trigger;
}

export interface RenderedPrompt {
  /** The system prompt. */
  readonly text: string;
  /** The start of `text` up to its first placeholder, which no value can change. */
  readonly fixedPrefix: string;
  /** The values that were cut to their `maxTokens`. */
  readonly truncated: readonly Truncation[];
  readonly tools: readonly RenderedTool[];
  readonly reminders: readonly RenderedReminder[];
}

/** Chooses an agent's sections, tools and reminders by the flags, and fills their placeholders with the values. */
export function render<Values = AnyValues, Flags = AnyFlags>(
  agent: PromptJson & Named<Values, Flags>,
  ...options: RenderArguments<NoInfer<Values>, NoInfer<Flags>>
): RenderedPrompt;
export function render(agent: PromptJson, options: RenderOptions = {}): RenderedPrompt {
  assertReadable(agent);
  const flags = resolveFlags(agent, options.flags ?? {});
  const isActive = ({ when }: { readonly when?: Condition }): boolean =>
    when === undefined || holds(when, (flag) => flags.get(flag));
  const system = joinSections(agent, agent.sections.filter(isActive));
  const tools = agent.tools.filter(isActive);
  const reminders = agent.reminders.filter(isActive);

  const { values, truncated } = resolveValues(
    agent,
    [system, ...tools.map((tool) => tool.description), ...reminders.map((reminder) => reminder.text)],
    options.values ?? {},
    checkedCounter(options.countTokens),
  );
  const fill = (template: Template): string =>
    template.map((part) => (typeof part === 'string' ? part : values.get(part.placeholder))).join('');

  const firstGap = system.findIndex((part) => typeof part !== 'string');
  return {
    text: fill(system),
    fixedPrefix: fill(firstGap < 0 ? system : system.slice(0, firstGap)),
    truncated,
    tools: tools.map(({ name, description, schema }) => ({ name, description: fill(description), schema })),
    reminders: reminders.map(({ name, text, trigger }) => ({ name, text: fill(text), ...(trigger && { trigger }) })),
  };
}

function joinSections({ separator, ending }: CompiledPromptV1, sections: CompiledPromptV1['sections']): Template {
  return sections.flatMap(({ text }, index) => [...text, index < sections.length - 1 ? separator : ending]);
}
