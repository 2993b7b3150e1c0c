// An agent's key covers all that it takes from the manifest, and nothing of where that stands there.
import { hashOf } from '../../base/hash.js';
import type { YamlNode } from '../../base/yaml/tree.js';
import { destinationsOf, type Layout } from '../model/built-agent.js';
import type { AgentSpec } from '../model/manifest.js';
import type { Project } from '../model/project.js';

/** Each value with its quotes, since those can change what it means. An alias or a parent's value stands elsewhere. */
function asTyped(node: YamlNode, text: string): string {
  if (node.kind === 'scalar') return `${text.slice(node.start, node.end)}\0${node.text}\0`;
  let typed: string = node.kind;
  if (node.kind === 'list') for (const item of node.items) typed += asTyped(item, text);
  else for (const { key, value } of node.pairs) typed += asTyped(key, text) + asTyped(value, text);
  return `${typed}\x01`;
}

/** The settings at the top of the manifest, and the little that an agent knows of the others. */
export function sharedKeyOf({ manifest, layers, outputPaths }: Project): string {
  const { written, source, agents, declaredVars, placeholderNames, isComplete } = manifest;
  const top = written.entries
    .filter(({ key }) => key !== 'agents')
    .map(({ key, node }) => [key, asTyped(node, source.text)]);
  const others = agents.map(({ name, isAbstract, source: own }) => [name, isAbstract, own?.path.value, own?.literal]);
  const names = [declaredVars, placeholderNames].map((list) => list.map(({ value }) => value));
  return hashOf(JSON.stringify([source.path, top, others, names, isComplete, layers, [...outputPaths]]));
}

export function keyOfAgent({ name, written, mirror }: AgentSpec, layout: Layout, sharedKey: string): string {
  const { source, start, end } = written.at;
  const files = destinationsOf(layout).map((file) => [file.path, file.realPath, 'from' in file && file.from]);
  return hashOf(
    JSON.stringify([sharedKey, name, mirror, files]) +
      source.text.slice(start, end) +
      asTyped(written.node, source.text),
  );
}
