import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { CLI, changeCase, ENV, eventually, MANIFEST, project, SAMPLE, SAMPLE_PROMPT } from './support.js';

async function startWatching(context, app) {
  const child = spawn(process.execPath, [CLI, 'watch', '--format=json'], { cwd: app.folder, env: ENV });
  const exited = once(child, 'close');
  context.after(() => {
    child.kill();
    return exited;
  });
  const results = [];
  createInterface(child.stdout).on('line', (line) => results.push(JSON.parse(line)));
  await eventually(() => assert.equal(results.at(-1)?.ok, true));
  return results;
}

test('watch follows saves, new files, removals and the manifest', async (context) => {
  const app = project(SAMPLE);
  await startWatching(context, app);
  const expectPrompt = (pattern, agent = 'coder') => eventually(() => assert.match(app.prompt(agent), pattern));
  assert.equal(app.prompt('coder'), SAMPLE_PROMPT);

  app.edit('sources/parts/care.md', 'careful', 'patient');
  await expectPrompt(/patient/);
  app.write({ 'sources/parts/care.tmp': 'Saved by a rename.\n' });
  await eventually(() => renameSync(app.path('sources/parts/care.tmp'), app.path('sources/parts/care.md')));
  await expectPrompt(/Saved by a rename/);
  app.write({ 'sources/core/3-new.md': 'New.\n' });
  await expectPrompt(/New\.\n$/);
  app.remove('sources/core/3-new.md');
  await expectPrompt(/short\.\n$/);
  app.edit(MANIFEST, 'coder', 'writer');
  await expectPrompt(/short\.\n$/, 'writer');
});

test('watch reports a removed folder, and recovers when it is back', async (context) => {
  const app = project(SAMPLE);
  const results = await startWatching(context, app);
  app.remove('sources/parts');
  await eventually(() => assert.equal(results.at(-1).ok, false));
  await eventually(() => app.write({ 'sources/parts/care.md': 'Back.\n' }));
  await eventually(() => assert.match(app.prompt('coder'), /Back\./));
  app.write({ 'sources/parts/care.md': 'Still watched.\n' });
  await eventually(() => assert.match(app.prompt('coder'), /Still watched\./));
});

test('watch notices a case-only rename of a fragment', async (context) => {
  const app = project(SAMPLE);
  const results = await startWatching(context, app);
  changeCase(app, 'sources/parts/care.md', 'sources/parts/Care.md');
  await eventually(() => assert.equal(results.at(-1).ok, false));
  app.edit('sources/core/1-identity.md', 'care.md', 'Care.md');
  await eventually(() => assert.equal(results.at(-1).ok, true));
});
