import { expect, test } from 'vitest';
import { CURSOR } from '../support/editor.js';
import { MANIFEST, project } from '../support/project.js';
import { editing, editorIn } from './helpers.js';

const [MAIN, PART, NOTE] = ['sources/main.j2', 'sources/part.j2', 'sources/note.md'];
const FILES = {
  [MANIFEST]: `filters: [untrusted]
agents:
  a:
    fragments: [main.j2, note.md]
    placeholders:
      user:
        type:
          name: string
          teams: [{ name: string, "lead?": string }]
    targets: [module]
  kimi:
    fragments: [kimi.md]
    targets: [kimi-cli]
`,
  [MAIN]: `{{ user.name | trim | untrusted }} {{ user.teams | map(attribute="name") | join }}
{% for team in user.teams %}{% include "part.j2" %}{{ team["name"] }}{% endfor %}
`,
  [PART]: '{{ team.name }}{{ team.lead }}\n',
  [NOTE]: 'For {{ user.name | upper }}.\n',
  'sources/kimi.md': 'Work.\n',
};

async function labelsAt(editor, file, marked) {
  editor.setText(file, marked.replace(CURSOR, ''));
  return (await editor.ask('completion', file, marked)).map(({ label }) => label);
}

test.each([MAIN, NOTE])('completion in %s knows fields, filters, methods and tests', async (file) => {
  const { editor } = await editing(FILES);
  for (const [marked, labels] of [
    ['{{ user.‸ }}', ['user.name', 'user.teams']],
    ['{{ user.teams[0].l‸', ['user.teams[0].lead']],
    ['{{ user.name.‸ }}', ['user.name.strip']],
    ['{% for t in user.teams | reverse %}{% if t.‸ %}', ['t.name', 't.lead']],
    ['{% for t in user.teams %}{{ loop.‸ }}', ['loop.index']],
    ['{% set t = user.teams | first %}{{ t.‸ }}', ['t.lead']],
    ['{{ user.name | ‸ }}', ['untrusted', 'trim', 'tojson']],
    ['{% if user is ‸ %}', ['none', 'mapping']],
  ])
    expect(await labelsAt(editor, file, marked), marked).toEqual(expect.arrayContaining(labels));
});

test('KIMI_ names are offered and suggested only where a Kimi target uses them', async () => {
  const { editor } = await editing(FILES);
  expect(await labelsAt(editor, 'sources/kimi.md', '{{‸')).toContain('KIMI_SKILLS');
  expect((await labelsAt(editor, NOTE, '{{‸')).filter((label) => label.startsWith('KIMI'))).toEqual([]);
  const said = async (file) => {
    await editor.setText(file, '{% if KIM_SKILLS %}x{% endif %}').settled();
    return editor.diagnostics.get(file)[0].message;
  };
  expect(await said('sources/kimi.md')).toContain('`KIMI_SKILLS`');
  expect(await said(NOTE)).not.toContain('`KIMI_SKILLS`');
});

test('hover and definition know fields and filters', async () => {
  const { editor } = await editing(FILES);
  const hover = async (file, marked) => (await editor.ask('hover', file, marked)).contents.value;
  const definition = async (file, marked) => editor.places(await editor.ask('definition', file, marked));
  expect(await hover(MAIN, 'user.te‸ams')).toContain('{ name: string, "lead?": string }');
  expect(await hover(MAIN, 'tr‸im')).toContain('without the white space at its ends');
  expect(await definition(NOTE, 'user.na‸me')).toEqual([`${MANIFEST}:8 name`]);
  expect(await definition(PART, 'team.na‸me')).toEqual([`${MANIFEST}:9 name`]);
  expect(await definition(MAIN, 'untr‸usted')).toEqual([`${MANIFEST}:1 untrusted`]);
  expect(await definition(MAIN, 'pa‸rt.j2')).toEqual([`${PART}:1`]);
});

test('a rename changes one field, and not another of its name', async () => {
  const { app, editor } = await editing(FILES);
  editor.apply(await editor.ask('rename', PART, 'team.na‸me', { newName: 'title' }));
  editor.apply(await editor.ask('rename', MAIN, 'untr‸usted', { newName: 'quoted' }));
  editor.saveAll();
  const renamed = (text) => text.replace(/(?<=team\.|\[\{ |")name/g, 'title').replace('untrusted', 'quoted');
  expect(app.contents()).toEqual(
    Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, renamed(text)])),
  );
});

test('an action declares an unknown name or filter, and one creates a missing fragment', async () => {
  const app = project(FILES);
  const editor = await editorIn(app.folder, { workspaceEdit: { resourceOperations: ['create'] } });
  const actionOf = async (marked, title) =>
    (await editor.ask('codeAction', MAIN, marked)).find((action) => action.title === title).edit;
  editor.type(MAIN, '{% for', '{{ task | quoted }}{% for');
  editor.apply(await actionOf('ta‸sk', 'Declare task as a placeholder'));
  editor.apply(await actionOf('quo‸ted', "Declare quoted as your application's own filter"));
  expect(await editor.problems()).toEqual([]);
  editor.type(MAIN, '{% for', '{% include "more/rules.j2" %}{% for');
  expect(await actionOf('ru‸les', 'Create sources/more/rules.j2')).toMatchObject({
    documentChanges: [{ kind: 'create', uri: editor.uri('sources/more/rules.j2') }],
  });
});
