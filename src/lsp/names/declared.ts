import type { AgentSpec, Manifest, Placeholder } from '../../compiler/model.js';
import { TOOL_LIST } from '../../compiler/syntax.js';
import type { ValueType } from '../../runtime/value-type.js';
import { typeOf } from '../../runtime/values.js';
import type { ProjectView } from '../workspace/project-view.js';

// What the manifest declares, across several of its agents.

export function flagsOf({ agents }: Manifest): AgentSpec['flags'] {
  return agents[0]?.flags ?? new Map();
}

export function isFlag(name: string, { manifest }: ProjectView): boolean {
  return flagsOf(manifest).has(name);
}

/** Vars and placeholders, with the manifest's own before the built-ins. */
export function valueNamesOf(manifest: Manifest, agents: readonly AgentSpec[]): Set<string> {
  return new Set([
    ...manifest.declaredVars.map(({ value }) => value),
    ...[...agents, manifest].flatMap(({ declaredPlaceholders }) => [...declaredPlaceholders]),
    ...manifest.placeholders.keys(),
  ]);
}

export function placeholderOf(name: string, manifest: Manifest, agents: readonly AgentSpec[]): Placeholder | undefined {
  return (agents.find(({ placeholders }) => placeholders.has(name)) ?? manifest).placeholders.get(name);
}

/** Of a placeholder, a var or the list of tools. */
export function typeOfName(name: string, manifest: Manifest, agents: readonly AgentSpec[]): ValueType {
  const lists = manifest.agents.flatMap(({ vars }) => (vars.get(name)?.items ? [vars.get(name)?.items ?? []] : []));
  const fields = lists.flat().flatMap(({ entries }) => entries.map(({ key }) => [key, 'string'] as const));
  const placeholder = placeholderOf(name, manifest, agents);
  if (placeholder && (placeholder.list || placeholder.type || !lists.length)) return typeOf(placeholder);
  if (lists.length) return [fields.length ? Object.fromEntries(fields) : 'string'];
  return name === TOOL_LIST ? [{ name: 'string', summary: 'string' }] : 'string';
}
