import {
  type CompiledPrompt,
  type Condition,
  FORMAT_VERSION,
  type PlaceholderDefinition,
  type Template,
} from '../../runtime/format.js';
import type { When } from '../conditions/logic.js';
import { endingOf } from '../fold/fold.js';
import type { Passage } from '../fold/parts.js';
import { placeholdersIn } from '../fold/prefix.js';
import type { TargetContext } from './target.js';

function templateOf({ segments }: Passage): Template {
  const template: Template[number][] = [];
  for (const segment of segments) {
    const last = template.at(-1);
    if (segment.kind === 'placeholder') template.push({ placeholder: segment.placeholder.name });
    else if (typeof last === 'string') template[template.length - 1] = last + segment.text;
    else if (segment.text) template.push(segment.text);
  }
  return template;
}

function conditionOf(when: When): { readonly when?: Condition } {
  return typeof when === 'boolean' ? {} : { when };
}

/** An agent as the runtime takes it. No condition may be false, or test the target. */
export function compiledPromptOf({
  agent,
  parts,
  tools,
  reminders,
}: Pick<TargetContext, 'agent' | 'parts' | 'tools' | 'reminders'>): CompiledPrompt {
  const placeholders = [...parts, ...tools, ...reminders]
    .flatMap(({ segments }) => placeholdersIn(segments))
    .map(({ placeholder: { name, ...definition } }): [string, PlaceholderDefinition] => [name, definition]);
  const flags = [...agent.flags].filter(([, flag]) => flag.isRuntime);
  return {
    version: FORMAT_VERSION,
    name: agent.name,
    description: agent.description?.value,
    placeholders: Object.fromEntries(placeholders),
    flags: Object.fromEntries(
      flags.map(([name, flag]) => [name, { default: flag.default, values: flag.values ?? [] }]),
    ),
    separator: agent.separator,
    ending: endingOf(agent),
    sections: parts.map((part) => ({ section: part.slot.section, ...conditionOf(part.when), text: templateOf(part) })),
    tools: tools.map((tool) => ({
      name: tool.name,
      ...conditionOf(tool.when),
      description: templateOf(tool),
      schema: tool.declared.schema ?? {},
    })),
    reminders: reminders.map((reminder) => ({
      name: reminder.name,
      ...conditionOf(reminder.when),
      trigger: reminder.declared.trigger,
      text: templateOf(reminder),
    })),
  };
}
