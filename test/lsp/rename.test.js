import { readlinkSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { editing, editorIn, FILES } from './helpers.js';

const [IDENTITY, SKILLS, TONE] = ['sources/core/identity.md', 'sources/core/skills.md', 'sources/shared/tone.md'];

const mapTexts = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text)]));

test('a name changes in every source and in the manifest, and only where it is that name', async () => {
  const files = mapTexts(
    {
      ...FILES,
      [MANIFEST]: `${FILES[MANIFEST]}    description: "Reviews {{PRODUCT}}."
    fragments: [{ path: extra.md, title: 'For {{PRODUCT}}', unless: [&git "has_git", { has: SKILLS }] }]
    tools: { name: bash, when: *git }
`.replace('tools/bash.md', 'tools/bash_prompt.xml'),
      'sources/extra.md':
        '---\nunless: has_git\n---\n😀 {{ PRODUCT }} {% for s in SKILLS %}{file:item.md}{% endfor %}\n',
      'sources/item.md': '{{s.name}}\n',
      'sources/tools/bash_prompt.xml':
        '<tool_prompt><description>a &amp; &lt;&lt;PRODUCT&gt;&gt;</description></tool_prompt>\n',
    },
    (text) => text.replaceAll('\n', '\r\n'),
  );
  const kept = {
    'README.md': files['README.md'],
    'sources/literal.md': '---\nliteral: true\n---\n{{PRODUCT}} has_git\n',
  };
  const { app, editor } = await editing({ ...files, ...kept });
  const rename = async (name, marked, newName) => editor.apply(await editor.ask('rename', name, marked, { newName }));
  expect(await editor.ask('prepareRename', IDENTITY, 'PRO‸DUCT')).toMatchObject({ placeholder: 'PRODUCT' });
  await rename(IDENTITY, 'PRO‸DUCT', 'APP');
  await rename(MANIFEST, 'TIC‸KET', 'ISSUE');
  await rename(SKILLS, 'has‸_git', 'in_repo');
  await rename(SKILLS, 'skill.na‸me', 'label');
  await rename(SKILLS, 'SKI‸LLS', 'TALENTS');
  editor.saveAll();
  const names = { PRODUCT: 'APP', TICKET: 'ISSUE', has_git: 'in_repo', SKILLS: 'TALENTS', name: 'label' };
  const renamed = mapTexts(files, (text) =>
    text.replace(/PRODUCT|TICKET|has_git|SKILLS|(?<=[.[])name/g, (old) => names[old]),
  );
  expect(app.contents()).toEqual({ ...renamed, ...kept });
  app.build();
});

test('a rename that would break or change a prompt is refused, with the reason', async () => {
  const { editor } = await editing({ ...FILES, [TONE]: 'In {{CWD}}, write `{{app}}`.\n' });
  const refusals = [
    [IDENTITY, 'PRO‸DUCT', 'two words', 'not a valid name'],
    [IDENTITY, 'PRO‸DUCT', 'TICKET', 'is taken'],
    [IDENTITY, 'PRO‸DUCT', 'DATE', 'is taken'],
    [IDENTITY, 'PRO‸DUCT', 'app', 'the prompt of coder, reviewer would change'],
    [SKILLS, 'has‸_git', 'target', 'would break something'],
    [TONE, 'CW‸D', 'HERE', 'built in'],
    [IDENTITY, 'to‸ne.md', 'git.md', 'already exists'],
    [IDENTITY, 'to‸ne.md', '../../../out.md', 'outside the project'],
  ];
  for (const [name, marked, newName, reason] of refusals)
    await expect(editor.ask('rename', name, marked, { newName }), newName).rejects.toThrow(reason);
  expect(await editor.ask('prepareRename', IDENTITY, 'Yo‸u')).toBeNull();
  editor.type(MANIFEST, 'vars:\n', 'vars: [\n');
  await expect(editor.ask('rename', IDENTITY, 'PRO‸DUCT', { newName: 'APP' })).rejects.toThrow("manifest's errors");
});

test('a file or folder that moves keeps every path, include and section right', async () => {
  const { app, editor } = await editing();
  const prompt = app.build().prompt('coder');
  const move = async (from, to) => {
    const files = [{ oldUri: editor.uri(from), newUri: editor.uri(to) }];
    const edit = await editor.request('workspace/willRenameFiles', { files });
    editor.apply(edit ?? {}).move(from, to);
    return edit;
  };
  editor.apply(await editor.ask('rename', IDENTITY, 'to‸ne.md', { newName: 'voice.md' }));
  expect([app.read(IDENTITY), app.has('sources/core/voice.md')]).toEqual([
    expect.stringContaining('{file:voice.md}'),
    true,
  ]);

  await move(IDENTITY, 'sources/core/who/me, myself.md');
  expect(app.read(MANIFEST)).toContain('- "core/who/me, myself.md"');
  expect(app.read(MANIFEST)).toContain('sections: ["me, myself", git?, skills]');
  expect(app.read('sources/core/who/me, myself.md')).toContain('{file:../voice.md}');
  await move('sources/core/git.md', 'sources/core/vcs.md');
  expect(app.read(MANIFEST)).toContain('vcs?, skills]');
  await move('sources/tools', 'sources/commands');
  expect(app.read(MANIFEST)).toContain('bash: commands/bash.md');
  expect(await move('README.md', 'ABOUT.md')).toBeNull();
  expect([app.build().prompt('coder'), editor.messages]).toEqual([prompt, []]);
});

test('a move out of a glob is told, since no edit can mend it', async () => {
  const { editor } = await editing({
    [MANIFEST]: 'agents: { a: { fragments: ["*.md"] } }',
    'sources/a.md': 'A',
    'sources/b.md': 'B',
  });
  const files = [{ oldUri: editor.uri('sources/b.md'), newUri: editor.uri('sources/old/b.md') }];
  expect(await editor.request('workspace/willRenameFiles', { files })).toBeNull();
  expect(editor.messages).toEqual(['promptc: after this move, the prompt of a would change.']);
});

test("a rename reaches a tool's schema, and stops at an installed package", async () => {
  const { editor } = await editing({
    [MANIFEST]: `sources: ["npm:shared", sources]
vars: { TEAM: Core, SHELL: zsh }
tools: { run: { description: run.md, schema: run.json } }
agents: { a: { fragments: [team.md], tools: [run] } }
`,
    'node_modules/shared/package.json': '{ "name": "shared", "version": "1.0.0" }',
    'node_modules/shared/team.md': 'You work for {{TEAM}}.\n',
    'sources/run.md': 'Runs a command.\n',
    'sources/run.json': '{ "type": "object", "properties": {}, "description": "\\"Input\\" for {{SHELL}}." }',
  });
  editor.apply(await editor.ask('rename', MANIFEST, 'SH‸ELL', { newName: 'TERMINAL' }));
  expect(editor.text('sources/run.json')).toContain('for {{TERMINAL}}.');
  await expect(editor.ask('rename', MANIFEST, 'TE‸AM', { newName: 'GROUP' })).rejects.toThrow('installed package');
});

test.each([
  ['a run-time branch', '{ default: false, runtime: true }', 'a.md'],
  ['a branch that the build drops', 'false', 'a.md'],
  ['a fragment that no agent uses', 'false', 'unused.md'],
])('a rename that would fill plain text in %s is refused', async (_name, flag, file) => {
  const { editor } = await editing({
    [MANIFEST]: `vars: { PROD: Acme }\nflags: { adm: ${flag} }\nagents: { a: { fragments: [a.md, b.md], targets: [module] } }`,
    'sources/a.md': 'Hi.\n',
    'sources/b.md': '{{PROD}}\n',
    [`sources/${file}`]: 'Hi.\n\n{% if adm %}\n```\n{{ZED}}\n```\n{% endif %}\n',
  });
  await expect(editor.ask('rename', MANIFEST, 'PR‸OD', { newName: 'ZED' })).rejects.toThrow('Nothing was renamed');
  expect(await editor.ask('rename', MANIFEST, 'PR‸OD', { newName: 'APP' })).toHaveProperty('changes');
});

test('renaming the path of a link moves the link, and not the file that it leads to', async () => {
  const app = project({ [MANIFEST]: 'agents: { a: { fragments: [a.md] } }', 'real.md': 'Hi.\n' });
  symlinkSync('../real.md', app.inside('sources').path('a.md'));
  const editor = await editorIn(app.folder);
  await expect(editor.ask('rename', MANIFEST, 'a.m‸d', { newName: 'x/z.md' })).rejects.toThrow('symbolic link');
  editor.apply(await editor.ask('rename', MANIFEST, 'a.m‸d', { newName: 'z.md' })).saveAll();
  expect([readlinkSync(app.path('sources/z.md')), app.build().prompt('a')]).toEqual(['../real.md', 'Hi.\n']);
});

test('an editor that cannot move files is not asked to', async () => {
  const editor = await editorIn(project(FILES).folder, { workspaceEdit: {} });
  await expect(editor.ask('rename', IDENTITY, 'to‸ne.md', { newName: 'voice.md' })).rejects.toThrow('move files');
  expect(await editor.ask('rename', IDENTITY, 'PRO‸DUCT', { newName: 'APP' })).toHaveProperty('changes');
});
