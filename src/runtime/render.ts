import type { AnyFlags, AnyTemplates, AnyValues, Named, PromptJson, RenderArguments, RenderOptions } from './agent.js';
import { assertReadable } from './assert-readable.js';
import { finalText, fixedText } from './draft.js';
import { fill, type Truncation } from './fill.js';
import type { CompiledPrompt, Entry, Template, ToolDefinition, Trigger } from './format.js';
import { getByName } from './get-by-name.js';
import type { Write } from './write.js';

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
  readonly tools: readonly RenderedTool[];
  readonly reminders: readonly RenderedReminder[];
}

export interface RenderedTemplate {
  readonly text: string;
  /** The values that were cut to their `maxTokens`. */
  readonly truncated: readonly Truncation[];
}

/** Chooses an agent's sections, tools and reminders, resolves their logic, and fills their placeholders. */
export function render<Values = AnyValues, Flags = AnyFlags>(
  agent: PromptJson & Named<Values, Flags>,
  ...options: RenderArguments<NoInfer<Values>, NoInfer<Flags>>
): RenderedPrompt;
export function render(agent: PromptJson, options: RenderOptions<AnyValues> = {}): RenderedPrompt {
  assertReadable(agent);
  const { text, fixedPrefix, truncated, tools, reminders } = fill(agent, options, (write) => ({
    ...writeSections(agent, write),
    tools: agent.tools.flatMap((tool) =>
      textIfOn(write, tool, tool.description).map((description) => ({
        name: tool.name,
        description,
        schema: tool.schema,
      })),
    ),
    reminders: agent.reminders.flatMap(({ name, trigger, ...reminder }) =>
      textIfOn(write, reminder, reminder.text).map((text) => ({ name, text, ...(trigger && { trigger }) })),
    ),
  }));
  return { text, fixedPrefix, truncated, tools, reminders };
}

/** Renders one of an agent's templates, which needs only its own values. */
export function renderTemplate<
  Flags = AnyFlags,
  Templates = AnyTemplates,
  Name extends keyof Templates & string = keyof Templates & string,
>(
  agent: PromptJson & Named<unknown, Flags, Templates>,
  name: Name,
  ...options: RenderArguments<NoInfer<Templates[Name]>, NoInfer<Flags>>
): RenderedTemplate;
export function renderTemplate(
  agent: PromptJson,
  name: string,
  options: RenderOptions<AnyValues> = {},
): RenderedTemplate {
  assertReadable(agent);
  const template = getByName(agent.templates ?? [], name, 'template');
  return fill(agent, options, (write) => {
    const [text] = textIfOn(write, template, template.text);
    if (text === undefined) throw new Error(`Template "${name}" is off for these flags and values.`);
    return { text };
  });
}

function textIfOn(write: Write, entry: Entry, template: Template): string[] {
  const draft = write(entry, template);
  return draft.isOn ? [finalText(draft, entry.trim)] : [];
}

function writeSections(agent: CompiledPrompt, write: Write): Pick<RenderedPrompt, 'text' | 'fixedPrefix'> {
  let text: string | undefined;
  let beforeValues: string | undefined;
  let beforeBreak: string | undefined;
  for (const section of agent.sections) {
    const { trim } = section;
    const draft = write(section, section.text);
    const joined = (next: string): string => (text === undefined ? next : text + agent.separator + next);
    if (draft.fixed && beforeValues === undefined) {
      const start = fixedText(draft, trim);
      // The separator is fixed only if no value can take the section away.
      const { endsAt } = draft.fixed;
      const staysForAllValues = start !== '' || endsAt === 'gap' || (endsAt === 'logic' && !trim);
      beforeValues = staysForAllValues ? joined(start) : (text ?? '');
    }
    if (draft.isOn && (!trim || /[^ \t\n]/.test(draft.outline))) text = joined(finalText(draft, trim));
    if (section.cacheBreak) beforeBreak = text ?? '';
  }
  text = text === undefined ? '' : text + agent.ending;
  return { text, fixedPrefix: beforeBreak ?? beforeValues ?? text };
}
