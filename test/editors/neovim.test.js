import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, ENV, MANIFEST, project, REPOSITORY } from '../support/project.js';

const [, DOCUMENTED_SETUP] = /```lua\n(.*?)```/s.exec(readFileSync(join(REPOSITORY, 'docs/editor.md'), 'utf8'));

/** Runs a script in Neovim with the documented set-up, and gives what the script printed. */
function seenIn(app, name) {
  mkdirSync(app.path('node_modules/.bin'), { recursive: true });
  symlinkSync(CLI, app.path('node_modules/.bin/promptc'));
  const home = project({ 'init.lua': DOCUMENTED_SETUP });
  const folders = ['CONFIG', 'DATA', 'STATE', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, home.folder]);

  const script = join(REPOSITORY, 'test/editors', name);
  const session = `lua local ok, cause = pcall(dofile, ${JSON.stringify(script)}); if not ok then print(cause) end; vim.cmd(ok and 'qall' or 'cquit')`;
  const { error, status, stdout, stderr } = spawnSync(
    'nvim',
    ['--headless', '-n', '-u', home.path('init.lua'), '-c', session],
    {
      cwd: app.folder,
      env: { ...ENV, ...Object.fromEntries(folders) },
      encoding: 'utf8',
      timeout: 120_000,
    },
  );
  expect([error, status], stderr).toEqual([undefined, 0]);
  return JSON.parse(stdout);
}

test('Neovim, set up as the docs say, sees a typo, fixes it, completes, jumps and renames', () => {
  const app = project({
    [MANIFEST]: `vars:
  PRODUCT: Forge
placeholders:
  TICKET: { maxTokens: 20 }
flags:
  has_git: true
agents:
  coder:
    fragments:
      - identity.md
      - task.j2
      - { path: git.md, when: has_git }
`,
    'sources/task.j2': 'Go.\n',
    'package.json': '{}',
    'sources/identity.md': 'You are {{PRODUCT}}.\r\n',
    'sources/git.md': 'Work{% if has_git %} and commit{% endif %}.\n',
  });
  expect(seenIn(app, 'neovim.lua')).toEqual({
    typo: { code: 'placeholder-unknown', text: '{{PRODCT}}', isUnsaved: true },
    fixed: 'You are {{PRODUCT}}. 😀 Ask {{PRODUCT}}.',
    completed: 'Work on {{TICKET}}.',
    template: expect.stringContaining('did you mean `trim`?'),
    definition: { line: 4, word: 'TICKET' },
  });
  expect(app.read('sources/git.md')).toBe('Work{% if in_repo %} and commit{% endif %}.\n');
  expect(app.has('dist')).toBe(false);
  // Nothing has been built yet, so `check` can only ask for a build.
  expect(new Set(app.json('check').codes)).toEqual(new Set(['snapshot-drift']));
  expect(app.build().json('check', '--strict')).toMatchObject({ status: 0, codes: [] });
});

test('it starts for a Cursor rule in a repository that has no manifest', () => {
  const rule = '---\nalwaysApply: true\n---\nSee [it](mdc:src/new.ts), and `src/old.ts`.\n';
  const app = project({ 'package.json': '{}', '.cursor/rules/web.mdc': rule, 'src/old.ts': 'export {};\n' }).commit();
  app.git('mv', 'src/old.ts', 'src/new.ts');
  expect(seenIn(app.commit(), 'plain-repository.lua')).toEqual({ code: 'path-stale', opened: 'src/new.ts' });
});
