import { spawn } from 'node:child_process';
import { renameSync, symlinkSync } from 'node:fs';
import { watch } from 'promptc';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, ENV, LOCK, MANIFEST, project } from '../support/project.js';
import { ONLY_AGENT_A, TWO_AGENTS } from '../support/samples.js';
import { eventually, startWatching } from '../support/watching.js';

const GLOB = { ...TWO_AGENTS, [MANIFEST]: 'agents: { a: { fragments: "**/*.md", separator: " " } }' };

test('reports each save, writes only what it reaches, and ends cleanly on Ctrl-C', async () => {
  const app = project(TWO_AGENTS);
  const session = await startWatching(app);
  app.edit('sources/identity.md', 'careful', 'bold');
  await eventually(() => session.last).toMatchObject({
    written: ['dist/a/system_prompt.md', LOCK],
    agents: [{ status: 'changed' }, { status: 'unchanged' }],
    edits: [{ file: 'sources/identity.md', line: 3 }],
  });
  expect([await session.interrupt(), session.stderr, app.json('check').status]).toEqual([0, '', 0]);
});

test('survives errors in a fragment and in the manifest, keeping the last good outputs', async () => {
  const app = project(TWO_AGENTS);
  const session = await startWatching(app);
  const good = app.prompt('a');
  const lastCode = () => eventually(() => session.last.diagnostics[0]?.code);
  app.edit('sources/rules.md', 'short', '{{CDW}}');
  await lastCode().toBe('placeholder-unknown');
  app.write({ [MANIFEST]: 'agents: [' });
  await lastCode().toBe('manifest-invalid');
  app.remove(MANIFEST);
  await lastCode().toBe('manifest-missing');
  expect(app.prompt('a')).toBe(good);
  app.edit('sources/rules.md', 'CDW', 'CWD').write(ONLY_AGENT_A);
  await eventually(() => [app.prompt('a'), app.has('dist/b')]).toEqual([expect.stringContaining('{{CWD}}'), false]);
});

test('in the pretty format, prints a warning once and counts it from then on', async () => {
  const app = project({ ...TWO_AGENTS, 'sources/spare.md': 'Not used.' });
  const child = spawn(process.execPath, [CLI, 'watch'], { cwd: app.folder, env: ENV });
  onTestFinished(() => child.kill('SIGKILL'));
  let stderr = '';
  child.stderr.on('data', (data) => {
    stderr += data;
  });
  await eventually(() => stderr).toContain('Watching');
  app.edit('sources/rules.md', 'short', 'brief');
  await eventually(() => stderr).toContain('1 warning as before.');
  expect(stderr.match(/fragment-unused/g)).toHaveLength(1);
});

test('starts on a broken project, and sees a missing folder appear', async () => {
  const app = project(ONLY_AGENT_A);
  const session = await startWatching(app);
  expect(session.last.ok).toBe(false);
  app.write(TWO_AGENTS);
  await eventually(() => session.last.ok).toBe(true);
});

test('sees saves by rename, twice', async () => {
  const app = project(TWO_AGENTS);
  await startWatching(app);
  for (const text of ['first\n', 'second\n']) {
    renameSync(app.write({ 'sources/.rules.tmp': text }).path('sources/.rules.tmp'), app.path('sources/rules.md'));
    await eventually(() => app.prompt('b')).toBe(text);
  }
});

test.each([0, 5, 20, 45])('sees the second of two saves %i ms apart', async (gap) => {
  const app = project(TWO_AGENTS);
  await startWatching(app);
  app.write({ 'sources/rules.md': 'one\n' });
  await new Promise((resume) => setTimeout(resume, gap));
  app.write({ 'sources/rules.md': 'two\n' });
  await eventually(() => app.prompt('b')).toBe('two\n');
});

test('sees new folders, and files in them come, change and go', async () => {
  const app = project(GLOB);
  await startWatching(app);
  app.write({ 'sources/new/deep/x.md': 'added' });
  await eventually(() => app.prompt('a')).toContain('added');
  app.write({ 'sources/new/deep/x.md': 'edited' });
  await eventually(() => app.prompt('a')).toContain('edited');
  app.remove('sources/new');
  await eventually(() => app.prompt('a')).not.toContain('edited');
});

test('goes on seeing a folder that was replaced', async () => {
  const app = project(GLOB);
  await startWatching(app);
  for (const round of ['one', 'two']) {
    app.remove('sources').write({ 'sources/x.md': round });
    await eventually(() => app.prompt('a')).toBe(`${round}\n`);
    app.write({ 'sources/x.md': `${round} again` });
    await eventually(() => app.prompt('a')).toBe(`${round} again\n`);
  }
});

test('sees a new layer, and the file behind a link', async () => {
  const app = project({ ...TWO_AGENTS, 'elsewhere/real.md': 'linked' });
  await startWatching(app);
  symlinkSync('../elsewhere/real.md', app.inside('local').path('rules.md'));
  app.write({ [MANIFEST]: `sources: [sources, local]\n${TWO_AGENTS[MANIFEST]}` });
  await eventually(() => app.prompt('b')).toBe('linked\n');
  app.write({ 'elsewhere/real.md': 'edited' });
  await eventually(() => app.prompt('b')).toBe('edited\n');
});

test('sees a link that is pointed at another file', async () => {
  const app = project({ ...TWO_AGENTS, 'elsewhere/old.md': 'old', 'elsewhere/new.md': 'new' });
  symlinkSync('../elsewhere/old.md', app.remove('sources/rules.md').path('sources/rules.md'));
  await startWatching(app);
  symlinkSync('../elsewhere/new.md', app.remove('sources/rules.md').path('sources/rules.md'));
  await eventually(() => app.prompt('b')).toBe('new\n');
});

test('builds again once a file in the way is gone', async () => {
  const app = project({ ...TWO_AGENTS, 'dist/b/system_prompt.md': 'mine' });
  const session = await startWatching(app);
  expect(session.last.diagnostics[0].code).toBe('output-modified');
  app.remove('dist/b/system_prompt.md');
  await eventually(() => session.last.ok).toBe(true);
});

test('ends at once if it is asked for an agent that does not exist', () => {
  expect(project(TWO_AGENTS).json('watch', 'nope')).toMatchObject({ status: 2, codes: ['usage-invalid'] });
});

test('sees a save made after the first build read the file, and before its folder was watched', async () => {
  const app = project(TWO_AGENTS);
  const saveMeanwhile = () => () => void app.write({ 'sources/rules.md': 'Saved meanwhile.' });
  const watcher = await watch({ config: app.folder, remarkPlugins: [saveMeanwhile] });
  onTestFinished(() => watcher.close());
  expect(app.prompt('b')).toContain('Saved meanwhile.');
});
