import type { Span } from '../../base/source-file.js';
import {
  type CompiledPrompt,
  type Condition,
  FORMAT_VERSION,
  type PlaceholderDefinition,
  type Template,
} from '../../runtime/format.js';
import type { When } from '../model/conditions.js';
import { joinSegments, type MappedText, placeholdersIn, type Segment } from '../model/segments.js';
import type { TargetContext } from '../model/target.js';
import { endingOf } from './fold.js';
import { DataOrigins, type ValueOrigin } from './json.js';

function templateOf({ segments }: MappedText, origins: DataOrigins): Template {
  const template: Template[number][] = [];
  const sources: Record<number, ValueOrigin> = {};
  let run: Segment[] = [];
  const endRun = (): void => {
    if (!run.length) return;
    sources[template.length] = { segments: run };
    template.push(joinSegments(run));
    run = [];
  };
  for (const segment of segments) {
    if (segment.kind === 'placeholder') {
      endRun();
      const { name } = segment.placeholder;
      sources[template.length] = segment.origin;
      template.push(origins.add({ placeholder: name }, { placeholder: { segments: [{ ...segment, text: name }] } }));
    } else if (segment.text) run.push(segment);
  }
  endRun();
  return origins.add(template, sources);
}

function conditionOf(when: When): { readonly when?: Condition } {
  return typeof when === 'boolean' ? {} : { when };
}

/** An agent as the runtime takes it. No condition may be false, or test the target. It fills in `origins`. */
export function compiledPromptOf(
  { agent, fragments, tools, reminders }: Pick<TargetContext, 'agent' | 'fragments' | 'tools' | 'reminders'>,
  origins: DataOrigins = new DataOrigins(),
): CompiledPrompt {
  const placeholders = [...fragments, ...tools, ...reminders]
    .flatMap(({ segments }) => placeholdersIn(segments))
    .map(({ placeholder: { name, ...definition } }): [string, PlaceholderDefinition] => [name, definition]);
  const flags = [...agent.flags].filter(([, flag]) => flag.isRuntime);
  const prompt: CompiledPrompt = {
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
      text: templateOf(fragment, origins),
    })),
    tools: tools.map((tool) => ({
      name: tool.name,
      ...conditionOf(tool.when),
      description: templateOf(tool, origins),
      schema: tool.declared.schema ?? {},
    })),
    reminders: reminders.map((reminder) => ({
      name: reminder.name,
      ...conditionOf(reminder.when),
      trigger: reminder.declared.trigger,
      text: templateOf(reminder, origins),
    })),
  };
  const byIndex = (spans: readonly Span[]): Record<string, Span> => Object.fromEntries(spans.entries());
  origins.add(prompt.sections, byIndex(fragments.map(({ listed }) => listed.entry.path.at)));
  origins.add(prompt.tools, byIndex(tools.map(({ declared }) => declared.at)));
  origins.add(prompt.reminders, byIndex(reminders.map(({ declared }) => declared.at)));
  return origins.add(prompt, { name: agent.at, description: agent.description && { setting: agent.description.at } });
}
