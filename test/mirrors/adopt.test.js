import { chmodSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { CLEAN, cursorRule, skill } from './support.js';

const skills = (folders, names) =>
  Object.fromEntries(
    folders.flatMap((folder) => names.map((name) => [`${folder}/skills/${name}/SKILL.md`, skill(name)])),
  );

/** Adopts, and holds the run to its promise: a build then changes no file of the repository's. */
function adopted(files, ...flags) {
  const made = files.folder ? files : project(files);
  const result = made.commit().json('adopt', ...flags);
  expect(result).toMatchObject({ ...CLEAN, written: [MANIFEST] });
  expect(made.build().json('check')).toMatchObject(CLEAN);
  expect(made.git('status', '--porcelain')).toBe(`?? ${MANIFEST}\n?? ${LOCK}\n`);
  expect(parse(made.read(MANIFEST)).mirrors).toEqual(result.mirrors);
  return { made, ...result };
}

it('writes one line for a folder of copies, whose other files need nothing', () => {
  const { made } = adopted({ ...skills(['.claude', '.agents'], ['a', 'b']), ...skills(['.agents'], ['own']) });
  expect(made.read(MANIFEST)).toMatch(
    /\nmirrors:\n {2}- \{ from: \.claude\/skills\/\*\/SKILL\.md, targets: \[skill\] \}\n$/,
  );
  made
    .commit()
    .remove('.agents/skills/own')
    .write({ ...skills(['.agents'], ['new']), 'AGENTS.md': 'New.\n' });
  expect(made.json('check')).toMatchObject(CLEAN);
  expect(made.run('adopt').stdout).toContain('Nothing to share');
});

it('lists the sources if most files beside them have no copy', () => {
  const files = { ...skills(['.claude'], ['a', 'b', 'c']), ...skills(['.cursor'], ['a', 'd', 'e', 'f']) };
  expect(adopted(files).mirrors).toEqual([
    { from: '.claude/skills/a/SKILL.md', targets: { skill: { path: '.cursor/skills/*/SKILL.md' } } },
  ]);
});

it('leaves out and lists the copies that have drifted, and those that are excluded', () => {
  const made = project({
    ...skills(['.claude', '.agents'], [...'abcdefgh', 'text', 'settings', 'side', 'mode', 'excluded']),
    '.agents/skills/text/SKILL.md': skill('text', 'Do it.\nAnd more.\n'),
    '.agents/skills/settings/SKILL.md': skill('settings').replace('Does', 'Did'),
    '.claude/skills/side/notes.md': 'Notes.\n',
    '.claude/skills/mode/run.sh': '',
    '.agents/skills/mode/run.sh': '',
  });
  chmodSync(made.path('.claude/skills/mode/run.sh'), 0o755);
  const { mirrors, drifted } = adopted(made, '--exclude', 'excluded');
  const left = ['excluded', 'mode', 'settings', 'side', 'text'].map((name) => `!.claude/skills/${name}/SKILL.md`);
  expect(mirrors).toEqual([{ from: ['.claude/skills/*/SKILL.md', ...left], targets: ['skill'] }]);
  expect(drifted.map(({ reason }) => reason)).toEqual([
    'they differ in run.sh',
    'their settings differ',
    'only one has notes.md',
    'they differ in 1 line',
  ]);
});

it('mirrors rules and agents that say the same in the words of two runtimes', () => {
  const { mirrors, drifted } = adopted({
    '.cursor/rules/a.mdc': cursorRule('src/**, *.ts'),
    '.claude/rules/a.md': "---\npaths: ['src/**', '*.ts']\n---\nUse types.\n",
    '.cursor/rules/b.mdc': cursorRule(''),
    '.claude/rules/b.md': 'Use types.\n',
    '.claude/agents/c.md': '---\nname: c\ndescription: D\ntools: Read\n---\nLook.\n',
    '.codex/agents/c.toml':
      'name = "c"\ndescription = "D"\nsandbox_mode = "read-only"\ndeveloper_instructions = "Look."\n',
  });
  expect(mirrors).toEqual([
    { from: '.cursor/rules/a.mdc', targets: ['claude-rule'] },
    { from: '.claude/agents/*.md', targets: ['codex-agent'] },
  ]);
  expect(drifted).toMatchObject([{ paths: ['.claude/rules/b.md', '.cursor/rules/b.mdc'] }]);
});

it('mirrors AGENTS.md in each folder that has a copy of it', () => {
  const files = ['', 'api/'].flatMap((folder) =>
    ['AGENTS.md', 'CLAUDE.md'].map((name) => [folder + name, `Work in ./${folder}.\n`]),
  );
  expect(
    adopted({ ...Object.fromEntries(files), 'web/AGENTS.md': 'Web.\n', 'web/CLAUDE.md': '@AGENTS.md\n' }),
  ).toMatchObject({
    mirrors: [{ from: ['**/AGENTS.md', '!web/AGENTS.md'], targets: { 'agents-md': { path: '**/CLAUDE.md' } } }],
    drifted: [],
  });
});

it('with nothing to share, lists the paragraphs that recur and writes nothing', () => {
  const paragraph = 'Run the tests before you commit, and say which you ran. '.repeat(3).trim();
  const made = project({ 'AGENTS.md': `One.\n\n${paragraph}\n`, 'api/AGENTS.md': `${paragraph}\n\nTwo.\n` });
  symlinkSync('AGENTS.md', made.path('CLAUDE.md'));
  expect(made.commit().json('adopt').recurring).toEqual([{ text: paragraph, paths: ['AGENTS.md', 'api/AGENTS.md'] }]);
  expect(made.run('adopt')).toMatchObject({ status: 0, stdout: expect.stringContaining('Nothing to share') });
  expect(made.git('status', '--porcelain', '--ignored')).toBe('');
});

it.each([
  ['no mirrors', 'agents: { a: { fragments: a.md } }'],
  ['a list', 'mirrors: # Ours\n- { from: sources/a.md, targets: claude-rule }\nlock: paths\n'],
  ['a list in brackets', 'mirrors: [{ from: sources/a.md, targets: claude-rule }]\n'],
  ['JSON', '{ "agents": { "a": { "fragments": "a.md" } } }'],
])('adds to a manifest with %s', (_form, manifest) => {
  const made = project({ [MANIFEST]: manifest, 'sources/a.md': 'A.\n', ...skills(['.claude', '.agents'], ['b']) });
  const { mirrors } = made.json('adopt');
  const before = parse(manifest);
  expect(parse(made.read(MANIFEST))).toEqual({ ...before, mirrors: [...mirrors, ...(before.mirrors ?? [])] });
  expect(made.build().json('check').agents).toHaveLength(2);
});

it('a project that took its files over moves to mirrors through `eject`', () => {
  const made = project(skills(['.claude', '.agents'], ['a', 'b'])).commit();
  made.run('adopt', '.');
  expect(made.build().commit().run('eject').status).toBe(0);
  expect(adopted(made).mirrored).toHaveLength(2);
  expect(made.has('prompt-sources')).toBe(false);
});

it('with a path, sorts its entries, so that two branches merge', () => {
  const made = project({ '.claude/rules/m.md': 'M.\n', '.claude/rules/n.md': 'N.\n' }).commit();
  const take = () => made.run('adopt', '.') && made.build().commit();
  take();
  for (const name of ['a', 'z']) {
    made.git('switch', '--create', name, 'main');
    made.write({ [`.claude/rules/${name}.md`]: `${name}.\n` });
    take();
  }
  made.git('merge', '--no-edit', 'a');
  expect(Object.keys(parse(made.read(MANIFEST)).agents)).toEqual([...'amnz']);
  expect(made.json('check')).toMatchObject(CLEAN);
});
