import { render, renderTemplate } from 'promptc/runtime';
import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

const FILES = {
  [MANIFEST]: `flags:
  admin: { runtime: true }
  model: { values: [claude, gpt-*], runtime: true }
placeholders:
  NOTES: { list: true, maxTokens: 8 }
  TICKET: {}
templates: { task: task.md }
agents:
  a:
    fragments: [{ path: where.md, cacheBreak: true }, a.md]
    templates: [task]
    targets: [module]
`,
  'sources/where.md': 'Work in {{CWD}}.\n',
  'sources/a.md': `{% if admin %}
You may delete files for {{TICKET}}.
{% elif model == "gpt-5" %}
Use Markdown.
{% else %}
Ask first.
{% endif %}
{% for note in NOTES %}
- {{note}}
{% endfor %}
`,
  'sources/task.md': 'Fix {{TICKET}}.\n',
};

const changedWords = ({ edits }) =>
  edits.map(({ file, line, words }) => [
    `${file}:${line}`,
    ...words.filter(({ kind }) => kind !== 'same').map(({ text }) => text),
  ]);

test('a report shows changed words in a branch that is off, a changed test and a changed template, each once', () => {
  const app = project(FILES).build().commit();
  app
    .edit('sources/a.md', 'delete', 'move')
    .edit('sources/a.md', 'first', 'twice')
    .edit('sources/task.md', 'Fix', 'Close');
  const expected = [
    ['sources/a.md:2', 'delete', 'move'],
    ['sources/a.md:6', 'first', 'twice'],
    ['sources/task.md:1', 'Fix', 'Close'],
  ];
  expect(changedWords(app.json('diff'))).toEqual(expected);
  expect(changedWords(app.json('diff', '--base', 'HEAD'))).toEqual(expected);

  app.build().edit('sources/a.md', '== "gpt-5"', '== "gpt-6"');
  expect(changedWords(app.json('diff'))).toContainEqual(['sources/a.md:3', '5', '6']);
  expect(app.json('build', '--frozen').codes).toEqual(['snapshot-drift']);
});

test('explain lists the branches, and takes flags', () => {
  const app = project(FILES);
  const states = (...flags) =>
    app.json('explain', 'a', ...flags).explanation.branches.map(({ line, isOn }) => [line, isOn]);
  expect(states()).toEqual([
    [1, false],
    [3, false],
    [5, true],
  ]);
  expect(states('--flag', 'model=gpt-5')[1]).toEqual([3, true]);
  expect(app.run('explain', 'a:3', '--flag', 'admin').stdout).toMatch(/You may delete[\s\S]*sources\/a.md:2:1/);
  expect(app.json('explain', 'a').explanation.cacheablePrefix.endsAt.placeholder).toBe('cacheBreak');
  expect(app.json('explain', 'a', '--flag', 'amdin')).toMatchObject({ status: 2, codes: ['usage-invalid'] });
  expect(app.run('explain', 'a', '--flag', 'amdin').stdout).toBe('');
});

test('render reads values from JSON, and asks only for those that the branch needs', () => {
  const app = project({ ...FILES, 'v.json': '\ufeff{"CWD": "/r", "NOTES": ["one", "two", "three", "four"]}' });
  const { stdout, stderr } = app.run('render', 'a', '--values', 'v.json');
  expect(stdout).toBe('Work in /r.\n\nAsk first.\n- one\n- two\n');
  expect(stderr).toContain('NOTES was cut to 2 items of 4');
  expect(app.run('render', 'a', '--values', '-', '--flag', 'model=gpt-5', { input: '{"CWD":"/s"}' }).stdout).toBe(
    'Work in /s.\n\nUse Markdown.\n',
  );
  expect(app.json('render', 'a', '--flag', 'admin').diagnostics).toMatchObject([
    { line: 2, message: '`TICKET` has no value' },
  ]);
  for (const [json, cause] of [
    ['{"NOTES": "x"}', 'must be a list'],
    ['[]', 'not a JSON object'],
    ['{,', 'not JSON'],
    ['{"NOTS": []}', 'no placeholder'],
  ])
    expect(app.write({ 'v.json': json }).json('render', 'a', '--values', 'v.json').diagnostics[0].message).toContain(
      cause,
    );
});

test("a module takes a model's name that only a glob allows, and has the templates and the cache break", () => {
  const agent = JSON.parse(project(FILES).build().read('dist/a/prompt.json'));
  const textFor = (model) => render(agent, { values: { CWD: '/r' }, flags: { model } }).text;
  expect([textFor('gpt-5'), textFor('gpt-7')]).toEqual([
    'Work in /r.\n\nUse Markdown.\n',
    'Work in /r.\n\nAsk first.\n',
  ]);
  expect(render(agent, { values: { CWD: '/r' } }).fixedPrefix).toBe('Work in /r.');
  expect(renderTemplate(agent, 'task', { values: { TICKET: 'T-1' } }).text).toBe('Fix T-1.');
});

test('a module has only the flags that it uses', () => {
  const manifest = `flags: { on: true, used: { runtime: true }, other: { runtime: true } }
agents:
  a: { fragments: [a.md, { path: b.md, when: used }], targets: [module] }
  b: { fragments: [a.md, { path: b.md, when: other }], targets: [module] }`;
  const app = project({
    [MANIFEST]: manifest,
    'sources/a.md': '{% if on and target == "module" %}\na\n{% else %}\nb\n{% endif %}\n',
    'sources/b.md': 'b',
  });
  const { flags, sections } = JSON.parse(app.build().read('dist/a/prompt.json'));
  expect([Object.keys(flags), sections[0].text]).toEqual([['used'], ['a']]);
});
