import { ignoreProblems } from '../../base/diagnostic.js';
import { type Located, textOf } from '../../base/source-file.js';
import {
  fillSettings,
  namesInTags,
  nodesOf,
  parseSnippet,
  type Requirement,
  type WholeProject,
} from '../../compiler/index.js';

function namesIn(requirements: readonly Requirement[]): string[] {
  return requirements.flatMap(({ key, values = [] }) =>
    [key, ...(key.value === 'has' ? values : [])].map(({ value }) => value),
  );
}

/** Every name that is used as a placeholder, in a tag, in a condition or in a setting, with its aliases. */
function usedNames({ project, texts }: WholeProject): Set<string> {
  const { manifest } = project;
  const used = new Set<string>();
  const add = (names: readonly string[]): void => {
    for (const name of names) {
      const placeholder = manifest.placeholders.get(name);
      for (const each of placeholder ? [placeholder.name, ...placeholder.aliases] : [name]) used.add(each);
    }
  };
  for (const { tree, requirements, problems, source } of texts) {
    if (problems.some(({ code }) => code === 'tag-invalid')) add(source.text.split(/\W+/));
    // Syntax that will not run has an error of its own, and its names need no second message.
    const unread = nodesOf(tree, 'foreign').map(textOf);
    for (const text of [...unread, ...nodesOf(tree, 'codeTag').map((tag) => tag.text)]) add(text.split(/\W+/));
    const printed = nodesOf(tree, 'placeholder').flatMap(({ name, isEscaped }) => (isEscaped ? [] : name));
    add([...printed, ...namesInTags(tree), ...namesIn(requirements)]);
  }
  for (const { entries, references } of manifest.agents)
    for (const { requirements } of [...entries, ...references]) add(namesIn(requirements));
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
