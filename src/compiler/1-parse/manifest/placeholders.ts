import type { Report } from '../../../base/diagnostic.js';
import { didYouMean } from '../../../base/suggest.js';
import { listOf } from '../../../base/wording.js';
import { type Field, parseBoolean } from '../../../base/yaml/field.js';
import { toText } from '../../../runtime/expr/print.js';
import { isListType, type ValueType } from '../../../runtime/value-type.js';
import { checkedValue, typeOf } from '../../../runtime/values.js';
import { describeType } from '../../language/types.js';
import type { Placeholder } from '../../model/manifest.js';
import { BUILT_IN_PLACEHOLDERS } from './built-ins.js';
import { invalid } from './invalid.js';
import { readType } from './value-types.js';

function readList(list: Field | undefined): Placeholder['list'] {
  if (list?.node.kind !== 'list') return list?.boolean || undefined;
  return list.items.map(({ text }) =>
    text.endsWith('?') ? { name: text.slice(0, -1), optional: true } : { name: text },
  );
}

function defaultValueOf(field: Field, type: ValueType): unknown {
  if (field.node.kind !== 'scalar') return field.data;
  return type === 'string'
    ? field.text
    : type === 'boolean' && typeof field.data === 'string'
      ? (parseBoolean(field.text) ?? field.text)
      : field.data;
}

function readDefault(
  field: Field,
  placeholder: Placeholder,
  report: Report,
): Pick<Placeholder, 'default' | 'defaultValue'> {
  const type = typeOf(placeholder);
  const defaultValue = defaultValueOf(field, type);
  try {
    const value = checkedValue('its default', defaultValue, placeholder);
    return { default: placeholder.list ? '' : toText(value), defaultValue };
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const help = isListType(type) ? 'write `default: []`, for no items' : 'correct the default, or the type';
    report(invalid(field.at, `the default of \`${placeholder.name}\` is not ${describeType(type)}`, help));
    return {};
  }
}

function readPlaceholder(declaration: Field, base: Placeholder, report: Report): Placeholder {
  const { key } = declaration;
  const [typed, list, optional, usual] = ['type', 'list', 'optional', 'default'].map((name) => declaration.get(name));
  const placeholder: Placeholder = {
    ...base,
    aliases: key === base.name || base.aliases.includes(key) ? base.aliases : [...base.aliases, key],
    description: declaration.get('description')?.text ?? base.description,
    maxTokens: declaration.get('maxTokens')?.number ?? base.maxTokens,
    list: readList(list) ?? base.list,
    type: typed ? readType(typed, report) : list ? undefined : base.type,
    optional: optional ? optional.boolean || undefined : base.optional,
  };
  if (typed && list) {
    const help = '`list` is a short form, so keep only one';
    report(invalid(list.keyAt, `\`${key}\` has both a \`type\` and \`list\``, help));
  }
  if (optional && !placeholder.type) {
    const help = `add \`type: ${list ? '[string]' : 'string'}\`, or remove it`;
    report(invalid(optional.keyAt, '`optional` goes with a `type`', help));
  }
  return usual ? { ...placeholder, ...readDefault(usual, placeholder, report) } : placeholder;
}

/** One with a `type` is a new placeholder, so what else went by its name no longer does. */
function hide(name: string, byName: Map<string, Placeholder>): void {
  const hidden = byName.get(name);
  const [first, ...aliases] = hidden ? [hidden.name, ...hidden.aliases].filter((other) => other !== name) : [];
  byName.delete(name);
  if (!hidden || !first) return;
  const rest = { ...hidden, name: first, aliases };
  for (const other of [first, ...aliases]) byName.set(other, rest);
}

/** `inherited` with the declared placeholders, under each of their names. Aliases share one definition. */
export function readPlaceholders(
  declarations: readonly Field[],
  report: Report,
  inherited = BUILT_IN_PLACEHOLDERS,
): Map<string, Placeholder> {
  const byName = new Map(inherited);
  const isAlias = (declaration: Field): number => Number(declaration.get('as') !== undefined);
  for (const declaration of declarations.toSorted((a, b) => isAlias(a) - isAlias(b))) {
    const { key } = declaration;
    const target = declaration.get('as');
    if (declaration.get('type') && !target) hide(key, byName);
    const base = byName.get(target?.text ?? key);
    if (target && !base) {
      const builtIns = `the built-ins are ${listOf(BUILT_IN_PLACEHOLDERS.keys(), 20)}`;
      const remedy = didYouMean(target.located, byName.keys(), builtIns);
      report(invalid(target.at, `there is no placeholder \`${target.text}\``, remedy));
    } else if (target && byName.has(key) && byName.get(key) !== base) {
      const message = `\`${key}\` is built in, so it cannot be another name for \`${target.text}\``;
      report(invalid(declaration.keyAt, message, 'choose another name'));
      continue;
    }
    const placeholder = readPlaceholder(declaration, base ?? { name: key, aliases: [] }, report);
    for (const name of [placeholder.name, ...placeholder.aliases]) byName.set(name, placeholder);
  }
  return byName;
}
