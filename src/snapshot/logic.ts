// An agent's logic is what decides its text besides the text itself: conditions, triggers, flags and placeholders.
// Each part is written out as lines of words, so that the lock can hold it and a report can compare it like any text.
import type { Span } from '../base/source-file.js';
import type { Attachment, BuiltAgent, ExpandedFragment, MappedText, Placeholder, When } from '../compiler/index.js';
import { flagsIn, placeholdersIn } from '../compiler/index.js';
import type { Condition, FlagTest, ValueTest } from '../runtime/format.js';

/** A run-time flag or a placeholder that an agent uses. */
export interface Input {
  readonly kind: 'flag' | 'placeholder';
  readonly name: string;
  readonly logic: string;
}

function describeTest(test: FlagTest | ValueTest): string {
  if ('list' in test) return `${test.list} has ${test.has}`;
  if ('loop' in test) return `${test.loop} is ${test.is}`;
  const name =
    'item' in test ? [test.item, test.field ?? []].flat().join('.') : 'flag' in test ? test.flag : test.placeholder;
  const [first] = test.in;
  if (test.in.length === 1 && typeof first === 'boolean') return first ? name : `not ${name}`;
  const values = test.in.map((value) => (value === '' ? '""' : (value ?? 'not given')));
  return values.length === 1 ? `${name} is ${values[0]}` : `${name} is one of [${values.join(', ')}]`;
}

function describeCondition(condition: Condition, isNested = false): string {
  if (!('not' in condition || 'all' in condition || 'any' in condition)) return describeTest(condition);
  if ('not' in condition) {
    const inner = describeCondition(condition.not, true);
    return inner.includes(' ') && !inner.startsWith('(') ? `not (${inner})` : `not ${inner}`;
  }
  const [parts, word] = 'all' in condition ? [condition.all, ' and '] : [condition.any, ' or '];
  const text = parts.map((part) => describeCondition(part, true)).join(word);
  return isNested ? `(${text})` : text;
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
  return { segments, text: segments.map(({ text }) => text).join('') };
}

/** Empty for a fragment that is always the same and always in. */
export function fragmentLogic({ when, listed: { entry, parsed } }: ExpandedFragment): MappedText {
  const origin = (entry.requirements[0] ?? parsed.requirements[0])?.key.at ?? entry.path.at;
  return generatedText([{ lines: conditionLines(when), origin }]);
}

/** `references` are the agent's `tools` or its `reminders`. */
export function attachmentLogic(
  { name, when, declared }: Attachment,
  references: BuiltAgent['agent']['tools'],
): MappedText {
  const reference = references.findLast((each) => each.name.value === name);
  const ownRequirements = 'requirements' in declared.content ? declared.content.requirements : [];
  const origin = (reference?.requirements[0] ?? ownRequirements[0])?.key.at ?? reference?.name.at ?? declared.at;
  return generatedText([
    { lines: conditionLines(when), origin },
    { lines: settingLines(declared.trigger ?? {}).sort(), origin: declared.at },
  ]);
}

/** In the order of the fragments, the tools and the reminders. */
export function itemLogic({ agent, fragments, tools, reminders }: BuiltAgent): MappedText[] {
  return [
    ...fragments.map(fragmentLogic),
    ...tools.map((tool) => attachmentLogic(tool, agent.tools)),
    ...reminders.map((reminder) => attachmentLogic(reminder, agent.reminders)),
  ];
}

/** The flags that the agent tests and the placeholders that it holds, each by name. */
export function inputsOf({ agent, fragments, tools, reminders }: BuiltAgent): Input[] {
  const flags = new Set<string>();
  const placeholders = new Map<string, Placeholder>();
  for (const { when, segments } of [...fragments, ...tools, ...reminders]) {
    for (const flag of flagsIn(when)) flags.add(flag);
    for (const { placeholder } of placeholdersIn(segments)) placeholders.set(placeholder.name, placeholder);
  }
  return [
    ...[...flags].sort().flatMap((name): Input[] => {
      const flag = agent.flags.get(name);
      const values = typeof flag?.default === 'string' ? flag.values : undefined;
      return flag ? [{ kind: 'flag', name, logic: settingLines({ default: flag.default, values }).join('\n') }] : [];
    }),
    ...[...placeholders.keys()].sort().map((name): Input => {
      const { default: fallback, maxTokens } = placeholders.get(name) ?? {};
      return { kind: 'placeholder', name, logic: settingLines({ default: fallback, maxTokens }).join('\n') };
    }),
  ];
}
