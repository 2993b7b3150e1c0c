// Reads tools, reminders, templates and messages: what the manifest declares, and what each agent takes.
import type { Report } from '../../../base/diagnostic.js';
import { didYouMean } from '../../../base/suggest.js';
import type { Field } from '../../../base/yaml/field.js';
import type { Trigger } from '../../../runtime/format.js';
import { ofKind, type Reference, type TextKind, type TextSpec } from '../../model/manifest.js';
import { invalid } from './invalid.js';
import { readRequirements } from './requirements.js';

const SHARED_KINDS = ['tool', 'reminder', 'template'] as const;
const ROLES = ['user', 'assistant'];

function readTrigger(text: Field): Trigger | undefined {
  const triggers = text
    .entriesOf('trigger')
    .filter(({ isNull }) => !isNull)
    .map((field) => [field.key, field.key === 'beforeTool' ? field.items.map(({ text }) => text) : field.number]);
  return triggers.length ? Object.fromEntries(triggers) : undefined;
}

function readSpec(kind: TextKind, text: Field): TextSpec {
  const budget = text.get('budget');
  return {
    kind,
    name: text.key,
    path: (text.get(kind === 'tool' ? 'description' : 'path') ?? text).path,
    schema: text.get('schema')?.path,
    trigger: readTrigger(text),
    budget: budget && { value: budget.number, at: { ...budget.keyAt, end: budget.at.end } },
  };
}

export function readSharedTexts(top: Field): TextSpec[] {
  return SHARED_KINDS.flatMap((kind) => top.entriesOf(`${kind}s`).map((text) => readSpec(kind, text)));
}

/** `conditioned` holds its `when` and `unless`. */
function ownText(kind: TextKind, text: Field, conditioned: Field): Reference {
  const name = { value: text.key, at: text.keyAt };
  return { kind, name, spec: { ...readSpec(kind, text), isOwn: true }, requirements: readRequirements(conditioned) };
}

function readShared(kind: TextKind, item: Field, shared: readonly TextSpec[], report: Report): Reference[] {
  const name = (item.get('name') ?? item).located;
  const spec = ofKind(kind, shared).find((each) => each.name === name.value);
  if (spec) return [{ kind, name, spec, requirements: readRequirements(item) }];
  const own = kind === 'template' ? ', or give the agent its own with `templates: { NAME: FILE }`' : '';
  const names = ofKind(kind, shared).map((each) => each.name);
  const remedy = didYouMean(name, names, `declare it under \`${kind}s\` at the top of the manifest${own}`);
  report(invalid(name.at, `unknown ${kind} \`${name.value}\``, remedy));
  return [];
}

function readMessage(item: Field, report: Report): Reference[] {
  const [text, second] = ROLES.flatMap((role) => item.get(role) ?? []);
  if (text && !second) return [ownText('message', text, item)];
  const help =
    'write `{ user: FILE }` or `{ assistant: FILE }`, one for each; the system prompt goes under `fragments`';
  report(invalid(second?.keyAt ?? item.at, 'a message needs exactly one role', help));
  return [];
}

function refuseTwoOfOneName(templates: readonly Reference[], report: Report): void {
  for (const { name, spec } of templates) {
    const first = templates.find((other) => other.name.value === name.value);
    if (!first || first.spec === spec) continue;
    const related = [{ at: first.name.at, message: 'the other is here' }];
    const help = 'remove or rename one of them';
    report(invalid(name.at, `the agent has two templates named \`${name.value}\``, { related, help }));
  }
}

export function readReferences(agent: Field, shared: readonly TextSpec[], report: Report): Reference[] {
  const named = SHARED_KINDS.flatMap((kind) =>
    agent.itemsOf(`${kind}s`).flatMap((item) => {
      if (!item.isMap || item.get('name')) return readShared(kind, item, shared, report);
      return item.entries.filter(({ isNull }) => !isNull).map((text) => ownText(kind, text, text));
    }),
  );
  refuseTwoOfOneName(ofKind('template', named), report);
  return [...named, ...agent.itemsOf('messages').flatMap((item) => readMessage(item, report))];
}
