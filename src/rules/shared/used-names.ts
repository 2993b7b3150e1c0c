import { textOf } from '../../base/source-file.js';
import { nodesOf, type WholeProject } from '../../compiler/index.js';

/** Every name that a text uses as a placeholder or in a tag, with its aliases. */
export function usedNames({ project: { manifest }, texts }: WholeProject): Set<string> {
  const used = new Set<string>();
  for (const { tree } of texts) {
    for (const tag of nodesOf(tree, 'jinja')) for (const word of textOf(tag).split(/\W+/)) used.add(word);
    for (const { name } of nodesOf(tree, 'placeholder').filter(({ isEscaped }) => !isEscaped)) {
      const placeholder = manifest.placeholders.get(name);
      for (const each of placeholder ? [placeholder.name, ...placeholder.aliases] : [name]) used.add(each);
    }
  }
  return used;
}
