import { pathToFileURL } from 'node:url';
import { assemble, build, check, compile, diff, watch } from 'promptc';
import { readEnvironment } from 'promptc/environment';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { builtProject, TWO_AGENTS } from '../support/samples.js';

async function watchOnce(options) {
  let first;
  const watcher = await watch({
    ...options,
    onResult: (result) => {
      first ??= result;
    },
  });
  await watcher.close();
  return first;
}

const refusal = (subject) => ({
  ok: false,
  diagnostics: [{ code: 'usage-invalid', message: expect.stringContaining(`${subject} must be`) }],
});
const namesIn = ({ agents }) => agents.map(({ name }) => name);

describe.each(Object.entries({ build, check, diff, compile, watch: watchOnce }))('%s', (_name, run) => {
  test('accepts values whose meaning is plain', async () => {
    const config = pathToFileURL(builtProject().path(MANIFEST));
    expect(namesIn(await run({ config, agents: 'a', strict: 'true', cache: null }))).toEqual(['a']);
    expect(namesIn(await run({ config: config.href, agents: new Set(['b']) }))).toEqual(['b']);
  });

  test('refuses the others, and writes nothing', async () => {
    const app = project(TWO_AGENTS);
    const wrong = [
      ['config', 3],
      ['config', new URL('data:,x')],
      ['agents', [{}]],
      ['strict', 'maybe'],
      ['cache', {}],
      ['remarkPlugins', ['remark-lint']],
    ];
    for (const [name, value] of wrong)
      expect(await run({ config: app.folder, [name]: value })).toMatchObject(refusal(`\`${name}\``));
    expect(app.contents()).toEqual(TWO_AGENTS);
  });
});

test.each(Object.entries({ build, check, diff, compile }))('%s takes a path alone as `config`', async (_name, run) => {
  expect(namesIn(await run(builtProject().path(MANIFEST)))).toEqual(['a', 'b']);
  expect(await run(['a'])).toMatchObject(refusal('the options'));
});

test("`force: 'false'` does not force", async () => {
  const app = project({ ...TWO_AGENTS, 'dist/a/system_prompt.md': 'Mine.' });
  expect((await build({ config: app.folder, force: 'false' })).diagnostics).toMatchObject([
    { code: 'output-modified' },
  ]);
  expect(await build({ config: app.folder, frozen: 'no' })).toMatchObject(refusal('`frozen`'));
});

test("each function's own options are checked too", async () => {
  const { folder } = project(TWO_AGENTS);
  expect(await diff({ config: folder, base: true })).toMatchObject(refusal('`base`'));
  expect(await compile({ files: { [MANIFEST]: {} } })).toMatchObject(refusal('`files`'));
  expect(namesIn(await compile({ files: new Map(Object.entries(TWO_AGENTS)) }))).toEqual(['a', 'b']);
  expect(await assemble('go')).toMatchObject(refusal('the options'));
  expect(await assemble({ workDir: folder, values: { A: [] } })).toMatchObject(refusal('`values`'));
  expect((await assemble({ workDir: pathToFileURL(folder), prompt: 'Go.', diff: 'false' })).text).toContain('Go.');
  expect((await readEnvironment(pathToFileURL(folder))).values.CWD).toBe(folder);
});

test('where no result can hold the mistake, the promise rejects', async () => {
  await expect(watch({ onResult: 'log' })).rejects.toMatchObject({ code: 'usage-invalid' });
  await expect(watch(() => {})).rejects.toMatchObject({ code: 'usage-invalid' });
  await expect(readEnvironment({ workDir: 1 })).rejects.toMatchObject({ code: 'usage-invalid' });
});
