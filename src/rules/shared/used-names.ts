import { ignoreProblems } from '../../base/diagnostic.js';
import type { Located } from '../../base/source-file.js';
import { fillSettings, namesInRequirements } from '../../compiler/index.js';
import { nodesOf, type WholeProject } from '../../compiler/model.js';
import { parseSnippet } from '../../compiler/syntax.js';

/** Every name that is used as a placeholder, in a tag, in a condition or in a setting, with its aliases. */
function usedNames({ project, names: inTexts }: WholeProject): Set<string> {
  const { manifest } = project;
  const used = new Set<string>();
  const add = (names: readonly string[]): void => {
    for (const name of names) {
      const placeholder = manifest.placeholders.get(name);
      for (const each of placeholder ? [placeholder.name, ...placeholder.aliases] : [name]) used.add(each);
    }
  };
  add([...inTexts]);
  for (const { entries, references } of manifest.agents)
    for (const { requirements } of [...entries, ...references]) add(namesInRequirements(requirements));
  for (const { placeholders } of manifest.agents.filter((agent) => agent.placeholders !== manifest.placeholders))
    for (const { name, aliases } of placeholders.values())
      if ([name, ...aliases].some((each) => used.has(each))) add([name, ...aliases]);
  for (const agent of manifest.agents) add([...fillSettings(agent, manifest, ignoreProblems).names]);
  for (const { schemaSource } of project.declarations)
    add(nodesOf(parseSnippet(schemaSource?.text ?? '').tree, 'placeholder').map(({ name }) => name));
  return used;
}

const USED = new WeakMap<WholeProject, ReadonlySet<string>>();

export function unusedAmong(declared: readonly Located<string>[], whole: WholeProject): Located<string>[] {
  if (declared.length && !USED.has(whole)) USED.set(whole, usedNames(whole));
  return declared.filter(({ value }) => !USED.get(whole)?.has(value));
}
