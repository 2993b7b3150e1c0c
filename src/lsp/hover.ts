import type { Hover } from 'vscode-languageserver';
import { groupBy } from '../base/collections.js';
import { formatNumber, listOf, plural } from '../base/wording.js';
import { Field } from '../base/yaml/field.js';
import { parseYaml } from '../base/yaml/parse.js';
import type { AgentSpec, BuiltAgent, Fragment } from '../compiler/model.js';
import { callableOf, spellSignature, spellType } from '../compiler/syntax.js';
import { loadTokenizer } from '../io/tokenizers.js';
import { flagsOf, placeholderOf } from './names/declared.js';
import { isManifestOf, mentionsAt, viewsOf } from './names/find.js';
import { wordsIn } from './names/in-yaml.js';
import type { Mention } from './names/mention.js';
import { NameIndex } from './names/name-index.js';
import { type Cursor, rangeOfSpan, withoutRepeats } from './positions.js';
import { descriptionAt } from './schema.js';
import type { ProjectView } from './workspace/project-view.js';
import type { Session } from './workspace/session.js';

const LONGEST_VALUE = 200;
const MOST_LISTED = 12;

/** Users' text stays text: it cannot become a link or an image. */
function plain(text: string): string {
  const line = text.trim().replace(/\s*\n\s*/g, ' ');
  return (line.length > LONGEST_VALUE ? `${line.slice(0, LONGEST_VALUE)}…` : line).replace(
    /[\\`*_[\]<>&|~#$]/g,
    '\\$&',
  );
}

function namesOf(agents: readonly { readonly name: string }[]): string {
  const names = agents.slice(0, MOST_LISTED).map(({ name }) => plain(name));
  return names.join(', ') + (agents.length > MOST_LISTED ? ` and ${agents.length - MOST_LISTED} more` : '');
}

/** One line for each answer, with the agents that give it. */
function byAgent(view: ProjectView, answerOf: (agent: AgentSpec) => string): string {
  const concrete = view.manifest.agents.filter(({ isAbstract }) => !isAbstract);
  const groups = groupBy(concrete, answerOf);
  return [...groups].map(([answer, agents]) => `- ${namesOf(agents)}: ${answer}`).join('\n');
}

function describeValue({ name, group }: Mention, view: ProjectView): string[] {
  const { agents, declaredVars } = view.manifest;
  const { groups } = NameIndex.of(view);
  const placeholder = placeholderOf(
    name,
    view.manifest,
    agents.filter((agent) => groups.groupOf(name, agent.name) === group),
  );
  const valueIn = ({ vars }: AgentSpec): string => {
    const variable = vars.get(name);
    if (!variable) return placeholder ? '*given at run time*' : '*not set*';
    return plain(variable.items ? JSON.stringify(variable.items.map(({ data }) => data)) : variable.value) || '*empty*';
  };
  if (declaredVars.some(({ value }) => value === name)) return [`var **${plain(name)}**`, byAgent(view, valueIn)];
  if (!placeholder) return [];
  const { description = '', default: fallback, maxTokens, list, type, optional } = placeholder;
  return [
    `placeholder **${plain(name)}**, ${list ? 'a list ' : ''}given at run time`,
    plain(description),
    type ? `Type: ${plain(spellType(type))}${optional ? ', optional' : ''}` : '',
    typeof list === 'object' ? `Its items have ${listOf(list.map((field) => field.name))}.` : '',
    fallback === undefined ? '' : `Default: ${plain(fallback)}`,
    maxTokens === undefined ? '' : `At most ${plural(maxTokens, 'token')}.`,
  ];
}

function describeFlag(name: string, view: ProjectView): string[] {
  const flag = flagsOf(view.manifest).get(name);
  if (!flag) return [];
  return [
    `flag **${plain(name)}**${flag.isRuntime ? ', set at run time, with these defaults' : ''}`,
    byAgent(view, ({ flags }) => plain(String(flags.get(name)?.default))),
  ];
}

function usedBy(users: readonly BuiltAgent[]): string {
  return users.length ? `Used by ${namesOf(users)}.` : 'No agent uses it.';
}

function describeFile(realPath: string, view: ProjectView): string[] {
  const file = view.texts.get(realPath);
  if (!file) return [];
  const { source, bodyStart } = file.fragment;
  const isThis = (fragment: Fragment): boolean => fragment === file.fragment;
  const users = view.agents.filter(({ texts }) => texts.has(file.fragment));
  const weights = users.flatMap(({ weights: all }) =>
    [...all].filter(([{ listed }]) => isThis(listed.parsed)).map(([, weight]) => weight),
  );
  const counts = weights.length ? weights : [loadTokenizer(view.manifest.tokenizer)(source.text.slice(bodyStart))];
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  const tokens = `${least < most ? `${formatNumber(least)} to ` : ''}${plural(most, 'token')}`;
  return [`**${plain(file.ref.name)}**: ${tokens}`, usedBy(users)];
}

function describeAgent(name: string, view: ProjectView): string[] {
  const spec = view.manifest.agents.find((agent) => agent.name === name);
  const built = view.agents.find((agent) => agent.name === name);
  if (!spec) return [];
  const budgets = built
    ? built.budgets.map(({ category, used, limit }) => {
        const share = used > limit ? `**${formatNumber(used - limit)} over**` : `${formatNumber(limit - used)} left`;
        return `- ${plain(category)}: ${formatNumber(used)} of ${formatNumber(limit)}, ${share}`;
      })
    : [...spec.budgets].map(([category, { value }]) => `- ${plain(category)}: ${formatNumber(value)}`);
  return [
    `agent **${plain(name)}**${built ? `: ${plural(built.tokens, 'token')}` : spec.isAbstract ? ', abstract' : ''}`,
    plain(spec.description?.value ?? ''),
    budgets.length ? `Budgets${built ? ', in the largest case' : ''}:\n${budgets.join('\n')}` : 'It has no budget.',
  ];
}

function describeCall(op: string, { manifest }: ProjectView): string[] {
  const { noun, name = '', signature } = callableOf(op) ?? {};
  if (!signature)
    return manifest.filters.some(({ value }) => value === name)
      ? [`filter **${plain(name)}**`, "Your application's own, from text to text."]
      : [];
  const [expression, text] = signature.example;
  return [
    `${noun} **${plain(spellSignature(name, signature))}**`,
    signature.summary,
    `${plain(`{{ ${expression} }}`)} gives ${plain(text)}`,
  ];
}

function describe(mention: Mention, view: ProjectView): string[] {
  const { kind, name, owner = '', type } = mention;
  if (kind === 'value') return describeValue(mention, view);
  if (kind === 'call') return describeCall(name, view);
  if (kind === 'field')
    return [`field **${plain(name)}** of ${plain(owner)}`, type ? `Type: ${plain(spellType(type))}` : ''];
  if (kind === 'item') return type ? [`**${plain(name)}**`, `Type: ${plain(spellType(type))}`] : [];
  if (kind === 'flag') return describeFlag(name, view);
  if (kind === 'file') return describeFile(name, view);
  if (kind === 'agent') return describeAgent(name, view);
  if (kind !== 'tool' && kind !== 'reminder' && kind !== 'template') return [];
  const declared = view.declarations.find(({ spec }) => spec.kind === kind && spec.name === name);
  const content = declared?.content;
  const users = view.agents.filter(({ attachments }) =>
    attachments.some((each) => each.declared.spec === declared?.spec),
  );
  return content
    ? [`${kind} **${plain(name)}**`, plain(content.source.text.slice(content.bodyStart)), usedBy(users)]
    : [];
}

function describeKey({ source, offset }: Cursor): string[] {
  const { root } = parseYaml(source.text);
  for (const word of root ? wordsIn(new Field(root, source), false) : [])
    if (word.isKey && word.at.start <= offset && offset <= word.at.end) return [descriptionAt(word, word.text) ?? ''];
  return [];
}

/** A fragment's first line of text stands for the fragment. */
function describeOwnFile(cursor: Cursor, view: ProjectView): string[] {
  if (isManifestOf(view, cursor.realPath)) return describeKey(cursor);
  const bodyStart = view.texts.get(cursor.realPath)?.fragment.bodyStart ?? 0;
  const before = cursor.source.text.slice(bodyStart, cursor.offset).trimStart();
  return before.includes('\n') ? [] : describeFile(cursor.realPath, view);
}

export function hoverAt(cursor: Cursor, session: Session): Hover | undefined {
  const found = mentionsAt(cursor, session).filter(({ mention }) => mention.kind !== 'target');
  const parts = found.length
    ? found.slice(0, MOST_LISTED).map(({ mention, view }) => describe(mention, view))
    : viewsOf(cursor.realPath, session).map((view) => describeOwnFile(cursor, view));
  const texts = withoutRepeats(parts.map((lines) => lines.filter(Boolean).join('\n\n'))).filter(Boolean);
  if (!texts.length) return undefined;
  const range = found[0] && rangeOfSpan(found[0].mention.at);
  return { contents: { kind: 'markdown', value: texts.join('\n\n---\n\n') }, range };
}
