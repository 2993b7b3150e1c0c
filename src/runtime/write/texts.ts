import type { Entry, Role, Template, ToolDefinition, Trigger } from '../format.js';
import type { Attempt } from './attempt.js';
import { writeSections } from './sections.js';
import { write } from './write.js';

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

export interface RenderedMessage {
  readonly role: Role;
  readonly content: string;
}

export interface Texts {
  /** The system prompt. */
  readonly text: string;
  /** The start of `text` that is worth caching: up to the last cache break, or else all that no value can change. */
  readonly fixedPrefix: string;
  readonly messages: readonly RenderedMessage[];
  readonly tools: readonly RenderedTool[];
  readonly reminders: readonly RenderedReminder[];
}

export function textIfOn(attempt: Attempt, entry: Entry, template: Template): string[] {
  const { draft, isOn } = write(attempt, entry, template);
  return isOn ? [attempt.take(draft, entry.trim)] : [];
}

/** All of a prompt but its templates. */
export function writeTexts(attempt: Attempt): Texts {
  const { tools, reminders, messages = [] } = attempt.inputs.agent;
  const { text, fixedPrefix } = writeSections(attempt);
  return {
    text,
    fixedPrefix,
    messages: messages.flatMap((message) => {
      const { draft } = write(attempt, message, message.text);
      // Providers refuse a blank message. A value never counts as blank, so none can take a message away.
      return draft.start < 0 ? [] : { role: message.role, content: attempt.take(draft, message.trim) };
    }),
    tools: tools.flatMap((tool) =>
      textIfOn(attempt, tool, tool.description).map((description) => ({
        name: tool.name,
        description,
        schema: tool.schema,
      })),
    ),
    reminders: reminders.flatMap(({ name, trigger, ...reminder }) =>
      textIfOn(attempt, reminder, reminder.text).map((own) => ({ name, text: own, ...(trigger && { trigger }) })),
    ),
  };
}
