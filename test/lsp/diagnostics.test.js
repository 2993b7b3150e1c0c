import { readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { editing, editorIn, FILES } from './helpers.js';

const IDENTITY = 'sources/core/identity.md';
const SOON = { timeout: 20_000, interval: 20 };

test('unsaved text gets what check says once it is saved, and nothing is written', async () => {
  const { app, editor } = await editing();
  const listing = () => readdirSync(app.folder, { recursive: true }).sort();
  const before = listing();
  expect(await editor.open('README.md').problems()).toEqual([]);

  editor.type(IDENTITY, 'You are {{PRODUCT}}', '😀 é\r\nYou 😀 are {{PRODCT}}');
  editor.type('sources/core/skills.md', 'has_git', 'has_gti').type(MANIFEST, '[bash]', '[bsah]');
  expect(await editor.problems()).toEqual([
    'prompts.config.yaml:19 manifest-invalid bsah',
    'sources/core/identity.md:2 placeholder-unknown {{PRODCT}}',
    'sources/core/skills.md:1 flag-unknown has_gti',
  ]);
  expect([listing(), app.contents()]).toEqual([before, FILES]);

  const shown = [...editor.diagnostics].flatMap(([file, all]) =>
    all.map(({ code, message, range }) => [file, code, message, range.start.line + 1, range.start.character + 1]),
  );
  editor.saveAll();
  const checked = app
    .json('check')
    .diagnostics.map((d) => [d.file, d.code, `${d.message}\n${d.help}`, d.line, d.column]);
  expect(shown.sort()).toEqual(checked.sort());
});

test('it goes on through a broken manifest, a file that is not saved yet, and edits that are dropped', async () => {
  const { editor } = await editing();
  editor.type(MANIFEST, 'vars:\n', 'vars: [\n');
  expect(new Set((await editor.problems()).map((line) => line.split(' ')[1]))).toEqual(new Set(['manifest-invalid']));
  expect(await editor.close(MANIFEST).problems()).toEqual([]);

  editor.type(IDENTITY, 'tone.md', 'new.md');
  expect(await editor.problems()).toContain(`${IDENTITY}:3 fragment-missing {file:../shared/new.md}`);
  editor.open('sources/shared/new.md', '{file:tone.md} {{TICKT}}\n');
  expect(await editor.problems()).toEqual(['sources/shared/new.md:1 placeholder-unknown {{TICKT}}']);

  const textDocument = { uri: 'untitled:Untitled-1', languageId: 'markdown', version: 1, text: '{{' };
  await editor.notify('textDocument/didOpen', { textDocument });
  const position = { line: 9, character: 9 };
  expect(await editor.request('textDocument/completion', { textDocument, position })).toBeNull();
});

test('fixes and allowances are code actions, and each removes its diagnostic', async () => {
  const { editor } = await editing();
  const apply = async (marked, title) => {
    const actions = await editor.ask('codeAction', IDENTITY, marked);
    editor.apply(actions.find((action) => action.title === title).edit);
    expect(await editor.problems()).toEqual([]);
    return actions.map((action) => action.title);
  };
  editor.type(IDENTITY, 'are {{PRODUCT}}', 'are 😀 {{PRODCT}}');
  expect(await apply('PRO‸DCT', 'Change to PRODUCT')).toEqual([
    'Change to PRODUCT',
    'Declare PRODCT as a placeholder',
    'Declare PRODCT as a var',
  ]);

  editor.type(IDENTITY, '\n\n', '\n\nGreet {{visitor}}.\n\n');
  await apply('vis‸itor', 'Allow placeholder-undeclared here');
  expect(editor.text(IDENTITY)).toContain('.\n\n<!-- promptc: allow placeholder-undeclared -->\nGreet');
  editor.type(IDENTITY, 'You', '{{guest}} You');
  await apply('gu‸est', 'Allow placeholder-undeclared in this file');
  expect(await editor.ask('codeAction', IDENTITY, 'Gre‸et')).toEqual([]);
});

test('changes made outside the editor are seen, but an open text wins', async () => {
  const { app, editor } = await editing();
  await editor.open(IDENTITY).settled();
  app.edit(IDENTITY, 'PRODUCT', 'PRODCT').edit('sources/shared/tone.md', 'PRODUCT', 'PRODCT');
  await expect.poll(() => editor.problems(), SOON).toEqual(['sources/shared/tone.md:1 placeholder-unknown {{PRODCT}}']);
  app.remove('sources/shared');
  await expect.poll(() => editor.diagnostics.get(IDENTITY)?.[0]?.code, SOON).toBe('fragment-missing');
  app.write({ 'sources/shared/tone.md': 'Be kind.\n' });
  await expect.poll(() => editor.problems(), SOON).toEqual([]);

  app.remove(MANIFEST);
  await expect.poll(() => editor.request('promptc/projects', {}), SOON).toEqual([]);
  app.write({ [MANIFEST]: FILES[MANIFEST].replace('[bash]', '[bsah]') });
  await expect.poll(() => editor.problems(), SOON).toEqual(['prompts.config.yaml:19 manifest-invalid bsah']);
});

test('each manifest of a workspace is served, under the names that the editor uses', async () => {
  const manifest = (name) => `sources: ../shared\nvars: { ${name}: x }\nagents: { a: { fragments: [a.md] } }\n`;
  const app = project({
    'real/.git/HEAD': '',
    [`real/one/${MANIFEST}`]: manifest('NAME'),
    'real/two/bots.yaml': manifest('NAME'),
    'real/two/bots.lock.json': '{}',
    'real/three/named.yaml': manifest('NAME'),
    [`real/node_modules/x/${MANIFEST}`]: 'broken',
    'real/shared/a.md': 'I am {{NAME}}.\n',
  });
  symlinkSync(app.path('real'), app.path('my link'));
  const editor = await editorIn(app.path('my link'), { args: ['--stdio', '--config', 'three/named.yaml'] });
  expect(await editor.problems()).toEqual([]);
  editor.type('shared/a.md', '.', ' {{NAEM}}.');
  expect(await editor.problems()).toEqual(['shared/a.md:1 placeholder-unknown {{NAEM}}']);

  editor.apply(await editor.ask('rename', `one/${MANIFEST}`, 'NA‸ME', { newName: 'WHO' }));
  for (const name of [`one/${MANIFEST}`, 'two/bots.yaml', 'three/named.yaml'])
    expect(editor.text(name)).toBe(manifest('WHO'));
  expect(editor.text('shared/a.md')).toBe('I am {{WHO}} {{NAEM}}.\n');
});

test('a wrong command line is refused before serving', () => {
  const app = project();
  expect(app.json('lsp', '--config', 'nowhere.yaml').codes).toEqual(['manifest-missing']);
  expect(app.json('lsp', 'x.yaml').codes).toEqual(['usage-invalid']);
});

test("an agent file that no manifest builds gets lint's diagnostics, until it is adopted", async () => {
  const agent = '.claude/agents/helper.md';
  const { app, editor } = await editing({
    [agent]: '---\nname: helper\ndescription: Helps.\n---\nRead [the guide](guide.md).\n',
    'guide.md': 'See [nothing](nowhere.md).\n',
  });
  expect(await editor.open(agent).open('guide.md').problems()).toEqual([]);
  editor.type(agent, 'guide.md', 'Guide.md');
  expect(await editor.problems()).toEqual([expect.stringContaining(`${agent}:5 link-broken`)]);
  const actions = await editor.ask('codeAction', agent, 'Gui‸de.md');
  expect(actions.map(({ title }) => title)).toEqual(['Change to guide.md', 'Allow link-broken here']);
  editor.saveAll();
  expect(app.json('lint').codes).toEqual(['link-broken']);

  expect(app.run('adopt', '.').status).toBe(0);
  const source = 'prompt-sources/claude-code/helper.md';
  await expect
    .poll(() => editor.open(agent).problems(), SOON)
    .toEqual([`${agent}:1 generated ---`, expect.stringContaining(`${source}:5 link-broken`)]);
  editor.type(source, '\n---', '\nmo\n---');
  const labels = (await editor.ask('completion', source, 'mo‸\n')).map(({ label }) => label);
  expect(['model', 'path', 'section'].filter((key) => labels.includes(key))).toEqual(['model']);
  expect(editor.places(await editor.ask('definition', MANIFEST, 'hel‸per.md'))).toEqual([`${source}:1`]);
});

test('an open output says that it is generated, and where its source is', async () => {
  const block = (name) => `  ${name}: { fragments: ${name}.md, targets: { agents-md: { managed: ${name} } } }\n`;
  const skill = 'skills/pdf/SKILL.md';
  const app = project({
    [MANIFEST]: `mirrors: { from: .claude/skills/*/SKILL.md, targets: skill }\nagents:\n${block('a')}${block('b')}`,
    'sources/a.md': 'A.\n',
    'sources/b.md': 'B.\n',
    'AGENTS.md': '# Ours\n',
    [`.claude/${skill}`]: '---\nname: pdf\ndescription: D\n---\nFill {{CWD}}.\n',
  }).build();
  const editor = await editorIn(app.folder);
  expect(await editor.open('AGENTS.md').open(`.agents/${skill}`).open(`.claude/${skill}`).problems()).toEqual([
    `.agents/${skill}:1 generated ---`,
    'AGENTS.md:3 generated <!-- promptc:start a -->',
    'AGENTS.md:7 generated <!-- promptc:start b -->',
  ]);
  const [notice] = editor.diagnostics.get(`.agents/${skill}`);
  expect(notice).toMatchObject({ severity: 3, message: expect.stringContaining(`generated from .claude/${skill}`) });
  expect(editor.places(notice.relatedInformation.map(({ location }) => location))).toEqual([`.claude/${skill}:1`]);
  expect(editor.places(await editor.ask('definition', 'AGENTS.md', '‸B.'))).toEqual(['sources/b.md:1 B']);
});
