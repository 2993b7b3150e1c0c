import type { Report } from '../../../base/diagnostic.js';
import { MAX_CHAIN_DEPTH } from '../../../base/limits.js';
import { didYouMean } from '../../../base/suggest.js';
import { listOf } from '../../../base/wording.js';
import type { Field } from '../../../base/yaml/field.js';
import type { YamlNode, YamlPair } from '../../../base/yaml/tree.js';
import type { Targets } from '../../model/target.js';
import { invalid } from './invalid.js';

const APPENDED_KEYS = ['fragments', 'omit'];

function mapOf(pairs: readonly YamlPair[], { start, end }: YamlNode): YamlNode {
  return { kind: 'map', pairs, start, end };
}

function expandShorthand(field: Field): YamlNode {
  const { node } = field;
  if (field.isNull) return node;
  if (APPENDED_KEYS.includes(field.key)) {
    return { kind: 'list', items: field.items.map((item) => item.node), start: node.start, end: node.end };
  }
  if (field.key === 'budget' && node.kind === 'scalar')
    return mapOf([{ key: { ...node, text: 'total' }, value: node }], node);
  if (field.key !== 'targets') return node;
  // `cursor:` with nothing after it asks for the target. Only a written `null` removes it.
  const withoutOptions = (key: YamlNode): YamlPair[] => (key.kind === 'scalar' ? [{ key, value: mapOf([], key) }] : []);
  const pairs =
    node.kind === 'map'
      ? node.pairs.flatMap((pair) => (pair.value.start === pair.value.end ? withoutOptions(pair.key) : pair))
      : field.items.flatMap((item) => withoutOptions(item.node));
  return mapOf(pairs, node);
}

/** `path` holds the keys from the agent down to these nodes. */
function merge(parent: YamlNode | undefined, child: YamlNode, path: readonly string[], targets: Targets): YamlNode {
  // A type and a case's values are replaced whole, so that they can be read where they are written.
  if (child.kind !== 'map' || (['placeholders', 'cases'].includes(path[0] ?? '') && path.length > 2)) return child;
  const pairs = new Map(parent?.kind === 'map' ? parent.pairs.map((pair) => [pair.key.text, pair]) : []);
  for (const { key, value } of child.pairs) {
    const inherited = pairs.get(key.text)?.value;
    if (inherited && value.kind === 'scalar' && value.value === null && value.text !== '') {
      pairs.delete(key.text);
    } else if (!path.length && APPENDED_KEYS.includes(key.text) && inherited?.kind === 'list') {
      pairs.set(key.text, {
        key,
        value: { ...inherited, items: inherited.items.concat(value.kind === 'list' ? value.items : []) },
      });
    } else {
      pairs.set(key.text, { key, value: merge(inherited, value, [...path, key.text], targets) });
    }
  }
  const merged = mapOf([...pairs.values()], child);
  const [top, target = '', option = ''] = path;
  const reorder = top === 'targets' && path.length === 3 ? targets.get(target)?.options[option]?.reorder : undefined;
  return parent && reorder ? reorder(merged, parent, child) : merged;
}

/** The agent's ancestors and then itself, or nothing if the chain is broken. */
function lineageOf(agent: Field, agents: ReadonlyMap<string, Field>, report: Report): Field[] | undefined {
  const chain = [agent];
  for (let link = agent.get('extends'); link; link = chain.at(-1)?.get('extends')) {
    const parent = agents.get(link.text);
    if (!parent) {
      const others = [...agents.keys()].filter((name) => name !== chain.at(-1)?.key);
      const remedy = didYouMean(link.located, others, `the agents are ${listOf(agents.keys())}`);
      report(invalid(link.at, `there is no agent \`${link.text}\` to extend`, remedy));
      return undefined;
    }
    if (chain.includes(parent)) {
      const cycle = chain.slice(chain.indexOf(parent));
      // Only the cycle's first member reports it, so that it is reported once.
      if (parent !== agent || cycle.some((member) => member.keyAt.start < agent.keyAt.start)) return undefined;
      report({
        code: 'extends-cycle',
        at: agent.get('extends')?.at,
        message: `agents extend each other: ${[...cycle, agent].map(({ key }) => key).join(' -> ')}`,
        related: cycle.length > 1 ? [{ at: link.at, message: 'the cycle closes here' }] : [],
        help: 'move what they share into an abstract agent',
      });
      return undefined;
    }
    if (chain.push(parent) > MAX_CHAIN_DEPTH + 1) {
      const message = `\`extends\` goes over ${MAX_CHAIN_DEPTH} deep`;
      report({ code: 'limit-exceeded', at: agent.keyAt, message, help: 'shorten the chain' });
      return undefined;
    }
  }
  return chain.reverse();
}

/** The agent with all that it inherits merged in. */
export function inherit(
  agent: Field,
  agents: ReadonlyMap<string, Field>,
  targets: Targets,
  report: Report,
): Field | undefined {
  const merged = lineageOf(agent, agents, report)?.reduce(
    (parent: YamlNode, own) => {
      const pairs = own.node.kind === 'map' ? own.node.pairs : [];
      const fields = own.entries;
      const expanded = pairs
        .map(({ key, value }, index) => ({ key, value: fields[index] ? expandShorthand(fields[index]) : value }))
        .filter(({ key }) => own === agent || key.text !== 'abstract');
      return merge(parent, mapOf(expanded, own.node), [], targets);
    },
    mapOf([], agent.node),
  );
  return merged && agent.withNode(merged);
}
