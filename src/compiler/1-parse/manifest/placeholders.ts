import type { Report } from '../../../base/diagnostic.js';
import { didYouMean } from '../../../base/suggest.js';
import { listOf } from '../../../base/wording.js';
import type { Field } from '../../../base/yaml/field.js';
import { BUILT_IN_PLACEHOLDERS } from '../../model/built-ins.js';
import type { Placeholder } from '../../model/manifest.js';

function readList(list: Field | undefined): Placeholder['list'] {
  if (list?.node.kind !== 'list') return list?.boolean || undefined;
  return list.items.map(({ text }) =>
    text.endsWith('?') ? { name: text.slice(0, -1), optional: true } : { name: text },
  );
}

/** The built-ins and the declared placeholders, under each of their names. Aliases share one definition. */
export function readPlaceholders(declarations: readonly Field[], report: Report): Map<string, Placeholder> {
  const byName = new Map(BUILT_IN_PLACEHOLDERS);
  const isAlias = (declaration: Field): number => Number(declaration.get('as') !== undefined);
  for (const declaration of declarations.toSorted((a, b) => isAlias(a) - isAlias(b))) {
    const { key } = declaration;
    const target = declaration.get('as');
    let base = byName.get(target?.text ?? key);
    if (target && !base) {
      const remedy = didYouMean(
        target.located,
        byName.keys(),
        `the built-ins are ${listOf(BUILT_IN_PLACEHOLDERS.keys(), 20)}`,
      );
      report({
        code: 'manifest-invalid',
        at: target.at,
        message: `there is no placeholder \`${target.text}\``,
        ...remedy,
      });
    } else if (target && byName.has(key) && byName.get(key) !== base) {
      const message = `\`${key}\` is built in, so it cannot be another name for \`${target.text}\``;
      report({ code: 'manifest-invalid', at: declaration.keyAt, message, help: 'choose another name' });
      continue;
    }
    base ??= { name: key, aliases: [] };
    const placeholder: Placeholder = {
      name: base.name,
      aliases: key === base.name || base.aliases.includes(key) ? base.aliases : [...base.aliases, key],
      description: declaration.get('description')?.text ?? base.description,
      default: declaration.get('default')?.text ?? base.default,
      maxTokens: declaration.get('maxTokens')?.number ?? base.maxTokens,
      list: readList(declaration.get('list')) ?? base.list,
    };
    if (placeholder.list && placeholder.default) {
      const help = 'write `default: []`, for no items';
      report({
        code: 'manifest-invalid',
        at: declaration.keyAt,
        message: `the list \`${key}\` cannot have text as its default`,
        help,
      });
    }
    for (const name of [placeholder.name, ...placeholder.aliases]) byName.set(name, placeholder);
  }
  return byName;
}
