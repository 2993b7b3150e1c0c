// What a person gives to be rendered, in a case, on the command line or in the preview.
import type { Problem, Report } from '../../../base/diagnostic.js';
import { suggest } from '../../../base/suggest.js';
import { listOf } from '../../../base/wording.js';
import type { FlagValue } from '../../../runtime/format.js';
import { declaredValue } from '../../../runtime/resolve-flags.js';
import { offeredPlaceholders } from '../../1-parse/manifest/built-ins.js';
import { flagValueOf } from '../../1-parse/manifest/flags.js';
import type { AgentSpec } from '../../model/manifest.js';

export interface Given {
  /** By each placeholder's own name, not an alias. */
  readonly values: ReadonlyMap<string, unknown>;
  /** Valid values of run-time flags. */
  readonly flags: ReadonlyMap<string, FlagValue>;
  /** It is rendered in place of the system prompt and the messages. */
  readonly template?: string | undefined;
}

function misuse(message: string, help: string): Problem {
  return { code: 'usage-invalid', message, help };
}

/** The environment's values with those of `--values` and `--set` laid over them, by the placeholders' own names. */
export function overrideValues(
  found: Readonly<Record<string, string>>,
  settings: readonly (readonly [name: string, value: unknown])[],
  agent: AgentSpec,
  report: Report,
): Map<string, unknown> {
  const { vars, flags, placeholders } = agent;
  // A placeholder with a `type` is the application's own, whatever its name.
  const values = new Map<string, unknown>(Object.entries(found).filter(([name]) => !placeholders.get(name)?.type));
  for (const [name, value] of settings) {
    if (flags.has(name)) continue;
    const placeholder = placeholders.get(name);
    const names = placeholder ? [placeholder.name, ...placeholder.aliases] : [name];
    if (names.some((each) => vars.has(each))) {
      const help = 'change it in the manifest, or move it from `vars` to `placeholders`';
      report(misuse(`\`${name}\` is a var, which is filled at build time`, help));
    } else if (placeholder) {
      values.set(placeholder.name, value);
    } else {
      const ownNames = new Set(offeredPlaceholders(agent).map((each) => placeholders.get(each)?.name ?? each));
      const help = suggest(name, offeredPlaceholders(agent), `the placeholders are ${listOf(ownNames, 30)}`);
      report(misuse(`there is no placeholder \`${name}\``, help));
    }
  }
  return values;
}

/** `--set` gives text, which is read as JSON for a placeholder of another type. */
export function typedSetting([name, text]: readonly [string, string], { placeholders }: AgentSpec): [string, unknown] {
  const { type = 'string' } = placeholders.get(name) ?? {};
  if (type === 'string') return [name, text];
  try {
    const value: unknown = JSON.parse(text);
    // `1.10` is a version, where the type does not say.
    return [name, type === 'any' && typeof value !== 'object' && String(value) !== text ? text : value];
  } catch {
    return [name, text];
  }
}

/** Whether a placeholder may be true or false, so that `--flag` can give it too. */
function isSwitch(name: string, { placeholders }: AgentSpec): boolean {
  const type = placeholders.get(name)?.type;
  return type === 'boolean' || type === 'any';
}

/** The flags that `--values` and `--set` give, as `--flag` would give them. */
function flagsAmong(
  settings: readonly (readonly [name: string, value: unknown])[],
  { flags }: AgentSpec,
): [name: string, text: string][] {
  return settings.flatMap(([name, value]) => (flags.has(name) && value !== null ? [[name, String(value)]] : []));
}

function readFlag(name: string, text: string | undefined, { flags }: AgentSpec): FlagValue | Problem {
  const flag = flags.get(name);
  if (!flag) {
    const open = [...flags].filter(([, { isRuntime }]) => isRuntime).map(([each]) => each);
    const otherwise = open.length ? `the run-time flags are ${listOf(open)}` : 'the manifest has no run-time flags';
    return misuse(`there is no flag \`${name}\``, suggest(name, flags.keys(), otherwise));
  }
  if (!flag.isRuntime)
    return misuse(
      `the flag \`${name}\` is decided at build time`,
      'change it in the manifest, or give it `runtime: true`',
    );
  const help = `its values are ${listOf((flag.values ?? []).map(String))}`;
  if (text === undefined)
    return typeof flag.default === 'boolean' ? true : misuse(`the flag \`${name}\` needs a value`, help);
  return (
    declaredValue(flag.values ?? [], flagValueOf(text, flag) ?? text) ??
    misuse(`\`${text}\` is not a value of the flag \`${name}\``, help)
  );
}

/** Those of the environment's flags that the agent leaves open, with each `--flag` laid over them. */
export function overrideFlags(
  found: Readonly<Record<string, boolean>>,
  settings: readonly (readonly [name: string, text: string | undefined])[],
  agent: AgentSpec,
  report: Report,
  keepsText = false,
): Map<string, FlagValue> {
  const flags = new Map<string, FlagValue>();
  for (const [name, value] of Object.entries(found)) {
    const flag = agent.flags.get(name);
    if (flag?.isRuntime && flag.values?.includes(value)) flags.set(name, value);
  }
  for (const [name, text] of settings) {
    const value = readFlag(name, text, agent);
    if (typeof value === 'object') report(value);
    // The runtime finds the glob that a text matches, and may print the text.
    else flags.set(name, keepsText && typeof value === 'string' ? (text ?? value) : value);
  }
  return flags;
}

/** Values, with any flags among them, and then `flags`, laid over what an environment has. */
export function readGiven(
  found: { readonly values: Readonly<Record<string, string>>; readonly flags: Readonly<Record<string, boolean>> },
  settings: readonly (readonly [name: string, value: unknown])[],
  flags: readonly (readonly [name: string, text: string | undefined])[],
  agent: AgentSpec,
  report: Report,
): Given {
  const switches = flags.flatMap(([name, text = 'true']) =>
    isSwitch(name, agent) ? [typedSetting([name, text], agent)] : [],
  );
  const others = flags.filter(([name]) => !isSwitch(name, agent));
  return {
    values: overrideValues(found.values, [...settings, ...switches], agent, report),
    flags: overrideFlags(found.flags, [...flagsAmong(settings, agent), ...others], agent, report, true),
  };
}

export const NO_ENVIRONMENT = { values: {}, flags: {} };
