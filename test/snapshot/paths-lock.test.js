import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';

const RULES = 'Be {{TONE}}.\n\nRead before you write.\n\nKeep changes small.\n\nRun the tests.\n';
const FILES = {
  [MANIFEST]: `lock: paths
outDir: null
vars:
  TONE: brief
agents:
  coder:
    description: Writes code
    fragments: [coder.md, rules.md]
    targets: [claude-code]
  repo:
    fragments: [rules.md]
    targets: [agents-md]
`,
  'sources/coder.md': 'You write code.\n',
  'sources/rules.md': RULES,
};
const CODER = '.claude/agents/coder.md';

const committed = (files = {}) =>
  project({ ...FILES, ...files })
    .build()
    .commit();

function clone(origin, ...flags) {
  const copy = project();
  copy.git('clone', ...flags, `file://${origin.folder}`, '.');
  return copy;
}

const wordsIn = ({ edits }) =>
  edits.flatMap(({ file, words }) =>
    words.filter(({ kind }) => kind !== 'same').map(({ kind, text }) => `${file} ${kind} ${text}`),
  );

/** The report that a full lock gives with system_prompt.md files, which every other kind of baseline must equal. */
function reportAfterEdit(app) {
  const { agents, edits, codes } = app.edit('sources/rules.md', 'small', 'small and easy to review').json('diff');
  return { codes, edits, agents: agents.map(({ outputs, ...rest }) => rest) };
}

describe('the lock', () => {
  test('lists only paths, and changes only when an output is added or removed', () => {
    const app = committed();
    const lock = app.read(LOCK);
    expect(JSON.parse(lock)).toEqual({
      version: 2,
      agents: { coder: { [CODER]: true, '': null }, repo: { 'AGENTS.md': true, '': null }, '': null },
    });
    expect(app.has('dist')).toBe(false);
    app.edit('sources/rules.md', 'small', 'tiny').edit(MANIFEST, '  repo:', '  renamed:');
    expect(app.json('build').written).toEqual([CODER, 'AGENTS.md']);
    expect(app.read(LOCK)).toBe(lock);
    expect(app.edit(MANIFEST, '[claude-code]', '[opencode]').json('build')).toMatchObject({
      written: ['.opencode/agents/coder.md', LOCK],
      removed: [CODER],
    });
  });

  test('switches to full and back, also in a fresh clone whose sources changed', () => {
    const origin = committed();
    for (const [from, to, version] of [
      ['paths', 'full', 1],
      ['full', 'paths', 2],
    ]) {
      const app = clone(origin).edit(MANIFEST, `lock: ${from}`, `lock: ${to}`);
      expect(app.json('check').diagnostics).toMatchObject([{ code: 'snapshot-drift', file: LOCK }]);
      // One agent's build cannot give the other's entry in the new format.
      expect(app.json('build', 'coder').written).toEqual([]);
      const result = app.edit('sources/coder.md', 'code', `code ${to}`).json('build');
      expect(result).toMatchObject({ codes: [], backups: [], written: [CODER, LOCK] });
      expect(result.agents.map(({ status }) => status)).toEqual(['changed', 'unchanged']);
      expect(JSON.parse(app.read(LOCK)).version).toBe(version);
      expect(app.json('check').codes).toEqual([]);
      origin.write(app.contents()).commit();
    }
  });

  test('a conflicted lock is resolved by a build, which still removes the left-overs of both sides', () => {
    const app = committed();
    const lock = app.read(LOCK);
    const line = `      "${CODER}": true,\n`;
    app.write({ [LOCK]: lock.replace(line, `<<<<<<< ours\n=======\n${line}>>>>>>> theirs\n`) });
    expect(app.json('check').diagnostics[0].message).toContain('conflict markers');
    app.remove('.promptc').edit(MANIFEST, '[claude-code]', '[opencode]');
    expect(app.json('build')).toMatchObject({ codes: [], removed: [CODER] });
  });

  test('warns of outputs that git ignores, as soon as it does', () => {
    const app = project(FILES);
    app.git('init');
    expect(app.json('build').codes).toEqual([]);
    app.write({ '.claude/.gitignore': 'agents\n' });
    for (const command of ['check', 'build', 'check'])
      expect(app.json(command).diagnostics).toMatchObject([{ code: 'output-ignored', severity: 'warning' }]);
    expect(app.remove('.claude/.gitignore').json('check').codes).toEqual([]);
  });
});

describe('reports', () => {
  test('are those of a full lock, from the record, from git and from the outputs alone', () => {
    const manifest = (...lines) => ({
      [MANIFEST]: FILES[MANIFEST].replace('lock: paths\noutDir: null', lines.join('\n')),
    });
    const expected = reportAfterEdit(committed(manifest()));
    expect(wordsIn(expected)).toEqual(['sources/rules.md added  and easy to review']);
    expect(expected.agents[0].unchangedTokens).toBeGreaterThan(10);
    for (const lines of [['outDir: null'], ['lock: paths'], ['lock: paths', 'outDir: null']]) {
      const app = committed(manifest(...lines));
      expect(reportAfterEdit(clone(app))).toEqual(expected);
      expect(reportAfterEdit(project(app.contents()))).toEqual(expected);
      expect(reportAfterEdit(app)).toEqual(expected);
    }
  });

  test('start from the outputs that git checked out, not from the last local build', () => {
    const app = committed();
    app.edit('sources/coder.md', 'code', 'Go').build().commit().git('checkout', 'HEAD~');
    expect(app.json('check')).toMatchObject({ codes: [], edits: [] });
    expect(wordsIn(app.edit('sources/coder.md', 'code', 'Rust').json('build'))).toEqual([
      'sources/coder.md removed code',
      'sources/coder.md added Rust',
    ]);
  });

  test('name added and removed agents in a fresh clone', () => {
    const app = clone(committed()).edit(MANIFEST, '  coder:', '  writer:');
    const { agents, removed } = app.json('build');
    expect(agents.map(({ name, status }) => `${name} ${status}`)).toEqual([
      'repo unchanged',
      'writer added',
      'coder removed',
    ]);
    expect(agents[2].previousTokens).toBe(agents[1].tokens);
    expect(removed).toEqual([CODER]);
  });

  test('check and --frozen fail on a changed prompt, and --frozen restores a deleted output', () => {
    const app = clone(committed()).remove(CODER);
    expect(app.json('build', '--frozen')).toMatchObject({ codes: [], written: [CODER] });
    app.edit('sources/coder.md', 'code', 'Go');
    const drift = [{ code: 'snapshot-drift', message: `${CODER} is out of date` }];
    expect(app.json('check').diagnostics).toMatchObject(drift);
    expect(app.json('build', '--frozen')).toMatchObject({ status: 1, diagnostics: drift, written: [] });
    expect(app.remove(CODER).json('build', '--frozen')).toMatchObject({ codes: ['snapshot-drift'], written: [] });
  });
});

describe('in a fresh clone', () => {
  test.each([CODER, 'AGENTS.md'])('a committed hand edit to %s is refused', (file) => {
    const origin = committed().edit(file, 'Run the tests.\n', '').commit().commit();
    const app = clone(origin);
    expect(app.json('build')).toMatchObject({
      diagnostics: [{ code: 'output-modified', file, message: expect.stringContaining('was edited') }],
      written: [],
    });
    expect(app.json('build', '--force').backups).toMatchObject([{ path: file }]);
  });

  test('a side file with CRLF follows its source', () => {
    const manifest = FILES[MANIFEST].replace('[claude-code]', '{ skill: { files: run.bat } }');
    const app = clone(committed({ [MANIFEST]: manifest, 'sources/run.bat': 'echo one\r\n' }));
    expect(app.edit('sources/run.bat', 'one', 'two').json('build')).toMatchObject({
      codes: [],
      written: ['.agents/skills/coder/run.bat'],
    });
  });

  test('an edited left-over is kept', () => {
    const app = clone(committed().edit(CODER, 'small', 'tiny').commit()).edit(MANIFEST, '[claude-code]', '[opencode]');
    expect(app.json('build')).toMatchObject({ codes: ['output-kept'], removed: [] });
  });

  test('outputs that are commits behind their sources are rebuilt, but a shallow clone says that it cannot tell', () => {
    const origin = committed().edit('sources/coder.md', 'code', 'Go').build().commit();
    origin.edit('sources/rules.md', 'small', 'tiny').commit().commit();
    expect(clone(origin).json('build')).toMatchObject({ codes: [], backups: [], written: [CODER, 'AGENTS.md'] });
    const { diagnostics, written } = clone(origin, '--depth=1').json('build');
    expect(written).toEqual([]);
    expect(diagnostics[0]).toMatchObject({ code: 'output-modified', help: expect.stringContaining('--unshallow') });
  });

  test('a shallow clone that was up to date takes edits, with CRLF too', () => {
    const app = clone(committed().commit(), '--depth=1', '--config=core.autocrlf=true');
    expect(app.edit('sources/rules.md', 'small', 'tiny').json('build')).toMatchObject({ codes: [], backups: [] });
  });

  test('a clean merge that the merged sources do not give is no build, before its commit and after', () => {
    const app = committed();
    app.git('checkout', '-b', 'other');
    app.edit(MANIFEST, 'brief', 'kind').build().commit().git('checkout', 'main');
    app.edit('sources/rules.md', 'the tests.', 'the tests. Stay {{TONE}}.').build().commit();
    app.git('merge', '--no-commit', 'other');
    expect(app.json('build')).toMatchObject({ codes: ['output-modified', 'output-modified'], written: [] });
    const copy = clone(app.commit());
    expect(copy.json('build').written).toEqual([]);
    expect(copy.build('--force').read('AGENTS.md')).toContain('Stay kind.');
  });

  test('the output of a squashed branch that missed a change to its sources has no base', () => {
    const app = committed();
    app.git('checkout', '-b', 'other');
    app.edit(MANIFEST, '[claude-code]', '[claude-code, opencode]').build().commit().git('checkout', 'main');
    app.edit('sources/rules.md', 'small', 'tiny').build().commit().git('merge', '--squash', 'other');
    expect(clone(app.commit()).json('build').diagnostics).toMatchObject([
      { file: '.opencode/agents/coder.md', message: expect.stringContaining('no commit holds it as it was built') },
    ]);
  });

  test('history is not read while the sources or the record explain the outputs', () => {
    const app = clone(committed());
    const spy = project({ git: '#!/bin/sh\necho "$@" >> "$0.log"\nexit 1\n' });
    chmodSync(spy.path('git'), 0o755);
    const run = (command) => app.spawn(command, { env: { PATH: spy.folder } }).status;
    expect([run('check'), run('build')]).toEqual([0, 0]);
    app.edit('sources/rules.md', 'small', 'tiny');
    expect([run('build'), spy.read('git.log').replaceAll('ls-files -z --unmerged\n', '')]).toEqual([0, '']);
  });
});

test('a file that a commit took out of the lock stays, though the local record lists it', () => {
  const app = committed();
  const other = clone(app).edit(MANIFEST, '[claude-code]', '[opencode]').build();
  app.write(other.contents()).commit();
  expect(app.json('build')).toMatchObject({ codes: [], removed: [] });
  expect(app.has(CODER)).toBe(true);
});

test('with no git, the record protects edits, and without it a changed output is never guessed at', () => {
  const app = project(FILES).build();
  const copy = project(app.contents()).edit('sources/coder.md', 'code', 'Go');
  expect(copy.json('build').diagnostics).toMatchObject([
    { code: 'output-modified', message: expect.stringContaining('no earlier build or commit') },
  ]);
  expect(app.edit('sources/coder.md', 'code', 'Go').json('build').codes).toEqual([]);
  expect(app.edit(CODER, 'Go', 'C').json('build').codes).toEqual(['output-modified']);
});

test('with `outDir: null`, reports and render use the text of the first target', () => {
  const app = project({ ...FILES, 'sources/extra.md': 'Never commit a secret.\n' }).build();
  app.edit(MANIFEST, 'vars:', 'append: [{ path: extra.md, when: { target: agents-md } }]\nvars:');
  const grown = app.json('build').agents.filter(({ tokens, previousTokens }) => tokens > previousTokens);
  expect(grown.map(({ name }) => name)).toEqual(['repo']);
  expect(app.run('render', 'repo').stdout).toBe(app.read('AGENTS.md'));
});

test('with `outDir: null`, a module stays in dist', () => {
  const app = project(FILES).edit(MANIFEST, '[claude-code]', '[module]').build();
  expect(Object.keys(app.contents()).filter((path) => path.startsWith('dist/'))).toEqual(
    ['prompt.d.ts', 'prompt.js', 'prompt.json'].map((name) => `dist/coder/${name}`),
  );
});

test.each([
  ['an empty folder', {}, 2, 'dist'],
  ['a project that ignores dist', { '.gitignore': 'dist\n' }, 1, 'dist'],
  [
    'a Vite project',
    { '.gitignore': 'dist\n', 'package.json': '{"devDependencies":{"vite":"7"}}' },
    2,
    'generated/prompts',
  ],
])('init chooses the lock and outDir for %s', (_name, files, version, outDir) => {
  const app = project(files);
  app.git('init');
  app.run('init');
  expect(app.json('build', '--strict').codes).toEqual([]);
  expect(app.read(MANIFEST)).not.toContain('version');
  expect(JSON.parse(app.read(LOCK)).version).toBe(version);
  expect(app.has(`${outDir}/coder/system_prompt.md`)).toBe(true);
});
