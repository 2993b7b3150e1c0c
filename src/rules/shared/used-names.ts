import { textOf } from '../../base/source-file.js';
import { namesInTags, nodesOf, type Requirement, type WholeProject } from '../../compiler/index.js';

function namesIn(requirements: readonly Requirement[]): string[] {
  return requirements.flatMap(({ key, values = [] }) =>
    [key, ...(key.value === 'has' ? values : [])].map(({ value }) => value),
  );
}

/** Every name that is used as a placeholder, in a tag or in a condition, with its aliases. */
export function usedNames({ project: { manifest }, texts }: WholeProject): Set<string> {
  const used = new Set<string>();
  const add = (names: readonly string[]): void => {
    for (const name of names) {
      const placeholder = manifest.placeholders.get(name);
      for (const each of placeholder ? [placeholder.name, ...placeholder.aliases] : [name]) used.add(each);
    }
  };
  for (const { tree, requirements } of texts) {
    for (const tag of nodesOf(tree, 'jinja')) for (const word of textOf(tag).split(/\W+/)) used.add(word);
    const printed = nodesOf(tree, 'placeholder').flatMap(({ name, isEscaped }) => (isEscaped ? [] : name));
    add([...printed, ...namesInTags(tree).map(({ value }) => value), ...namesIn(requirements)]);
  }
  for (const { entries, tools, reminders, templates } of manifest.agents)
    for (const { requirements } of [...entries, ...tools, ...reminders, ...templates]) add(namesIn(requirements));
  return used;
}
