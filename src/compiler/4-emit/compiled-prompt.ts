import type { Span } from '../../base/source-file.js';
import type {
  CompiledPrompt,
  PlaceholderDefinition,
  Entry as PromptEntry,
  Role,
  SectionDefinition,
  Template,
} from '../../runtime/format.js';
import { FORMAT_VERSION } from '../../runtime/format.js';
import { filtersUsedBy, flagTextsReadBy } from '../language/exprs.js';
import type { Attachment, ExpandedFragment } from '../model/agent.js';
import { exprOf, type When } from '../model/conditions.js';
import {
  allSegmentsOf,
  type BranchingText,
  exprsIn,
  namesTestedBy,
  placeholdersOf,
  withConditions,
} from '../model/logic.js';
import { ofKind, type Placeholder, TEXT_KINDS } from '../model/manifest.js';
import type { Segment } from '../model/segments.js';
import type { TargetContext } from '../model/target.js';
import { type TemplateContext, templateOf } from './compiled-template.js';
import { elementsAround } from './elements.js';
import { endingOf } from './fold.js';
import { DataOrigins } from './json.js';

type Conditioned = BranchingText & { readonly when: When };

type PromptParts = Pick<TargetContext, 'agent' | 'fragments' | 'attachments'>;

function entryOf({ when, template }: Conditioned, trims = true): PromptEntry {
  return { ...(typeof when !== 'boolean' && { when: exprOf(when) }), ...(template && trims && { trim: true }) };
}

/** A Jinja template keeps its outer white space. */
function attachedEntry(attachment: Attachment): PromptEntry {
  return entryOf(attachment, !attachment.declared.content.isJinja);
}

function definitionOf({
  aliases,
  description,
  defaultValue,
  maxTokens,
  list,
  type,
  optional,
}: Placeholder): PlaceholderDefinition {
  return { aliases, description, default: defaultValue, maxTokens, list, type, optional };
}

function alwaysHasText(segments: readonly Segment[]): boolean {
  const isText = ({ kind, text }: Segment): boolean =>
    !['tag', 'placeholder', 'expression'].includes(kind) && /[^ \t\n]/.test(text);
  return withConditions(segments).some(({ segment, when, loops }) => when === true && !loops.length && isText(segment));
}

/** A title stands apart if only the values can tell whether there is any text under it. */
function sectionsOf(
  fragments: readonly ExpandedFragment[],
  trims: boolean,
  shared: Omit<TemplateContext, 'elementsAround'>,
): SectionDefinition[] {
  const context: TemplateContext = { ...shared, elementsAround: elementsAround(fragments.flatMap(allSegmentsOf)) };
  const withLooseTitle = new Set<unknown>();
  return fragments.map((fragment) => {
    const { section, entry } = fragment.listed;
    const segments = allSegmentsOf(fragment);
    const titleLength = segments.findIndex((segment) => segment.kind === 'generated' && segment.endsTitle) + 1;
    const bodyStart = titleLength && !alwaysHasText(segments.slice(titleLength)) ? titleLength : 0;
    const sharesTitle = withLooseTitle.has(entry);
    if (bodyStart) withLooseTitle.add(entry);
    return {
      section,
      ...entryOf(fragment, trims),
      ...(entry.isCacheBreak && { cacheBreak: true }),
      ...(bodyStart > 0 && { title: templateOf(segments.slice(0, bodyStart), context) }),
      ...(sharesTitle && { sharesTitle }),
      text: templateOf(segments.slice(bodyStart), context),
    };
  });
}

/** An agent as the runtime takes it. No condition may be false, or test the target. It fills in `origins`. */
export function compiledPromptOf(
  parts: PromptParts,
  origins: DataOrigins = new DataOrigins(),
  probe?: TemplateContext['probe'],
): CompiledPrompt {
  const { agent, fragments, attachments } = parts;
  const [tools = [], reminders = [], templates = [], messages = []] = TEXT_KINDS.map((kind) =>
    ofKind(kind, attachments),
  );
  const texts: Conditioned[] = [...fragments, ...attachments];
  const tested = new Set([...namesTestedBy(texts), ...exprsIn(texts).flatMap(flagTextsReadBy)]);
  const placeholders = [...placeholdersOf(texts, agent.placeholders).values()];
  const flags = [...agent.flags].filter(([name, { isRuntime }]) => isRuntime && tested.has(name));
  const filters = [...new Set(exprsIn(texts).flatMap(filtersUsedBy))];
  const textOf = (text: BranchingText): Template =>
    templateOf(allSegmentsOf(text), { origins, probe, elementsAround: elementsAround(allSegmentsOf(text)) });
  const prompt: CompiledPrompt = {
    version: FORMAT_VERSION,
    name: agent.name,
    description: agent.description?.value,
    placeholders: Object.fromEntries(placeholders.map((placeholder) => [placeholder.name, definitionOf(placeholder)])),
    flags: Object.fromEntries(
      flags.map(([name, flag]) => [name, { default: flag.default, values: flag.values ?? [] }]),
    ),
    ...(filters.length > 0 && { filters }),
    separator: agent.separator,
    ending: endingOf(agent),
    sections: sectionsOf(fragments, agent.trims, { origins, probe }),
    tools: tools.map((tool) => ({
      name: tool.name,
      ...attachedEntry(tool),
      description: textOf(tool),
      schema: tool.declared.schema ?? {},
    })),
    reminders: reminders.map((each) => ({
      name: each.name,
      ...attachedEntry(each),
      trigger: each.declared.spec.trigger,
      text: textOf(each),
    })),
    ...(templates.length > 0 && {
      templates: templates.map((each) => ({ name: each.name, ...attachedEntry(each), text: textOf(each) })),
    }),
    ...(messages.length > 0 && {
      messages: messages.map((each) => ({ role: each.name as Role, ...attachedEntry(each), text: textOf(each) })),
    }),
  };
  const byIndex = (spans: readonly Span[]): Record<string, Span> => Object.fromEntries(spans.entries());
  origins.add(prompt.sections, byIndex(fragments.map(({ listed }) => listed.entry.path.at)));
  for (const kind of TEXT_KINDS)
    origins.add(prompt[`${kind}s`] ?? [], byIndex(ofKind(kind, attachments).map(({ declared }) => declared.at)));
  return origins.add(prompt, { name: agent.at, description: agent.description && { setting: agent.description.at } });
}
