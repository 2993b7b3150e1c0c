import type { AnyFlags, AnyTemplates, AnyValues, Named, PromptJson, RenderArguments, RenderOptions } from './agent.js';
import type { Entry, Template, ToolDefinition, Trigger } from './format.js';
import { getByName } from './get-by-name.js';
import { readable } from './readable.js';
import type { Attempt, Escape, Truncation } from './write/attempt.js';
import { fill } from './write/fill.js';
import { writeSections } from './write/sections.js';
import { write } from './write/write.js';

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
  /** The start of `text` that is worth caching: up to the last cache break, or else all that no value can change. */
  readonly fixedPrefix: string;
  /** The values that were cut to their `maxTokens`. */
  readonly truncated: readonly Truncation[];
  /** The values that held a closing tag of the element around them. */
  readonly escaped: readonly Escape[];
  readonly tools: readonly RenderedTool[];
  readonly reminders: readonly RenderedReminder[];
}

export interface RenderedTemplate {
  readonly text: string;
  /** The values that were cut to their `maxTokens`. */
  readonly truncated: readonly Truncation[];
  /** The values that held a closing tag of the element around them. */
  readonly escaped: readonly Escape[];
}

/** Chooses an agent's sections, tools and reminders, resolves their logic, and fills their placeholders. */
export function render<Values = AnyValues, Flags = AnyFlags, Filters extends string = string>(
  agent: PromptJson & Named<Values, Flags, unknown, Filters>,
  ...options: RenderArguments<NoInfer<Values>, NoInfer<Flags>, NoInfer<Filters>>
): RenderedPrompt;
export function render(json: PromptJson, options: RenderOptions<AnyValues> = {}): RenderedPrompt {
  const agent = readable(json);
  const { result, truncated, escaped } = fill(agent, options, (attempt) => ({
    system: writeSections(attempt),
    tools: agent.tools.flatMap((tool) =>
      textIfOn(attempt, tool, tool.description).map((description) => ({
        name: tool.name,
        description,
        schema: tool.schema,
      })),
    ),
    reminders: agent.reminders.flatMap(({ name, trigger, ...reminder }) =>
      textIfOn(attempt, reminder, reminder.text).map((text) => ({ name, text, ...(trigger && { trigger }) })),
    ),
  }));
  const { system, tools, reminders } = result;
  return { text: system.text, fixedPrefix: system.fixedPrefix, truncated, escaped, tools, reminders };
}

/** Renders one of an agent's templates, which needs only its own values. */
export function renderTemplate<
  Flags = AnyFlags,
  Templates = AnyTemplates,
  Name extends keyof Templates & string = keyof Templates & string,
  Filters extends string = string,
>(
  agent: PromptJson & Named<unknown, Flags, Templates, Filters>,
  name: Name,
  ...options: RenderArguments<NoInfer<Templates[Name]>, NoInfer<Flags>, NoInfer<Filters>>
): RenderedTemplate;
export function renderTemplate(
  json: PromptJson,
  name: string,
  options: RenderOptions<AnyValues> = {},
): RenderedTemplate {
  const agent = readable(json);
  const template = getByName(agent.templates ?? [], name, 'template');
  const { result, truncated, escaped } = fill(agent, options, (attempt) => textIfOn(attempt, template, template.text));
  const [text] = result;
  if (text === undefined) throw new Error(`Template "${name}" is off for these flags and values.`);
  return { text, truncated, escaped };
}

function textIfOn(attempt: Attempt, entry: Entry, template: Template): string[] {
  const { draft, isOn } = write(attempt, entry, template);
  return isOn ? [draft.finalText(entry.trim)] : [];
}
