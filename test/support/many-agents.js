import { MANIFEST } from './project.js';

const YAML = `lock: full
vars: { TEAM: core }
flags: { fast: { runtime: true }, beta: false }
placeholders: { TICKET: { maxTokens: 20 } }
tools: { run: run.md }
agents:
  base:
    abstract: true
    fragments: [{ path: tone.md, when: { target: agents-md } }]
  app:
    fragments: [app.md, rules/*.md]
    tools: [run]
    targets: [module]
    cases: { one: { values: one.json } }
  repo:
    extends: base
    fragments: [repo.md]
    targets: { agents-md: { path: AGENTS.md } }
  lead:
    extends: base
    description: Leads
    fragments: [lead.md]
    targets: { claude-code: { skills: [pdf] } }
  pdf:
    source: pdf/SKILL.md
    targets: { skill: { path: .claude/skills/pdf/SKILL.md, files: [pdf/*.txt] } }
  plain:
    fragments: [plain.md]
    budget: 500
`;

/** Agents that share some of their files and settings, with a warning, a glob, links, a case and a side file among them. */
export const MANY_AGENTS = {
  [MANIFEST]: YAML,
  'docs/guide.md': 'A guide.\n',
  'sources/app.md': 'Work on {{TICKET}}.{% if fast %} Hurry.{% endif %}\n',
  'sources/one.json': '{ "TICKET": "T-1" }',
  'sources/run.md': 'Runs it.\n',
  'sources/rules/1.md': 'Rule one.{% if beta %} {file:../part.md}{% endif %}\n',
  'sources/tone.md': 'Be kind.\n',
  'sources/part.md': 'A part for {{TEAM}}.\n',
  'sources/repo.md': 'See [the guide](docs/guide.md) and [this](gone.md). {file:part.md}\n',
  'sources/lead.md': 'Lead.\n',
  'sources/plain.md': 'Plain.\n',
  'sources/pdf/SKILL.md': '---\nname: pdf\ndescription: Reads PDF files\n---\nRead them.\n',
  'sources/pdf/notes.txt': 'Notes.\n',
};

/** Each pair turns a manifest into another, and back again. */
export const MANIFEST_CHANGES = [
  ['lock: full', 'lock: paths'],
  ['lock:', '# A comment\nlock:'],
  ['TEAM: core', 'TEAM: docs'],
  ['beta: false', 'beta: true'],
  ['target: agents-md }', 'target: claude-code }'],
  ['[app.md, rules/*.md]', '[rules/*.md, app.md]'],
  ['tools: [run]', 'tools: []'],
  ['[repo.md]', '[repo.md, plain.md]'],
  ['[lead.md]', '[laed.md]'],
  ['description: Leads', 'description: Leads {{TEAM}}\n    rules: { text-unreachable: off }'],
  ['skills: [pdf]', 'skills: [pfd]'],
  ['path: AGENTS.md', 'path: docs/AGENTS.md'],
  ['path: AGENTS.md }', 'path: AGENTS.md, managed: true }'],
  ['budget: 500', 'budget: { rules: 500 }'],
  ['budget: 500', 'budget: 500\n    vars: { OWN: x }'],
  [
    '  pdf:',
    `  one: { fragments: [plain.md], targets: { agents-md: { path: "docs/**/*.md", managed: one } } }
  two: { fragments: [lead.md], targets: { agents-md: { path: docs/guide.md, managed: two } } }
  pdf:`,
  ],
  ['  plain:', '  simple:'],
  ['agents:', 'mirrors: [{ from: docs/*.md, targets: { claude-rule: { path: mirrored/*.md } } }]\nagents:'],
];

export function toggled(yaml, [from, to]) {
  return yaml.includes(to) ? yaml.replace(to, from) : yaml.replace(from, to);
}
