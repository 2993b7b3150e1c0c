import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { readEnvironment } from '../../lib/esm/environment.js';
import { render } from '../../lib/esm/runtime.js';
import { MANIFEST, project, REPOSITORY } from '../support/project.js';

const environmentOf = (folder) => readEnvironment({ workDir: folder.path() });

function setVariable(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

it('describes a plain folder', async () => {
  setVariable('SHELL', '/bin/fish');
  const folder = project({ '10.txt': '', '2.txt': '', 'src/a.js': '' });
  expect(await environmentOf(folder)).toEqual({
    values: {
      CWD: folder.path(),
      OS: { linux: 'Linux', darwin: 'macOS', win32: 'Windows' }[process.platform],
      DATE: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
      GIT_STATUS: '',
      USER_INSTRUCTIONS: '',
      KIMI_SHELL: '/bin/fish',
      KIMI_WORK_DIR_LS: '2.txt\n10.txt\nsrc/',
    },
    flags: { has_git: false, has_agent_md: false, has_hooks: false },
  });
});

it('gives the status of a repository whatever its config', async () => {
  const folder = project({ 'a.txt': 'a' }).commit().write({ 'a.txt': 'b', 'é.txt': '' });
  folder.git('config', 'color.ui', 'always');
  folder.git('config', 'status.showUntrackedFiles', 'no');
  const { values, flags } = await environmentOf(folder);
  expect([values.GIT_STATUS, flags.has_git]).toEqual(['## main\n M a.txt\n?? é.txt', true]);
});

it('does without git, and without the folder', async () => {
  const folder = project({ 'AGENTS.md': 'Rules.' }).commit();
  setVariable('PATH', folder.path());
  expect((await environmentOf(folder)).flags).toMatchObject({ has_git: false, has_agent_md: true });
  const { values } = await readEnvironment({ workDir: folder.path('absent') });
  expect(values).toMatchObject({ CWD: folder.path('absent'), GIT_STATUS: '', USER_INSTRUCTIONS: '' });
});

it("joins one file of instructions from each folder up to the repository's root, nearest first", async () => {
  const outer = project({
    'AGENTS.md': 'Outside.',
    'repo/CLAUDE.md': 'Root.\n',
    'repo/a/AGENTS.md': '\n',
    'repo/a/AGENT.md': 'Middle\r\nlines.\r\n',
    'repo/a/b/AGENTS.md': '\ufeffNear.',
    'repo/a/b/CLAUDE.md': 'Passed over.',
  });
  outer.inside('repo').commit();
  expect((await environmentOf(outer.inside('repo/a/b'))).values.USER_INSTRUCTIONS).toBe(
    'Near.\n\nMiddle\nlines.\n\nRoot.',
  );
  expect((await environmentOf(outer.inside('no-repo'))).values.USER_INSTRUCTIONS).toBe('');
});

it('passes over a link out of the project, a folder and a binary file', async () => {
  const outer = project({ 'private.txt': 'Private.', 'app/CLAUDE.md': Buffer.from([0, 1, 255]) });
  symlinkSync('../private.txt', outer.path('app/AGENTS.md'));
  mkdirSync(outer.path('app/AGENT.md'));
  expect((await environmentOf(outer.inside('app'))).values.USER_INSTRUCTIONS).toBe('');
});

it.each([
  ['.claude/settings.json', '{"hooks":{"PreToolUse":[{"matcher":"Bash"}]}}', true],
  ['.cursor/hooks.json', '{"version":1,"hooks":{"stop":[{"command":"x"}]}}', true],
  ['.claude/settings.json', '{"hooks":{"PreToolUse":[]}}', false],
  ['.claude/settings.local.json', '{"hooks":', false],
  ['.claude/settings.json', 'null', false],
])('reads has_hooks from %s holding %s', async (path, content, expected) => {
  expect((await environmentOf(project({ [path]: content }))).flags.has_hooks).toBe(expected);
});

it('shortens a long listing', async () => {
  const folder = project(Object.fromEntries(Array.from({ length: 205 }, (_, index) => [`f${index}`, ''])));
  expect((await environmentOf(folder)).values.KIMI_WORK_DIR_LS).toMatch(/^f0\n.*\nf199\n\[5 more\]$/s);
});

it("goes straight into render, and type-checks so without Node's types", async () => {
  const folder = project({
    [MANIFEST]: `
flags: { has_git: { default: true, runtime: true } }
agents:
  full: { fragments: [full.md, { path: plain.md, when: has_git }], targets: module }
  plain: { fragments: [plain.md], targets: module }`,
    'sources/full.md': '${KIMI_WORK_DIR}\n\n{{OS}} {{DATE}} {{GIT_STATUS}} {{USER_INSTRUCTIONS}} {{KIMI_SHELL}}',
    'sources/plain.md': 'Plain.',
    'package.json': '{ "type": "module" }',
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "noEmit": true, "module": "NodeNext", "types": [] } }',
    'app.ts': `
import { assemble } from 'promptc';
import { readEnvironment } from 'promptc/environment';
import { render } from 'promptc/runtime';
import full from './dist/full/prompt.js';
import plain from './dist/plain/prompt.js';
const { values, flags } = await readEnvironment();
render(full, { values, flags });
render(plain, await readEnvironment({ workDir: '.' }));
render({ version: 1, name: 'parsed', sections: [] }, { values, flags });
export const text: string = (await assemble({ values })).text;`,
  }).build();
  mkdirSync(folder.path('node_modules'));
  symlinkSync(REPOSITORY, folder.path('node_modules/promptc'));
  const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '--project', folder.path()], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });

  const { default: agent } = await import(pathToFileURL(folder.path('dist/full/prompt.js')));
  const { text } = render(agent, await environmentOf(folder));
  expect(text.split('\n')[0]).toBe(folder.path());
  expect(text).not.toContain('Plain.');
});
