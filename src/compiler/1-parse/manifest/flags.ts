import type { Problem, Report } from '../../../base/diagnostic.js';
import type { Located } from '../../../base/source-file.js';
import { certainKey, certainMatch, didYouMean, rename } from '../../../base/suggest.js';
import { listOf } from '../../../base/wording.js';
import { type Field, parseBoolean } from '../../../base/yaml/field.js';
import type { FlagValue } from '../../../runtime/format.js';
import { declaredValue } from '../../../runtime/resolve-flags.js';
import { MANIFEST_ADVICE } from '../../model/advice.js';
import type { Flag } from '../../model/manifest.js';
import { invalid } from './invalid.js';

/** What `text` means as a value of `flag`, if it is one. */
export function flagValueOf(text: string, flag: Pick<Flag, 'default' | 'values'>): FlagValue | undefined {
  if (typeof flag.default === 'boolean') return parseBoolean(text);
  return !flag.values || declaredValue(flag.values, text) !== undefined ? text : undefined;
}

export function unknownFlag(
  { value, at }: Located<string>,
  flags: ReadonlyMap<string, Flag>,
  advice = MANIFEST_ADVICE,
): Problem {
  const remedy = value.startsWith('!')
    ? { help: `to negate a flag, write \`unless: ${value.slice(1)}\`` }
    : didYouMean({ value, at }, flags.keys(), advice.declareFlag(value));
  return { code: 'flag-unknown', at, message: `unknown flag \`${value}\``, ...remedy };
}

/** Adds values that only a glob among the flag's own allows. They go first, since the first match counts. */
export function withNarrowerValues(flag: Flag, narrower: Iterable<FlagValue>): Flag {
  const added = [...narrower]
    .filter((value) => !flag.values?.includes(value))
    .sort((a, b) => String(b).length - String(a).length);
  return flag.values && added.length ? { ...flag, values: [...added, ...flag.values] } : flag;
}

function withValue(flag: Flag, name: string, value: Field, report: Report): Flag {
  const parsed = flagValueOf(value.text, flag);
  if (parsed !== undefined) return { ...withNarrowerValues(flag, [parsed]), default: parsed };
  const values = (flag.values ?? []).map(String);
  const remedy = didYouMean(value.located, values, `its values are ${listOf(values)}`);
  report(invalid(value.at, `\`${value.text}\` is not a value of the flag \`${name}\``, remedy));
  return flag;
}

function readFlag(declaration: Field, report: Report): Flag {
  const initial = declaration.isMap ? declaration.get('default') : declaration;
  const isRuntime = declaration.get('runtime')?.boolean ?? false;
  const values = [...new Set(declaration.itemsOf('values').map(({ text }) => text))];
  if (values[0] !== undefined) {
    const flag = { default: values[0], values, isRuntime };
    return initial ? withValue(flag, declaration.key, initial, report) : flag;
  }
  const value = initial ? (parseBoolean(initial.text) ?? initial.text) : false;
  if (typeof value === 'boolean') return { default: value, values: [false, true], isRuntime };
  if (isRuntime) {
    const message = `the run-time flag \`${declaration.key}\` is a string, so it must list its values`;
    report(invalid(declaration.keyAt, message, `add \`values: [${value}, …]\`, so that each can be checked`));
  }
  return { default: value, values: undefined, isRuntime: false };
}

export function readFlags(declarations: readonly Field[], report: Report): Map<string, Flag> {
  return new Map(declarations.map((declaration) => [declaration.key, readFlag(declaration, report)]));
}

export function setFlags(
  declared: ReadonlyMap<string, Flag>,
  settings: readonly Field[],
  report: Report,
): Map<string, Flag> {
  const flags = new Map(declared);
  for (const setting of settings) {
    const flag = declared.get(setting.key);
    if (!flag) {
      const name = { value: setting.key, at: setting.keyAt };
      const meant = certainKey(
        setting.key,
        [...declared.keys()],
        settings.map(({ key }) => key),
      );
      report({ ...unknownFlag(name, declared), fix: rename(name, meant && certainMatch(setting.key, [meant])) });
    } else if (!setting.isNull) flags.set(setting.key, withValue(flag, setting.key, setting, report));
  }
  return flags;
}
