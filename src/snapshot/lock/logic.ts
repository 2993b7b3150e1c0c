// An agent's logic is what decides its text besides the text itself: conditions, triggers, flags and placeholders.
// Each part is written out as lines of words, so that the lock can hold it and a report can compare it like any text.
import type { Span } from '../../base/source-file.js';
import {
  type Attachment,
  type BuiltAgent,
  describeCondition,
  type ExpandedFragment,
  type MappedText,
  mappedText,
  namesTestedBy,
  placeholdersOf,
  textsOf,
  type When,
  whenOf,
} from '../../compiler/model.js';
import { spellType } from '../../compiler/syntax.js';

/** A run-time flag or a placeholder that an agent uses. */
interface Input {
  readonly kind: 'flag' | 'placeholder';
  readonly name: string;
  readonly logic: string;
}

/** A `key: value` line for each setting that is given. */
function settingLines(settings: object): string[] {
  return Object.entries(settings).flatMap(([key, value]: [string, unknown]) => {
    if (Array.isArray(value)) return value.length ? [`${key}: [${value.join(', ')}]`] : [];
    return value === undefined ? [] : [`${key}: ${value === '' ? '""' : String(value)}`];
  });
}

function conditionLines(when: When): string[] {
  return typeof when === 'boolean' ? [] : [`when: ${describeCondition(when)}`];
}

/** Lines that stand for the source at their `origin`. With no lines, one empty segment keeps the place. */
export function generatedText(
  parts: readonly { readonly lines: readonly string[]; readonly origin: Span }[],
): MappedText {
  const given = parts.filter(({ lines }) => lines.length);
  const segments = (given.length ? given : parts.slice(0, 1)).map(({ lines, origin }, index) => ({
    kind: 'generated' as const,
    text: (index ? '\n' : '') + lines.join('\n'),
    origin,
  }));
  return mappedText(segments);
}

/** None for a fragment that is always the same and always in. */
export function fragmentLogicLines({ listed, when, template }: ExpandedFragment): string[] {
  // Whether its branches leave any text follows from its tags, which are compared as text.
  const lines = conditionLines(template ? whenOf(listed.clauses) : when);
  return listed.entry.isCacheBreak ? [...lines, 'cacheBreak: true'] : lines;
}

function fragmentLogic(fragment: ExpandedFragment): MappedText {
  const { entry, parsed } = fragment.listed;
  const origin = (entry.requirements[0] ?? parsed.requirements[0])?.key.at ?? entry.path.at;
  return generatedText([{ lines: fragmentLogicLines(fragment), origin }]);
}

export function attachmentLogic({ when, declared }: Attachment, { references }: BuiltAgent['agent']): MappedText {
  const reference = references.findLast(({ spec }) => spec === declared.spec);
  const ownRequirements = declared.content.requirements;
  const origin = (reference?.requirements[0] ?? ownRequirements[0])?.key.at ?? reference?.name.at ?? declared.at;
  return generatedText([
    { lines: conditionLines(when), origin },
    { lines: settingLines(declared.spec.trigger ?? {}).sort(), origin: declared.at },
  ]);
}

/** In the order of `textsOf`. */
export function itemLogic({ agent, fragments, attachments }: BuiltAgent): MappedText[] {
  return [...fragments.map(fragmentLogic), ...attachments.map((each) => attachmentLogic(each, agent))];
}

/** The flags that the agent tests and the placeholders that it holds, each by name. */
export function inputsOf(built: BuiltAgent): Input[] {
  const { agent, placeholders: declared } = built;
  const texts = textsOf(built);
  const flags = namesTestedBy(texts);
  const placeholders = placeholdersOf(texts, declared);
  return [
    ...[...flags]
      .filter((name) => typeof name === 'string')
      .sort()
      .flatMap((name): Input[] => {
        const flag = agent.flags.get(name);
        const values = typeof flag?.default === 'string' ? flag.values : undefined;
        return flag ? [{ kind: 'flag', name, logic: settingLines({ default: flag.default, values }).join('\n') }] : [];
      }),
    ...[...placeholders.keys()].sort().map((name): Input => {
      const { default: fallback, maxTokens, list, type, optional } = placeholders.get(name) ?? {};
      const fields = typeof list === 'object' ? list.map((field) => field.name + (field.optional ? '?' : '')) : list;
      return {
        kind: 'placeholder',
        name,
        logic: settingLines({
          default: fallback,
          maxTokens,
          list: fields,
          type: type && spellType(type),
          optional,
        }).join('\n'),
      };
    }),
  ];
}
