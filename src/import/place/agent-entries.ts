import { isRecord } from '../../base/collections.js';
import { sectionKey, sectionOfFile } from '../../compiler/syntax.js';
import type { Data } from '../../targets/shared/reading.js';
import { DEFAULT_SEPARATOR, trimmed } from '../read/split.js';
import type { DraftAgent } from './draft-agents.js';
import type { ExistingProject } from './existing-project.js';
import type { FragmentPlacement } from './fragments.js';
import { withSettingsAsText } from './settings-as-text.js';
import { type PlaceContext, targetOptions } from './target-options.js';

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function unlessEmpty(key: string, entries: readonly (readonly [string, unknown])[]): Data {
  return entries.length ? { [key]: Object.fromEntries(entries) } : {};
}

function varsOf({ fragments, original }: DraftAgent, existing: ExistingProject): Map<string, string | null> {
  const vars = new Map<string, string | null>();
  for (const token of fragments.flatMap(({ tokens }) => tokens)) {
    if (token.kind === 'var') vars.set(token.name, token.value);
    else if (token.kind === 'logic') {
      const words = token.text.split(/\W+/);
      for (const [name, value] of original.definition?.vars ?? []) if (words.includes(name)) vars.set(name, value);
    } else if (token.kind === 'placeholder') {
      // A project's var of the same name would fill it, so this agent does without that var.
      const builtIn = original.runtime?.reading.variables?.get(token.name);
      const { name, aliases } = existing.placeholders.get(builtIn ?? token.name) ?? {};
      for (const other of [token.name, name ?? '', ...(aliases ?? [])])
        if (existing.vars.has(other)) vars.set(other, null);
    }
  }
  return vars;
}

/** A reused file may repeat a section's name. Repeated names are left out, since no order can hold for them. */
function sectionsOf(names: readonly string[], existing: ExistingProject): string[] {
  const sections = names.map(
    (name) => existing.fragments.find(({ ref }) => ref.name === name)?.fragment.section ?? sectionOfFile(name),
  );
  const counts = new Map<string, number>();
  for (const key of sections.map(sectionKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return sections.filter((section) => counts.get(sectionKey(section)) === 1);
}

function entryOf(agent: DraftAgent, names: readonly string[], context: PlaceContext): Data {
  const { description, body, runtime } = agent.original;
  const vars = varsOf(agent, context.existing);
  const options = runtime && targetOptions(agent, runtime, new Set(vars.keys()), context);
  const hasRuntimeVariable =
    runtime?.reading.variables &&
    agent.fragments.some(({ tokens }) => tokens.some(({ kind }) => kind === 'placeholder'));
  const hasLogic = agent.fragments.some(({ tokens }) => tokens.some(({ kind }) => kind === 'logic'));
  return {
    ...(description ? { description } : {}),
    fragments: names,
    ...(trimmed(body.text) ? { sections: sectionsOf(names, context.existing) } : {}),
    ...(body.separator === DEFAULT_SEPARATOR ? {} : { separator: body.separator }),
    ...(body.trims ? {} : { trim: false }),
    ...(hasRuntimeVariable ? { spelling: '${NAME}' } : {}),
    ...unlessEmpty('vars', [...vars]),
    // Only a program, or Kimi CLI, can give the values that a prompt of its own tests.
    ...(runtime ? { targets: { [runtime.target]: options } } : hasLogic ? { targets: ['module'] } : {}),
  };
}

/** The settings that turn `inherited` into `own`: maps merge, and null removes. */
function overrides(inherited: Data, own: Data): Data {
  const removed = Object.keys(inherited).filter((key) => !Object.hasOwn(own, key));
  const changed = Object.entries(own)
    .filter(([key, value]) => !isSame(inherited[key], value))
    .map(([key, value]) => {
      const before = inherited[key];
      return [key, isRecord(before) && isRecord(value) ? overrides(before, value) : value];
    });
  return Object.fromEntries([...changed, ...removed.map((key) => [key, null])]);
}

/** The manifest's new agents. One that has a parent extends it, if that has the same fragments. */
export function agentEntries(
  agents: readonly DraftAgent[],
  { names }: FragmentPlacement,
  context: PlaceContext,
): Map<string, Data> {
  const entries = new Map(
    agents.map((agent) => [
      agent,
      withSettingsAsText(entryOf(agent, names.get(agent) ?? [], context), context.existing),
    ]),
  );
  const byFile = new Map(agents.map((agent) => [agent.original.file, agent]));
  return new Map(
    [...entries].map(([{ name, original }, entry]) => {
      const parent = byFile.get(original.definition?.parent ?? '');
      const inherited = parent && entries.get(parent);
      const canExtend = inherited && isSame(inherited.fragments, entry.fragments);
      return [name, canExtend ? { extends: parent.name, ...overrides(inherited, entry) } : entry];
    }),
  );
}
