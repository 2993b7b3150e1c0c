import { type Manifest, TOOL_LIST } from '../../compiler/index.js';
import type { ProjectView } from '../workspace/project-view.js';

// What the manifest declares, across all of its agents.

export function flagsOf({ agents }: Manifest): Manifest['agents'][number]['flags'] {
  return agents[0]?.flags ?? new Map();
}

export function isFlag(name: string, { manifest }: ProjectView): boolean {
  return flagsOf(manifest).has(name);
}

/** Vars and placeholders, with the manifest's own before the built-ins. */
export function valueNamesOf({ declaredVars, declaredPlaceholders, placeholders }: Manifest): Set<string> {
  return new Set([...declaredVars.map(({ value }) => value), ...declaredPlaceholders, ...placeholders.keys()]);
}

/** The fields of a list's items: none if they are text, and nothing if the name is no list. */
export function fieldsOf(name: string, { agents, placeholders }: Manifest): string[] | undefined {
  const list = placeholders.get(name)?.list;
  if (list) return list === true ? [] : list.map((field) => field.name);
  const lists = agents.flatMap(({ vars }) => {
    const items = vars.get(name)?.items;
    return items ? [items] : [];
  });
  if (lists.length) return [...new Set(lists.flat().flatMap(({ entries }) => entries.map(({ key }) => key)))];
  return name === TOOL_LIST ? ['name', 'summary'] : undefined;
}
