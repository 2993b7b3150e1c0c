import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { findingsIn, placesIn, rule, sentences, skill, usedWith } from './support.js';

const SKILL_FOLDERS = {
  'claude-code': '.claude/skills',
  codex: '.agents/skills',
  'gemini-cli': '.gemini/skills',
  cursor: '.cursor/skills',
  copilot: '.github/skills',
  opencode: '.opencode/skills',
  'kimi-cli': '.kimi/skills',
  'kimi-code': '.kimi-code/skills',
};

describe.each(Object.entries(SKILL_FOLDERS))('a skill for %s', (name, folder) => {
  const path = `${folder}/ship/SKILL.md`;
  const refusedBy = (...names) =>
    names.includes(name) ? [expect.stringMatching(/ship\/SKILL.md:\d file-unloaded/)] : [];

  it('is reported if it is misnamed, misplaced or a dead link', async () => {
    const files = { [path]: skill('ship'), [`${folder}/a/skill.md`]: skill('a'), [`${folder}/b.md`]: skill('b') };
    expect(await placesIn(usedWith(name, files).link({ [`${folder}/c`]: '../../gone' }))).toEqual([
      `${folder}/a/skill.md:1 file-unloaded`,
      ...(name === 'kimi-code' ? [] : [`${folder}/b.md:1 file-unloaded`]),
      `${folder}/c:1 file-unloaded`,
    ]);
  });

  it.each([
    ['a byte order mark', `\ufeff${skill('ship')}`, ['codex']],
    ['a colon in its description', skill('ship').replace('Does', 'Steps: do'), ['copilot', 'kimi-code']],
    ['a list for a hint', skill('ship', 'argument-hint: [words]\n'), ['copilot']],
  ])('with %s is reported only if that runtime drops it', async (_what, text, names) => {
    expect(await placesIn(usedWith(name, { [path]: text }))).toEqual(refusedBy(...names));
  });

  it('that is a link, or too deep, is reported only if that runtime drops it', async () => {
    const linked = usedWith(name, { 'ship.md': skill('ship') }).link({ [path]: '../../../ship.md' });
    expect(await placesIn(linked)).toEqual(refusedBy('codex'));
    const deep = usedWith(name, { [`${folder}/group/ship/SKILL.md`]: skill('ship') });
    expect(await placesIn(deep)).toEqual(refusedBy('claude-code', 'gemini-cli', 'kimi-cli'));
  });

  it('has its side files checked, and must have those that it tells the model to see', async () => {
    const files = {
      [path]: skill('ship', '', 'See `assets/x.yml`, and write `assets/new.yml`.\n'),
      [`${folder}/ship/references/map.md`]: 'Not {{#if a}} a prompt. See [more](lost.md).\n',
    };
    expect(await placesIn(usedWith(name, files))).toEqual([
      `${path}:5 link-broken`,
      `${folder}/ship/references/map.md:1 link-broken`,
    ]);
  });
});

describe.each(['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'])('%s', (path) => {
  const up = path.includes('/') ? '../' : '';
  it.each([
    ['in another case', () => project({ [path.replace(/\.md$/, '.MD')]: 'Text.\n' }), 'on Linux they miss it'],
    ['as a dead link', () => project().link({ [path]: 'gone.md' }), 'leads nowhere'],
    ['as a link in a circle', () => project().link({ [path]: `${up}b.md`, 'b.md': path }), 'leads in a circle'],
    ['as the text of a link', () => project({ [path]: `${up}b.md`, 'b.md': 'Text.\n' }), 'holds only the path'],
  ])('is reported %s', async (_how, make, words) => {
    expect(await findingsIn(make())).toEqual([expect.stringMatching(new RegExp(`file-unloaded: .*${words}`))]);
  });
});

it.each([
  ['.claude/rules/a.mdc', rule('paths: src/**')],
  ['.cursor/rules/a.md', rule('alwaysApply: true')],
  ['.cursor/rules/a.mdc', 'No frontmatter.\n'],
  ['.github/instructions/a.md', rule('applyTo: "**"')],
  ['.claude/agents/a.md', 'No frontmatter.\n'],
  ['.github/agents/a.agent.md', 'No frontmatter.\n'],
  ['.kimi-code/agents/a.md', 'No frontmatter.\n'],
  ['.gemini/agents/a.md', 'No frontmatter.\n'],
])('reports %s, which does not load as it is', async (path, text) => {
  const places = await placesIn(project({ [path]: text, 'AGENTS.md': 'Run the tests.\n' }));
  expect(places).toEqual([expect.stringMatching(`${path}:1 (?:file-unloaded|target-invalid|prompt-empty)`)]);
});

it('a remote agent of Gemini CLI needs no description', async () => {
  const text = '---\nkind: remote\nname: a\nagent_card_url: https://example.com/card\n---\n';
  expect(await placesIn(project({ '.gemini/agents/a.md': text }))).toEqual([]);
});

it('reports an empty override, which hides AGENTS.md from Codex', async () => {
  expect(await findingsIn(project({ 'AGENTS.override.md': '', 'AGENTS.md': 'Run the tests.\n' }))).toContain(
    'AGENTS.override.md:1 file-unloaded: this file is empty, and Codex reads it in place of AGENTS.md',
  );
});

it('reports a misspelt folder, and passes over pages that only share a name', async () => {
  const files = {
    '.claude/skill/a/SKILL.md': skill('a'),
    'docs/agents.md': 'A page.\n',
    'docs/claude.md': 'A page.\n',
  };
  expect(await placesIn(project(files))).toEqual(['.claude/skill:1 file-unloaded']);
});

it('reports an AGENTS.md that is meant for Claude Code and hidden from it', async () => {
  const files = { 'AGENTS.md': 'Run the tests.\n', 'web/AGENTS.md': 'Use the design system.\n' };
  expect(await placesIn(project({ ...files, 'CLAUDE.md': '@AGENTS.md\n' }))).toEqual(['web/AGENTS.md:1 file-unloaded']);
  expect(await placesIn(project({ ...files, 'CLAUDE.md': 'Read AGENTS.md.\n' }))).toEqual([
    'CLAUDE.md:1 file-unloaded',
  ]);
  expect(await placesIn(project({ ...files, 'CLAUDE.md': 'Its own text.\n' }))).toEqual([]);
});

describe.each([
  ['claude-code', 'CLAUDE.md', 4],
  ['gemini-cli', 'GEMINI.md', 5],
  ['copilot', '.github/copilot-instructions.md', 8],
])('the imports of %s', (name, path, depth) => {
  const first = { [path]: `@${path.includes('/') ? '../' : ''}d/p1.md\n` };

  it('are checked as the importer is', async () => {
    const files = { ...first, 'd/p1.md': '@d/p2.md\n\nSee [more](lost.md).\n', 'd/p2.md': 'Text.\n' };
    expect(await placesIn(usedWith(name, files))).toEqual(['d/p1.md:1 link-broken', 'd/p1.md:3 link-broken']);
  });

  it('are reported where they go too deep, or in a circle', async () => {
    const chain = Array.from({ length: 12 }, (_, index) => [`d/p${index}.md`, `@p${index + 1}.md\n`]);
    expect(await placesIn(usedWith(name, { ...first, ...Object.fromEntries(chain) }))).toEqual([
      `d/p${depth}.md:1 file-unloaded`,
    ]);
    expect(await findingsIn(usedWith(name, { ...first, 'd/p1.md': '@p2.md\n', 'd/p2.md': '@p1.md\n' }))).toEqual([
      'd/p2.md:1 file-unloaded: these imports form a cycle, which ends here: d/p1.md → d/p2.md → d/p1.md',
    ]);
  });
});

it.each([
  ['.claude/agents/a.md', skill('a', 'allowed-tools: Read\n'), 4],
  ['.github/agents/a.agent.md', skill('a', 'allowedTools: [read]\n'), 4],
  ['.opencode/agents/a.md', rule('description: Does it\nallowed-tools: read'), 3],
  ['.kimi-code/agents/a.md', skill('a', 'allowed-tools: Read\n'), 4],
  ['.claude/rules/a.md', rule('globs: "*.ts"'), 2],
  ['.claude/rules/a.md', rule('paths:\n  - **/*.ts'), 3],
  ['.cursor/rules/a.mdc', rule('applyTo: "*.ts"'), 2],
  ['.cursor/rules/a.mdc', rule('globs: src/**\nalwaysApply: true'), 2],
  ['.github/instructions/a.instructions.md', rule('globs: "*.ts"'), 2],
])('reports a limit or a scope that is ignored in %s', async (path, text, line) => {
  expect(await placesIn(project({ [path]: text }))).toEqual([`${path}:${line} setting-ignored`]);
});

it.each([
  ['.claude/rules/a.md', 'paths', 'path'],
  ['.cursor/rules/a.mdc', 'globs', 'glob'],
  ['.github/instructions/a.instructions.md', 'applyTo', 'applyto'],
])('reports globs in %s that miss their files, and a slip in their key', async (path, key, slip) => {
  const folder = project({ [path]: rule(`${key}: "src/*.ts"`) }).commit();
  expect(await placesIn(folder)).toEqual([]);
  expect(await placesIn(folder.write({ 'web/src/a.ts': '' }))).toEqual([`${path}:2 glob-unmatched`]);
  folder.write({ [path]: rule(`${key}: "**/*.py"`), 'a.py': '' }).commit();
  expect(await placesIn(folder.remove('a.py').commit())).toEqual([`${path}:2 glob-unmatched`]);
  expect(await placesIn(project({ [path]: rule(`${slip}: "*.ts"`) }))).toEqual([`${path}:2 setting-misspelt`]);
});

describe('limits', () => {
  const files = { 'AGENTS.md': sentences('team', 450), 'web/AGENTS.md': sentences('web', 450) };

  it.each([
    ['codex', ['web/AGENTS.md']],
    ['kimi-cli', ['AGENTS.md']],
    ['kimi-code', []],
  ])('of %s hold for a whole chain', async (name, cut) => {
    expect(await placesIn(usedWith(name, files))).toEqual(
      cut.map((path) => expect.stringMatching(`^${path}:\\d+ context-cut`)),
    );
  });

  it("follow Codex's settings", async () => {
    const large = { 'AGENTS.md': sentences('team', 900) };
    expect(await placesIn(project(large))).toEqual(['AGENTS.md:748 context-cut']);
    expect(await placesIn(project({ ...large, '.codex/config.toml': 'project_doc_max_bytes = 65536\n' }))).toEqual([]);
  });

  it.each(Object.keys(SKILL_FOLDERS))('include a budget for %s at start in any folder', async (name) => {
    const file = name === 'gemini-cli' ? 'GEMINI.md' : 'AGENTS.md';
    const folder = project({
      [file]: sentences('team', 5),
      [`a/${file}`]: sentences('web', 5),
      [`a/b/${file}`]: 'More.\n',
    });
    const withBudget = (tokens) =>
      folder.write({ 'prompts.config.yaml': `runtimes: ${name}\ncontext: { budget: ${tokens} }\n` });
    expect(withBudget(80).json('lint')).toMatchObject({
      status: 1,
      diagnostics: [
        {
          code: 'context-over-budget',
          file: `a/${file}`,
          message: expect.stringContaining('110 tokens when it starts in a,'),
        },
      ],
    });
    expect(await placesIn(withBudget(120))).toEqual([]);
  });
});

describe('copies', () => {
  const text = sentences('team', 8);

  it.each([
    ['claude-code', 'CLAUDE.md', '.claude/rules/a.md'],
    ['codex', 'AGENTS.md', 'web/AGENTS.md'],
    ['gemini-cli', 'GEMINI.md', 'web/GEMINI.md'],
    ['cursor', 'AGENTS.md', 'CLAUDE.md'],
    ['copilot', '.github/instructions/a.instructions.md', '.claude/rules/a.md'],
    ['opencode', 'AGENTS.md', 'web/AGENTS.md'],
    ['kimi-cli', '.kimi/AGENTS.md', 'AGENTS.md'],
    ['kimi-code', '.kimi-code/AGENTS.md', 'AGENTS.md'],
  ])('that %s loads together are reported', async (name, first, second) => {
    const folder = usedWith(name, { [first]: text, [second]: `${text}And one more line of its own.\n` });
    expect(await placesIn(folder)).toEqual([`${second}:1 text-loaded-twice`]);
  });

  it('that a named block makes are not', async () => {
    const block = `<!-- promptc:start team -->\n${text}<!-- promptc:end team -->\n`;
    expect(await placesIn(project({ 'AGENTS.md': block, 'api/AGENTS.md': `The API.\n\n${block}` }))).toEqual([]);
  });

  it('that never load together are not', async () => {
    const scoped = (glob) => rule(`paths: "${glob}"`, text);
    const rules = {
      '.claude/rules/a.md': scoped('*.ts'),
      '.claude/rules/b.md': scoped('*.py'),
      'a.ts': '',
      'a.py': '',
    };
    expect(await placesIn(project({ 'api/AGENTS.md': text, 'web/AGENTS.md': text }))).toEqual([]);
    expect(await placesIn(project(rules))).toEqual([]);
    expect(await placesIn(project({ 'AGENTS.md': text, 'CLAUDE.md': text }))).toEqual([]);
  });

  it.each([
    ['CLAUDE.md', 'AGENTS.md', (body) => body],
    ['.claude/skills/a/SKILL.md', '.agents/skills/a/SKILL.md', (body) => skill('a', '', body)],
    ['.claude/rules/a.md', '.cursor/rules/a.mdc', (body) => rule('description: Rules', body)],
    ['.claude/agents/a.md', '.opencode/agents/a.md', (body) => skill('a', '', body)],
  ])('such as %s and %s are reported once they say different things', async (first, second, wrap) => {
    const folder = project({
      [first]: wrap(`* Claude must obey these.\n${text}`),
      [second]: wrap(`- Codex must obey these.\n${text}`),
    });
    expect(await placesIn(folder)).toEqual([]);
    expect(await placesIn(folder.edit(second, 'number 3 at all times', 'number 3 on Mondays'))).toEqual([
      expect.stringMatching(`^${second}:\\d+ copy-drifted`),
    ]);
  });
});
