// What a command finds on disk that it did not put there.
import { spawnSync } from 'node:child_process';
import { statSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LOCK } from '../support/project.js';
import { builtProject, ONLY_AGENT_A } from '../support/samples.js';

describe('a huge file', () => {
  // It is sparse, and too large for one buffer, so reading it would fail in another way.
  const SIZE = 9 * 2 ** 30;

  test.each([
    ['an output', 'dist/a/system_prompt.md', {}],
    ['a left-over', 'dist/b/system_prompt.md', ONLY_AGENT_A],
    ['the lock', LOCK, {}],
  ])('in the place of %s is refused unread, even with --force', (_name, file, changes) => {
    const app = builtProject().write(changes);
    truncateSync(app.path(file), SIZE);
    for (const command of [['build'], ['build', '--force'], ['check'], ['pull']])
      expect(app.json(...command)).toMatchObject({ status: 1, diagnostics: [{ code: 'limit-exceeded', file }] });
    expect(statSync(app.path(file)).size).toBe(SIZE);
  });
});

describe('temporary files', () => {
  const FOLDERS = ['.', 'dist', 'dist/a', 'sources', '.promptc', '.promptc/backups'];
  const namesFor = (pid) => FOLDERS.map((folder) => `${folder}/.promptc-${pid}-abc.tmp`);

  test.each(['build', 'check', 'diff', 'pull'])('of a dead process are cleared by %s, and no others', (command) => {
    const [dead, running] = [spawnSync('git', ['--version']).pid, process.ppid].map(namesFor);
    const app = builtProject().write(Object.fromEntries([...dead, ...running].map((name) => [name, 'Half a'])));
    expect(app.json(command).status).toBe(0);
    expect([...dead, ...running].filter((name) => app.has(name))).toEqual(running);
  });
});
