// Files that git ignores or does not hold, and the variables that it gives a hook.
import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLI, LOCK, MANIFEST, project } from '../support/project.js';
import { builtProject, TWO_AGENTS } from '../support/samples.js';

test('check says how many ignored files are stale, and still passes', () => {
  const app = builtProject({ '.gitignore': `dist\n${LOCK}\n` }).commit();
  expect(app.run('check').stdout).toBe('2 agents checked; all is up to date.\n');
  app.edit('sources/identity.md', 'careful', 'bold');
  expect(app.json('check', '--strict')).toMatchObject({ status: 0, staleIgnored: ['dist/a/system_prompt.md', LOCK] });
  expect(app.run('check').stdout).toContain('2 agents checked; 2 files that git ignores are out of date.');
  expect(app.run('check', '--format', 'markdown').stdout).toContain('2 files that git ignores are out of date.');
  expect(app.build().remove('dist/b').run('check').stdout).toContain('1 file that git ignores is out of date.');
});

describe('diff --base with a layer that is not in git', () => {
  const LAYER = 'node_modules/@acme/prompts';
  const FILES = {
    [MANIFEST]: `sources: [${LAYER}, sources]\nagents: { a: { fragments: "*.md" } }`,
    [`${LAYER}/tone.md`]: 'Be kind.\n',
    'sources/rules.md': 'Be short.\n',
    '.gitignore': 'node_modules\nlocal.md\n',
  };
  const UNCHANGED = { status: 0, codes: [], agents: [{ status: 'unchanged' }], edits: [] };
  const diff = (app) => app.json('diff', '--base', 'HEAD', '--exit-code');
  const words = ({ edits }) => edits.map((edit) => [edit.file, ...edit.words.map(({ text }) => text)].join('|'));

  test('shows nothing for an empty commit, and the words of an upgrade', () => {
    const app = project({ ...FILES, 'sources/local.md': 'Mine.\n' })
      .commit()
      .build()
      .commit();
    expect(diff(app)).toMatchObject(UNCHANGED);
    app.edit(`${LAYER}/tone.md`, 'kind', 'blunt').edit('sources/rules.md', 'short', 'brief');
    const upgrade = diff(app.write({ 'sources/new.md': 'New.\n' }));
    expect([upgrade.codes, words(upgrade)]).toEqual([
      [],
      [`${LAYER}/tone.md|Be |kind|blunt|.`, 'sources/new.md|New.', 'sources/rules.md|Be |short|brief|.'],
    ]);
  });

  test('takes an untracked layer as it is, though git does not ignore it', () => {
    const app = project(FILES).build().commit().write({ '.gitignore': '' });
    expect(diff(app)).toMatchObject(UNCHANGED);
  });

  test('warns if no lock tells what the layer held', () => {
    expect(diff(project(FILES).commit())).toMatchObject({ ...UNCHANGED, codes: ['base-incomplete'] });
  });

  test('follows a link from node_modules back into the repository', () => {
    const app = project({ ...FILES, 'packages/prompts/tone.md': 'Be kind.\n' }).remove(LAYER);
    symlinkSync('../../packages/prompts', app.path(LAYER));
    const result = diff(app.commit().edit('packages/prompts/tone.md', 'kind', 'blunt'));
    expect([result.codes, words(result)]).toEqual([[], [`${LAYER}/tone.md|Be |kind|blunt|.`]]);
  });
});

test('a hook in a linked work tree finds no drift in a subfolder', () => {
  const main = project().inside('main').write({ '.gitignore': '/app/dist\n' });
  main.inside('app').write(TWO_AGENTS).build();
  main.commit().git('worktree', 'add', '../linked');
  const promptc = `"${process.execPath}" "${CLI}"`;
  const hook = `#!/bin/sh\n${promptc} check --config app >&2 && ${promptc} assemble --diff --work-dir app >../seen\n`;
  chmodSync(main.write({ '.git/hooks/pre-commit': hook }).path('.git/hooks/pre-commit'), 0o755);
  const linked = main.inside('../linked').write({ '.gitignore': '/app/dist\n/other\n' });
  linked.git('--literal-pathspecs', 'commit', '--all', '--message=ignore');
  expect(main.read('../seen').match(/^diff --git.*/gm)).toEqual(['diff --git a/.gitignore b/.gitignore']);
});
