import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { assemble, build, check, compile, diff, watch } from 'promptc';
import { readEnvironment } from 'promptc/environment';
import { render } from 'promptc/runtime';
import { assertFields, eventually, project, SAMPLE, SAMPLE_PROMPT } from './support.js';

test('compile works on files in memory', async () => {
  const { diagnostics, agents } = await compile({ files: SAMPLE });
  assert.deepEqual([diagnostics, agents[0].text], [[], SAMPLE_PROMPT]);
});

test('build, check and diff', async () => {
  const app = project(SAMPLE);
  const options = { config: app.folder };
  assertFields(await build(options), { ok: true });
  assertFields(await check(options), { ok: true });
  app.edit('sources/parts/care.md', 'careful', 'patient');
  assertFields(await check(options), { ok: false });
  assert.match(JSON.stringify(await diff(options)), /patient/);
});

test('builds at the same time take turns', async () => {
  const { folder } = project(SAMPLE);
  const results = await Promise.all([1, 2, 3].map(() => build({ config: folder })));
  assert.deepEqual(results.map(({ ok, written }) => ok && Math.sign(written.length)).sort(), [0, 0, 1]);
});

test('watch rebuilds, and lets go of the folder when closed', async () => {
  const app = project(SAMPLE);
  const watcher = await watch({ config: app.folder });
  try {
    app.edit('sources/parts/care.md', 'careful', 'patient');
    await eventually(() => assert.match(app.prompt('coder'), /patient/));
  } finally {
    await watcher.close();
  }
  assert.equal(app.remove('.').has('.'), false);
});

test("a built module renders with Windows' environment", async () => {
  const app = project({ ...SAMPLE, 'package.json': '{ "type": "module" }', 'AGENTS.md': 'Use tabs.\r\n' });
  app.write({ 'sources/parts/care.md': '{{OS}} | {{CWD}} | {{KIMI_SHELL}} | {{USER_INSTRUCTIONS}}\n' });
  app.edit('prompts.config.yaml', ', claude-code', '').build();
  const { default: agent } = await import(pathToFileURL(app.path('dist/coder/prompt.js')));
  const { text } = render(agent, await readEnvironment({ workDir: app.folder }));
  assert.ok(text.includes(`Windows | ${app.folder} | ${process.env.ComSpec} | `), text);
  assert.match(text, /Use tabs\./);
});

test("assemble reads the project's template and context", async () => {
  const app = project({ '.kimi/templates/own.md': 'In {{CWD}}.\r\n', '.kimi/context.md': 'Context.' });
  const { text } = await assemble({ workDir: app.folder, template: 'own', prompt: 'Go.' });
  assert.equal(text, `In ${app.folder}.\n\nContext.\n\nGo.\n`);
});
