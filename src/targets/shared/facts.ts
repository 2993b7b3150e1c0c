import { posix } from 'node:path';
import type { Located } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import type { SettingReference } from '../../compiler/model.js';

/** The names in a list, or in one text with commas. A comma in brackets, as in `Agent(a, b)`, divides nothing. */
export function namesIn(setting: Field | undefined): Located<string>[] {
  return (setting?.items ?? []).flatMap(({ text, at }) =>
    (text.match(/(?:\([^()]*\)|[^,])+/g) ?? [])
      .map((name) => ({ value: name.trim(), at }))
      .filter(({ value }) => value),
  );
}

/**
 * The tools among `known` that a list of allowed tools leaves out, or a list of denied ones names. Names that stand
 * for one tool share a group. `Bash(git *)` allows the tool, and denies only a part of it.
 */
export function toolsLeftOut(
  known: readonly (readonly string[])[],
  allowed: Field | undefined,
  denied?: Field,
): Located<string>[] {
  // Kimi CLI writes a tool after its module.
  const bare = ({ value }: Located<string>): string => value.replace(/^[\w.]+:/, '');
  const kept = namesIn(allowed).flatMap((name) =>
    bare(name)
      .replace(/\(.*?\)/g, '')
      .split(/\s+/),
  );
  const removed = namesIn(denied).map(bare);
  return known.flatMap((group) => {
    const isKept = kept.some((name) => name === '*' || group.includes(name));
    const cause = removed.some((name) => group.includes(name)) ? denied : isKept ? undefined : allowed;
    return cause ? group.map((value) => ({ value, at: cause.keyAt })) : [];
  });
}

/** Reads `A B/C` as the groups `[A]` and `[B, C]`. */
export function toolGroups(names: string): string[][] {
  return names.split(/\s+/).map((group) => group.split('/'));
}

/** References to the agents that lie beside this one. A pattern or a plugin's `plugin:name` cannot be looked up. */
export function agentsBeside(
  names: readonly Located<string>[],
  folder: string,
  builtIn: readonly string[],
  extensions: readonly string[],
): SettingReference[] {
  return names
    .filter(({ value }) => !/[*:]/.test(value) && !builtIn.includes(value.toLowerCase()))
    .map((name) => ({ kind: 'agent', name, paths: extensions.map((end) => posix.join(folder, name.value + end)) }));
}
