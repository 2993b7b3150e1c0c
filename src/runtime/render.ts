import type { AnyFlags, AnyTemplates, AnyValues, Named, PromptJson, RenderArguments, RenderOptions } from './agent.js';
import { getByName } from './get-by-name.js';
import { hashOfPrompt } from './hash.js';
import { readable } from './readable.js';
import type { Escape, Truncation } from './write/attempt.js';
import { fill } from './write/fill.js';
import { type Texts, textIfOn, writeTexts } from './write/texts.js';

export interface RenderedTemplate {
  /** The agent's. */
  readonly name: string;
  /** Names the agent's unfilled texts with all their branches, for traces. No value or flag changes it. */
  readonly hash: string;
  readonly text: string;
  /** The values that were cut to their `maxTokens`. */
  readonly truncated: readonly Truncation[];
  /** The values that held a closing tag of the element around them. */
  readonly escaped: readonly Escape[];
}

export interface RenderedPrompt extends RenderedTemplate, Texts {}

/** Chooses an agent's sections, messages, tools and reminders, resolves their logic, and fills their placeholders. */
export function render<Values = AnyValues, Flags = AnyFlags, Filters extends string = string>(
  agent: PromptJson & Named<Values, Flags, unknown, Filters>,
  ...options: RenderArguments<NoInfer<Values>, NoInfer<Flags>, NoInfer<Filters>>
): RenderedPrompt;
export function render(json: PromptJson, options: RenderOptions<AnyValues> = {}): RenderedPrompt {
  const agent = readable(json);
  const { result, truncated, escaped } = fill(agent, options, writeTexts);
  const { text, fixedPrefix, messages, tools, reminders } = result;
  return {
    name: agent.name,
    hash: hashOfPrompt(agent),
    text,
    fixedPrefix,
    messages,
    tools,
    reminders,
    truncated,
    escaped,
  };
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
  return { name: agent.name, hash: hashOfPrompt(agent), text, truncated, escaped };
}
