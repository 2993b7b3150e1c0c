import { normalizeLineEnds } from '../../../base/decode.js';
import type { Report } from '../../../base/diagnostic.js';
import type { RuleLevel } from '../../../base/problem-list.js';
import { type Located, type Span, textOf } from '../../../base/source-file.js';
import type { Field } from '../../../base/yaml/field.js';
import type {
  AgentSource,
  AgentSpec,
  CaseSpec,
  Entry,
  Flag,
  SectionRule,
  TextSpec,
  Variable,
} from '../../model/manifest.js';
import type { Spelling } from '../../model/spellings.js';
import { sectionKey } from '../section-name.js';
import { setFlags } from './flags.js';
import { invalid } from './invalid.js';
import { readPlaceholders } from './placeholders.js';
import { readRequirements } from './requirements.js';
import { readReferences } from './texts.js';

interface ProjectDefaults extends Pick<AgentSpec, 'placeholders' | 'declaredPlaceholders' | 'setAt'> {
  readonly vars: ReadonlyMap<string, Variable>;
  readonly flags: ReadonlyMap<string, Flag>;
  readonly texts: readonly TextSpec[];
}

const PLACEMENTS = ['before', 'after', 'replace'] as const;

/** Where the top of the manifest, or an agent, names its flags and placeholders. */
export function placesOfInputs(owner: Field): Map<string, Span> {
  return new Map(
    [...owner.entriesOf('flags'), ...owner.entriesOf('placeholders')].map(({ key, keyAt }) => [key, keyAt]),
  );
}

export function readVariable(field: Field): Variable {
  return {
    value: normalizeLineEnds(field.text),
    at: field.at,
    field,
    items: field.node.kind === 'list' ? field.items : undefined,
  };
}

export function readRuleLevels(owner: Field): Map<string, RuleLevel> {
  return new Map(
    owner.entriesOf('rules').map(({ key, text, isNull }) => [key, isNull ? 'default' : (text as RuleLevel)]),
  );
}

export function plainEntry(path: Located<string>, isInherited: boolean): Entry {
  return {
    path,
    requirements: [],
    isOptional: false,
    isInherited,
    title: undefined,
    headingOffset: 0,
    isCacheBreak: false,
    placement: undefined,
  };
}

function readEntry(item: Field, agent: Field, report: Report): Entry {
  const isInherited = item.node.start < agent.node.start || item.node.end > agent.node.end;
  if (!item.isMap) return plainEntry(item.path, isInherited);
  const [placement, second] = PLACEMENTS.flatMap((kind) => {
    const anchor = item.get(kind)?.path;
    return anchor ? [{ kind, anchor }] : [];
  });
  if (placement && second) {
    const message = `an entry cannot have both \`${placement.kind}\` and \`${second.kind}\``;
    report(invalid(second.anchor.at, message, 'keep one of them'));
  }
  return {
    path: (item.get('path') ?? item).path,
    requirements: readRequirements(item),
    isOptional: item.get('optional')?.boolean ?? false,
    isInherited,
    title: item.get('title')?.located,
    headingOffset: item.get('headingOffset')?.number ?? 0,
    isCacheBreak: item.get('cacheBreak')?.boolean ?? false,
    placement,
  };
}

function readCase(field: Field): CaseSpec {
  return {
    name: field.key,
    at: field.keyAt,
    values: field.get('values'),
    flags: field.entriesOf('flags').filter(({ isNull }) => !isNull),
    template: field.get('template')?.located,
  };
}

function readSections(items: readonly Field[], report: Report): SectionRule[] {
  const rules = new Map<string, SectionRule>();
  for (const { text, at } of items) {
    const rule = { name: text.replace(/\?$/, ''), isOptional: text.endsWith('?'), at };
    const key = sectionKey(rule.name);
    const first = rules.get(key);
    if (!first) rules.set(key, rule);
    else {
      report({
        code: 'section-duplicate',
        at,
        message: `the section \`${rule.name}\` is listed twice`,
        related: [{ at: first.at, message: 'first listed here' }],
        help: 'remove one of them',
      });
    }
  }
  return [...rules.values()];
}

function readVars(settings: readonly Field[], defaults: ReadonlyMap<string, Variable>): ReadonlyMap<string, Variable> {
  if (!settings.length) return defaults;
  const vars = new Map(defaults);
  for (const setting of settings) {
    if (setting.isNull && setting.text !== '') vars.delete(setting.key);
    else vars.set(setting.key, readVariable(setting));
  }
  return vars;
}

function readSeparator(field: Field | undefined, report: Report): string {
  if (field?.text.includes('\\n') && !textOf(field.at).startsWith('"')) {
    const message = 'outside double quotes, YAML reads `\\n` as a backslash and an n';
    report(invalid(field.at, message, `write "${field.text}"`));
  }
  return normalizeLineEnds(field?.text ?? '\n\n');
}

function readSource(field: Field | undefined): AgentSource | undefined {
  return (
    field && { path: (field.get('path') ?? field).path, literal: field.itemsOf('literal').map(({ text }) => text) }
  );
}

export function readAgent(
  agent: Field,
  project: ProjectDefaults,
  report: Report,
  appended: readonly Field[] = [],
): AgentSpec {
  const present = (key: string): Field[] => agent.entriesOf(key).filter(({ isNull }) => !isNull);
  const budgetOf = (field: Field): [string, Located<number>] => [
    field.key,
    { value: field.number, at: { ...field.keyAt, end: Math.max(field.keyAt.end, field.at.end) } },
  ];
  const source = readSource(agent.get('source'));
  const own = agent.entriesOf('placeholders').filter(({ isNull, text }) => !isNull || !text);
  return {
    name: agent.key,
    written: agent,
    source,
    at: agent.keyAt,
    isAbstract: agent.get('abstract')?.boolean ?? false,
    description: agent.get('description')?.located,
    globs: agent.get('globs'),
    entries: [
      ...(source ? [plainEntry(source.path, false)] : []),
      ...[...agent.itemsOf('fragments'), ...appended].map((item) => readEntry(item, agent, report)),
    ],
    omit: agent.itemsOf('omit').map(({ path }) => path),
    vars: readVars(agent.entriesOf('vars'), project.vars),
    placeholders: own.length ? readPlaceholders(own, report, project.placeholders) : project.placeholders,
    declaredPlaceholders: own.length
      ? new Set([...project.declaredPlaceholders, ...own.map(({ key }) => key)])
      : project.declaredPlaceholders,
    setAt: new Map([...project.setAt, ...placesOfInputs(agent)]),
    flags: setFlags(project.flags, agent.entriesOf('flags'), report),
    references: readReferences(agent, project.texts, report),
    cases: agent
      .entriesOf('cases')
      .filter(({ isNull, text }) => !isNull || !text)
      .map(readCase),
    sections: readSections(agent.itemsOf('sections'), report),
    hasStrictSections: agent.get('strictSections')?.boolean ?? false,
    budgets: new Map(present('budget').map(budgetOf)),
    rules: { levels: readRuleLevels(agent), at: agent.at },
    separator: readSeparator(agent.get('separator'), report),
    isJinja: agent.get('syntax') !== undefined,
    trims: agent.get('trim')?.boolean ?? true,
    spelling: agent.get('spelling')?.text as Spelling | undefined,
    targets: present('targets').map((options) => ({ name: options.key, options })),
  };
}
