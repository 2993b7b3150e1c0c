import * as v from 'valibot';
import { certainChoice, certainKey, nearest, suggest } from '../suggest.js';
import { listOf } from '../wording.js';
import { MOST_ISSUES, type Schema } from './shapes.js';
import { type ParsedYaml, pairOf, toData, type YamlNode, type YamlProblem, type YamlScalar } from './tree.js';

interface Finding {
  readonly problem: YamlProblem;
  readonly node: YamlNode;
  /** The key that was meant, if `node` stands under a misspelt one. */
  readonly meant?: string | undefined;
}

/** Help for an unknown key where the nearest of the `known` ones would mislead. */
type AdviceOnKey = (key: string, known: readonly string[]) => string | undefined;

function describe(issue: v.GenericIssue, root: YamlNode, advise: AdviceOnKey | undefined): Finding {
  let parent = root;
  let node = root;
  let key: YamlScalar | undefined;
  let isMissingKey = false;
  for (const step of issue.path ?? []) {
    const pair = pairOf(node, String(step.key));
    const child = node.kind === 'list' ? node.items[Number(step.key)] : pair?.value;
    isMissingKey = !child;
    if (!child) break;
    [parent, node, key] = [node, child, pair?.key];
  }
  const isAboutKey = isMissingKey || issue.type === 'values' || issue.type === 'raw_check' || node.start === node.end;
  const { start, end } = (isAboutKey && key) || node;
  const typed = issue.type === 'values' || issue.type === 'picklist' ? String(issue.input) : '';
  if (issue.type !== 'values') {
    const [message = '', help] = issue.message.split(/\n(?=.*$)/);
    // valibot gives a picklist's options only as text.
    const options = issue.type === 'picklist' ? (issue.expected?.match(/"[^"]*"/g) ?? []) : [];
    const slip = {
      typed,
      meant: certainChoice(
        typed,
        options.map((quoted) => quoted.slice(1, -1)),
      ),
    };
    return { node, problem: { start, end, message, help: help || undefined, slip } };
  }
  const known = issue.requirement as string[];
  const advice = advise?.(typed, known);
  const meant = advice ? undefined : nearest(typed, known);
  const help = meant
    ? `did you mean \`${meant}\`?`
    : (advice ?? suggest(typed, known, `${issue.message || 'the keys here are'} ${listOf(known, 25)}`));
  const siblings = meant && parent.kind === 'map' ? parent.pairs.map((pair) => pair.key.text) : [];
  return {
    node,
    problem: {
      start,
      end,
      message: `unknown key \`${typed}\``,
      help,
      slip: { typed, meant: meant && certainKey(typed, known, siblings) },
    },
    meant: meant && !pairOf(parent, meant) ? meant : undefined,
  };
}

/** Renames the keys whose meaning is clear, and drops the other faulty nodes. */
function repair(node: YamlNode, repairs: ReadonlyMap<YamlNode, string | undefined>): YamlNode | undefined {
  if (repairs.has(node) && repairs.get(node) === undefined) return undefined;
  if (node.kind === 'scalar') return node;
  if (node.kind === 'list') return { ...node, items: node.items.flatMap((item) => repair(item, repairs) ?? []) };
  const pairs = node.pairs.flatMap(({ key, value }) => {
    const repaired = repair(value, repairs);
    return repaired ? [{ key: { ...key, text: repairs.get(value) ?? key.text }, value: repaired }] : [];
  });
  return { ...node, pairs };
}

const MOST_ROUNDS = 20;

/** Finds every problem, and returns a tree that fits the schema, so that the rest can be checked in the same run. */
export function validate(tree: YamlNode, schema: Schema, advise?: AdviceOnKey): ParsedYaml {
  const problems: YamlProblem[] = [];
  let root: YamlNode | undefined = tree;
  let hasDropped = false;
  for (let round = 0; root && round < MOST_ROUNDS; round++) {
    const current: YamlNode = root;
    const { issues } = v.safeParse(schema, toData(current), { abortPipeEarly: true });
    if (!issues) return { root, problems };
    const all = issues.slice(0, MOST_ISSUES).map((issue) => describe(issue, current, advise));
    const renames = all.filter(({ meant }) => meant !== undefined);
    const findings = renames.length ? renames : all;
    // What shows only after a drop is a consequence of that drop.
    if (!hasDropped) problems.push(...findings.map(({ problem }) => problem));
    hasDropped ||= !renames.length;
    root = repair(current, new Map(findings.map(({ node, meant }) => [node, meant])));
  }
  return { problems };
}
