import type { Span } from '../../base/source-file.js';
import type { CompiledPrompt, Entry as PromptEntry, Template } from '../../runtime/format.js';
import { FORMAT_VERSION } from '../../runtime/format.js';
import type { When } from '../model/conditions.js';
import { allSegmentsOf, type BranchingText, namesTestedBy, placeholdersOf } from '../model/logic.js';
import type { TargetContext } from '../model/target.js';
import { conditionOf, templateOf } from './compiled-template.js';
import { endingOf } from './fold.js';
import { DataOrigins } from './json.js';

type Conditioned = BranchingText & { readonly when: When };

type PromptParts = Pick<TargetContext, 'agent' | 'manifest' | 'fragments' | 'tools' | 'reminders' | 'templates'>;

function entryOf({ when, template }: Conditioned, trims = true): PromptEntry {
  return { ...(typeof when !== 'boolean' && { when: conditionOf(when) }), ...(template && trims && { trim: true }) };
}

/** An agent as the runtime takes it. No condition may be false, or test the target. It fills in `origins`. */
export function compiledPromptOf(parts: PromptParts, origins: DataOrigins = new DataOrigins()): CompiledPrompt {
  const { agent, manifest, fragments, tools, reminders, templates } = parts;
  const texts: Conditioned[] = [...fragments, ...tools, ...reminders, ...templates];
  const tested = namesTestedBy(texts);
  const placeholders = [...placeholdersOf(texts, manifest.placeholders).values()];
  const flags = [...agent.flags].filter(([name, { isRuntime }]) => isRuntime && tested.has(name));
  const textOf = (text: BranchingText): Template => templateOf(allSegmentsOf(text), origins);
  const prompt: CompiledPrompt = {
    version: FORMAT_VERSION,
    name: agent.name,
    description: agent.description?.value,
    placeholders: Object.fromEntries(placeholders.map(({ name, ...definition }) => [name, definition])),
    flags: Object.fromEntries(
      flags.map(([name, flag]) => [name, { default: flag.default, values: flag.values ?? [] }]),
    ),
    separator: agent.separator,
    ending: endingOf(agent),
    sections: fragments.map((fragment) => ({
      section: fragment.listed.section,
      ...entryOf(fragment, agent.trims),
      ...(fragment.listed.entry.isCacheBreak && { cacheBreak: true }),
      text: textOf(fragment),
    })),
    tools: tools.map((tool) => ({
      name: tool.name,
      ...entryOf(tool),
      description: textOf(tool),
      schema: tool.declared.schema ?? {},
    })),
    reminders: reminders.map((each) => ({
      name: each.name,
      ...entryOf(each),
      trigger: each.declared.trigger,
      text: textOf(each),
    })),
    ...(templates.length > 0 && {
      templates: templates.map((each) => ({ name: each.name, ...entryOf(each), text: textOf(each) })),
    }),
  };
  const byIndex = (spans: readonly Span[]): Record<string, Span> => Object.fromEntries(spans.entries());
  origins.add(prompt.sections, byIndex(fragments.map(({ listed }) => listed.entry.path.at)));
  for (const kind of ['tools', 'reminders', 'templates'] as const)
    origins.add(prompt[kind] ?? [], byIndex(parts[kind].map(({ declared }) => declared.at)));
  return origins.add(prompt, { name: agent.at, description: agent.description && { setting: agent.description.at } });
}
