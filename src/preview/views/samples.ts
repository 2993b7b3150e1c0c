import { messageOf } from '../../base/wording.js';
import {
  blocksIn,
  compiledPromptOf,
  decide,
  type ExpandedFragment,
  mappedText,
  type Placeholder,
  placeholdersIn,
  placeholdersOf,
  type Segment,
} from '../../compiler/index.js';
import type { AnyValues } from '../../runtime/agent.js';
import { type RenderedPrompt, render } from '../../runtime/render.js';
import { fieldsOf, isListType, type ValueType } from '../../runtime/value-type.js';
import { type LoopSample, SAMPLE_PREFIX } from '../api.js';
import type { Variant } from '../variant.js';
import { outsideLoops } from './branches.js';
import { lineAfter } from './line-after.js';

/** A value of a declared type. Its texts are their own names. */
function exampleOf(type: ValueType, name: string): unknown {
  if (typeof type === 'string') return { number: 2, boolean: true, string: name, any: name }[type];
  if (isListType(type)) return ['first', 'second'].map((place) => exampleOf(type[0] ?? 'any', `${place} item`));
  const others = type['*'] ? [['key', exampleOf(type['*'], 'value')]] : [];
  return Object.fromEntries([
    ...fieldsOf(type).map((field) => [field.name, exampleOf(field.type, field.name)]),
    ...others,
  ]);
}

/** The second example lacks the optional fields, so that both sides of a test on them show. */
function examplesOf({ list }: Placeholder): string {
  if (typeof list !== 'object') return 'first item\nsecond item';
  const first = list.map(({ name }) => `first ${name}`);
  const second = list.map(({ name, optional }) => (optional ? '' : `second ${name}`));
  return [first, second].map((fields) => fields.join(' | ').replace(/[ |]+$/, '')).join('\n');
}

function itemsOf(placeholder: Placeholder, query: URLSearchParams): (string | object)[] {
  const { name, list } = placeholder;
  const typed = query.get(SAMPLE_PREFIX + name)?.trim();
  const lines = (typed || examplesOf(placeholder)).split('\n').filter((line) => line.trim());
  if (typeof list !== 'object') return lines;
  return lines.map((line) => {
    const texts = line.split('|').map((text) => text.trim());
    return Object.fromEntries(
      list.map((field, index) => [field.name, texts[index] || (field.optional ? undefined : '')]),
    );
  });
}

/** The runtime renders the loop as a prompt of its own. Placeholders in it stay as they are written. */
function renderLoop(
  loop: readonly Segment[],
  fragment: ExpandedFragment,
  { chosen }: Variant,
  query: URLSearchParams,
): Pick<RenderedPrompt, 'text' | 'truncated'> {
  const lists = loop.flatMap((segment) => (segment.kind === 'tag' && segment.loop?.list) || []);
  const read = placeholdersOf([{ ...mappedText(loop), when: true, template: mappedText(loop) }], chosen.placeholders);
  const values: AnyValues = Object.fromEntries([
    ...[...read.values()].map(({ name, type }) => [name, type && exampleOf(type, name)]),
    ...placeholdersIn(loop).flatMap(({ placeholder, text }) => (placeholder.type ? [] : [[placeholder.name, text]])),
    ...lists.flatMap((list) => (list.list ? [[list.name, itemsOf(list, query)]] : [])),
  ]);
  const fragments = [{ ...fragment, when: true, template: mappedText(loop) }];
  const prompt = compiledPromptOf({
    agent: chosen.agent,
    fragments,
    tools: [],
    reminders: [],
    templates: [],
  });
  const filters = Object.fromEntries((prompt.filters ?? []).map((name) => [name, (text: string) => text]));
  const withoutEnding = { ...prompt, ending: '' };
  try {
    return render(withoutEnding, { values, filters });
  } catch (error) {
    // A value of the type `any` has no example that every template can use.
    return { text: `No sample can be shown. ${messageOf(error)}`, truncated: [] };
  }
}

/** Each run-time loop that the chosen case keeps, filled with sample items. */
export function samplesOf(fragment: ExpandedFragment, variant: Variant, query: URLSearchParams): LoopSample[] {
  const decided = decide(fragment.template?.segments ?? [], outsideLoops(variant.chosen.values));
  return blocksIn(decided).flatMap((block) => {
    const [branch] = 'branches' in block ? block.branches : [];
    const list = branch?.tag.loop?.list;
    if (!('branches' in block) || !branch || !list) return [];
    const { text, truncated } = renderLoop([branch.tag, ...branch.body, block.end], fragment, variant, query);
    return {
      line: lineAfter(block.end, fragment),
      list: list.name,
      fields: typeof list.list === 'object' ? list.list.map(({ name }) => name) : [],
      typed: query.get(SAMPLE_PREFIX + list.name) ?? '',
      examples: list.list ? examplesOf(list) : '',
      text,
      dropped: truncated.reduce((sum, { dropped = 0 }) => sum + dropped, 0),
    };
  });
}
