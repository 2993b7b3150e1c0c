import { type Range, textOf } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import { parseYaml } from '../../base/yaml/parse.js';
import type { YamlNode } from '../../base/yaml/tree.js';
import type { AgentSpec, Manifest, TargetTraits } from '../../compiler/model.js';

export interface UsedTarget {
  readonly name: string;
  readonly target: TargetTraits;
  readonly options: Field;
}

export function targetsOf(agent: AgentSpec, { targets }: Manifest): UsedTarget[] {
  return agent.targets.flatMap(({ name, options }) => {
    const target = targets.get(name);
    return target ? { name, target, options } : [];
  });
}

function moved<Node extends YamlNode>(node: Node, place: (range: Range) => Range): Node {
  const own = { ...node, ...place(node) };
  if (node.kind === 'list') return { ...own, items: node.items.map((item) => moved(item, place)) };
  if (node.kind !== 'map') return own;
  return {
    ...own,
    pairs: node.pairs.map(({ key, value }) => ({ key: moved(key, place), value: moved(value, place) })),
  };
}

/** The settings in a `verbatim` option. Those of a `|` block are located in it, and any others at the whole value. */
export function settingsInVerbatim(verbatim: Field): Field[] {
  const { start, end } = verbatim.at;
  const written = textOf(verbatim.at);
  const header = /^\|.*\n/.exec(written)?.[0].length;
  const { root } = parseYaml(header ? written.slice(header) : verbatim.text);
  const place = (range: Range): Range =>
    header ? { start: start + header + range.start, end: start + header + range.end } : { start, end };
  return root ? verbatim.withNode(moved(root, place)).entries : [];
}
