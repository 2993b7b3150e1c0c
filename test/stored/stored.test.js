// Each folder here is a project as the release of that commit left it. Its files must open in every later release.
import { cpSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { render, renderTemplate } from 'promptc/runtime';
import { describe, expect, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';

/** `.promptc` is kept under another name, since it ignores itself in git. */
function stored(release) {
  const copy = project();
  cpSync(new URL(release, import.meta.url), copy.folder, { recursive: true });
  renameSync(copy.path('local-state'), copy.path('.promptc'));
  return copy.write({ '.promptc/.gitignore': '*\n' });
}

const RULES = 'shared/core/2-rules.md';

/** What the errors ask of each project's author. */
const UPGRADES = {
  '3154fef': (app) =>
    app
      .edit(RULES, '{% if user %}{{user.name}}{% endif %} or {{#if x}}', '\\{% if user %} \\{{user.name}} \\{% endif %} or \\{{#if x}}')
      .edit(MANIFEST, "'rm *': deny, '*': allow", "'*': allow, 'rm *': deny")
      .edit(MANIFEST, 'model: haiku,', 'model: haiku, disallowedTools: [],')
      .edit(MANIFEST, 'outDir: null\n', ''),
  '9fc5ce5': (app) => app,
};

describe.each(Object.keys(UPGRADES))('a project of %s', (release) => {
  const upgraded = () => UPGRADES[release](stored(release));

  test('builds over its old outputs, and keeps its backups and the text around its block', () => {
    const app = upgraded();
    const backups = app.inside('.promptc/backups').contents();
    expect(readdirSync(app.path('.promptc/backups'))).toHaveLength(1);
    expect(app.json('build')).toMatchObject({ status: 0, backups: [], removed: [] });
    expect(app.inside('.promptc/backups').contents()).toEqual(backups);
    expect(app.read('AGENTS.md')).toContain('The team wrote this line');
    expect(app.json('check').status).toBe(0);
  });

  test("has a write record that alone shows the outputs to be promptc's", () => {
    expect(upgraded().remove(LOCK).json('build')).toMatchObject({ status: 0, backups: [] });
  });

  test('still has its hand edits protected', () => {
    const app = upgraded();
    app.write({ '.claude/agents/repo.md': `${app.read('.claude/agents/repo.md')}A hand edit.\n` });
    expect(app.json('build').codes).toContain('output-modified');
    expect(app.read('.claude/agents/repo.md')).toContain('A hand edit.');
  });
});

test("where a project of the first release now stops, each error says what to do, and its text is kept", () => {
  const errors = stored('3154fef').json('check').diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ code, help }) => [code, help])).toEqual([
    ['permission-shadowed', expect.stringContaining('put the wider rule first')],
    ['flag-unknown', expect.stringContaining('write `\\{%`')],
    ['template-foreign', expect.stringContaining('put a backslash before it')],
  ]);
  const app = UPGRADES['3154fef'](stored('3154fef')).build();
  expect(app.read('AGENTS.md')).toContain('Templates look like {% if user %} {{user.name}} {% endif %} or {{#if x}}.');
});

test("the first release's lock alone shows the outputs to be promptc's, and the next build completes it", () => {
  const app = UPGRADES['3154fef'](stored('3154fef')).remove('.promptc');
  expect(app.read(LOCK)).not.toContain('role is admin');
  expect(app.json('build')).toMatchObject({ status: 0, backups: [] });
  expect(app.read(LOCK)).toContain('role is admin');
});

test('a prompt.json of format 1 renders', () => {
  const agent = JSON.parse(stored('3154fef').read('dist/app/prompt.json'));
  const { text, tools } = render(agent, { values: { FOLDER: '/work' }, flags: { role: 'guest' } });
  expect(agent.version).toBe(1);
  expect(text).toMatch(/^You are Acme 1\.10\..*Work on none in \/work\..*Never guess\.\n$/s);
  expect(tools).toMatchObject([{ name: 'grep', description: 'Searches the files of Acme.' }]);
  expect(render(agent, { values: { CWD: '/' } }).text).toContain('You may delete things.');
});

test('a prompt.json of format 2 renders', () => {
  const agent = JSON.parse(stored('9fc5ce5').read('dist/app/prompt.json'));
  const values = { OS: 'Windows', NOTES: ['urgent'], SKILLS: [{ name: 'a', path: 'p' }, { name: 'b' }] };
  const rules = '# Rules\n\nYou work on Acme.\n\nRead the code.';
  expect(agent.version).toBe(2);
  expect(render(agent, { values })).toMatchObject({
    text: `${rules}\n\nCommit each step of none.\nUse PowerShell.\n- a in p;\n- b\nHurry.\n`,
    fixedPrefix: rules,
    reminders: [{ name: 'stall', text: 'Try another way.', trigger: { failedToolCalls: 3 } }],
  });
  expect(render(agent, { flags: { has_git: false } }).text).toBe(`${rules}\n\nUse bash.\n`);
  expect(renderTemplate(agent, 'task', { values: { CWD: '/', TICKET: 'T-1' } }).text).toBe('Fix T-1 in /.');
});

test.each([1, 2])('`version: %i` changes nothing', (version) => {
  const files = { [MANIFEST]: 'flags: { admin: false }\nagents: { a: { fragments: [a.md] } }\n', 'sources/a.md': 'Hi.{% if admin %} Delete.{% endif %}\n' };
  const app = project({ ...files, [MANIFEST]: `version: ${version}\n${files[MANIFEST]}` }).build('--strict');
  expect(app.prompt('a')).toBe('Hi.\n');
});

test("the README's manifest branches as it is", () => {
  const readme = readFileSync(new URL('../../README.md', import.meta.url), 'utf8');
  const app = project({
    [MANIFEST]: /```yaml.*?\n(.*?)```/s.exec(readme)[1],
    'sources/roles/coder.md': 'Be careful.{% if admin %} You may delete files.{% endif %}\n',
  });
  expect(app.build('--strict').prompt('coder')).toBe('Be careful.\n');
});
