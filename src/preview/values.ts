// The page's panel of values. They are read as `promptc render` reads `--values` and `--case`.
import { isRecord } from '../base/collections.js';
import type { Report } from '../base/diagnostic.js';
import { messageOf } from '../base/wording.js';
import { type Given, NO_ENVIRONMENT, readGiven, settingsOfCase } from '../compiler/index.js';
import { type BuiltAgent, ofKind, placeholdersOf, TARGET, textsOf } from '../compiler/model.js';
import { readEnvironment } from '../environment/read-environment.js';
import { fieldsOf, isListType, type ValueType } from '../runtime/value-type.js';
import { typeOf } from '../runtime/values.js';
import type { ValuesPanel } from './api.js';
import { switchedIn } from './variant.js';

type Choices = Omit<ValuesPanel, 'state' | 'notes'>;

/** A value of a declared type. Its texts are their own names. */
function exampleOf(type: ValueType, name: string): unknown {
  if (typeof type === 'string') return { number: 2, boolean: true, string: name, any: name }[type];
  if (isListType(type)) return [exampleOf(type[0] ?? 'any', name)];
  const others = type['*'] ? [['key', exampleOf(type['*'], 'value')]] : [];
  return Object.fromEntries([
    ...fieldsOf(type).map((field) => [field.name, exampleOf(field.type, field.name)]),
    ...others,
  ]);
}

function jsonOf(entries: readonly (readonly [string, unknown])[]): string {
  return entries.length ? JSON.stringify(Object.fromEntries(entries), undefined, 2) : '';
}

export function choicesOf(built: BuiltAgent, query: URLSearchParams): Choices {
  const chosenCase = built.cases.find(({ spec }) => spec.name === query.get('case'));
  const templates = ofKind('template', built.attachments).map(({ name }) => name);
  const hasOnlyTemplates = !built.agent.entries.length && !ofKind('message', built.attachments).length;
  const wanted = chosenCase?.spec.template?.value ?? query.get('template');
  const template = templates.find((name) => name === wanted) ?? (hasOnlyTemplates ? templates[0] : '') ?? '';
  const shown = textsOf(built).filter((text) =>
    'kind' in text && text.kind === 'template' ? text.name === template : !template,
  );
  const used = [...placeholdersOf(shown, built.placeholders).values()];
  return {
    cases: built.cases.map(({ spec }) => spec.name),
    templates,
    chosenCase: chosenCase?.spec.name ?? '',
    template,
    caseJson: chosenCase ? jsonOf(settingsOfCase(chosenCase)) || '{}' : '',
    exampleJson: jsonOf(used.map((each) => [each.name, exampleOf(typeOf(each), each.name)])),
  };
}

function parseValues(json: string, report: Report): [string, unknown][] {
  let values: unknown;
  try {
    values = JSON.parse(json);
  } catch (error) {
    report({ code: 'usage-invalid', message: `this is not JSON: ${messageOf(error)}` });
    return [];
  }
  if (isRecord(values)) return Object.entries(values);
  report({ code: 'usage-invalid', message: 'the values must be one JSON object' });
  return [];
}

/** Nothing, if no case is chosen and nothing is typed. The flags that are switched go on top, as `--flag` would. */
export async function givenIn(
  built: BuiltAgent,
  { caseJson, template }: Choices,
  query: URLSearchParams,
  typed: string,
  report: Report,
): Promise<Given | undefined> {
  if (!caseJson && !typed.trim()) return undefined;
  const flags = [...switchedIn(built, query)].flatMap(([name, value]) =>
    typeof name === 'string' && name !== TARGET ? [[name, String(value)] as const] : [],
  );
  const found = caseJson ? NO_ENVIRONMENT : await readEnvironment();
  const given = readGiven(found, parseValues(caseJson || typed, report), flags, built.agent, report);
  return { ...given, template: template || undefined };
}
