import {
  type CompiledPrompt,
  type Condition,
  FORMAT_VERSION,
  type PlaceholderDefinition,
  type Template,
} from '../../runtime/format.js';
import type { MappedText } from '../3-expand/fragments.js';
import type { When } from '../model/conditions.js';
import type { TargetContext } from '../model/target.js';
import { placeholdersIn } from '../tokens/prefix.js';
import { endingOf } from './fold.js';

function templateOf({ segments }: MappedText): Template {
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
  fragments,
  tools,
  reminders,
}: Pick<TargetContext, 'agent' | 'fragments' | 'tools' | 'reminders'>): CompiledPrompt {
  const placeholders = [...fragments, ...tools, ...reminders]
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
    sections: fragments.map((fragment) => ({
      section: fragment.listed.section,
      ...conditionOf(fragment.when),
      text: templateOf(fragment),
    })),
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
