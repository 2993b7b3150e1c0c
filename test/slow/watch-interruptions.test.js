import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, ENV, LOCK, project, REPOSITORY } from '../support/project.js';
import { builtProject, TWO_AGENTS } from '../support/samples.js';
import { eventually, startWatching } from '../support/watching.js';

function start(cwd, ...args) {
  const child = spawn(process.execPath, args, { cwd, env: ENV });
  const running = { output: '', exited: once(child, 'close').then(([status]) => status) };
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (data) => {
      running.output += data;
    });
  onTestFinished(() => child.kill('SIGKILL'));
  return running;
}

test.each([
  ['rebase', ['rebase', '--exec', 'false', 'main']],
  ['merge', ['merge', '--no-commit', 'main']],
])('waits for a %s in a linked work tree, and builds after it', async (operation, command) => {
  const main = project().inside('main').write(TWO_AGENTS).build().commit();
  main.git('worktree', 'add', '../topic');
  main.edit('sources/rules.md', 'short', 'brief').commit();
  const app = main.inside('../topic').write({ 'other.txt': '' }).commit();
  const watcher = start(app.folder, CLI, 'watch');
  await eventually(() => watcher.output).toContain('Watching');
  if (operation === 'rebase') expect(() => app.git(...command)).toThrow('execution failed');
  else app.git(...command);
  await eventually(() => watcher.output).toContain(`Waiting until git's ${operation}`);
  expect(app.git('diff', '--name-only')).toBe('');
  app.git('-c', 'core.editor=true', operation, '--continue');
  await eventually(() => app.prompt('b')).toContain('brief');
});

test('ends when its folder is deleted, and does not bring it back', async () => {
  const outer = project();
  const watcher = start(outer.inside('app').write(TWO_AGENTS).folder, CLI, 'watch');
  await eventually(() => watcher.output).toContain('Watching');
  outer.remove('app');
  expect([await watcher.exited, outer.has('app')]).toEqual([2, false]);
  expect(watcher.output).toContain('watching has ended');
});

test('restores a deleted output, and a deleted lock', async () => {
  const app = builtProject();
  const before = app.contents();
  const session = await startWatching(app);
  app.remove('dist/a/system_prompt.md').remove(LOCK);
  await eventually(() => session.results.flatMap(({ written }) => written)).toEqual(['dist/a/system_prompt.md', LOCK]);
  expect(app.contents()).toEqual(before);
});

test.each([
  ['at once', '', 1, 'rejected: mine'],
  ['later', '', 2, 'unhandled: mine'],
  ['asynchronously', 'async', 2, 'unhandled: mine'],
])('if onResult throws %s, nothing keeps the process alive', async (_when, kind, call, expected) => {
  const app = project(TWO_AGENTS);
  const program = `
    import { writeFileSync } from 'node:fs';
    import { watch } from 'promptc';
    process.on('unhandledRejection', ({ message }) => console.log('unhandled:', message));
    let calls = 0;
    const onResult = ${kind} () => { if (++calls === ${call}) throw new Error('mine'); };
    await watch({ config: process.argv[1], onResult }).catch(({ message }) => console.log('rejected:', message));
    writeFileSync(process.argv[1] + '/sources/rules.md', 'New.');`;
  const running = start(REPOSITORY, '--input-type=module', '--eval', program, app.folder);
  expect([await running.exited, running.output]).toEqual([0, `${expected}\n`]);
});
