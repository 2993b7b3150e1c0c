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
  test('takes undefined for an option that is not given, and ignores unknown keys', async () => {
    const config = builtProject().path(MANIFEST);
    expect(namesIn(await run({ config, agents: ['a'], strict: undefined, other: 1 }))).toEqual(['a']);
  });

  test('refuses a value of another type, and writes nothing', async () => {
    const app = project(TWO_AGENTS);
    const wrong = [
      ['config', 3],
      ['config', pathToFileURL(app.folder)],
      ['config', 'a\0'],
      ['agents', 'a'],
      ['agents', [{}], 'agents.0'],
      ['strict', 'true'],
      ['cache', {}],
      ['remarkPlugins', ['remark-lint'], 'remarkPlugins.0'],
    ];
    for (const [name, value, shown = name] of wrong)
      expect(await run({ config: app.folder, [name]: value })).toMatchObject(refusal(`\`${shown}\``));
    expect(app.contents()).toEqual(TWO_AGENTS);
  });
});

test.each(Object.entries({ build, check, diff, compile }))(
  '%s refuses a path in place of options',
  async (_name, run) => {
    for (const given of [MANIFEST, pathToFileURL(MANIFEST), [MANIFEST], null])
      expect(await run(given)).toMatchObject(refusal('the options'));
  },
);

test("`force: 'false'` does not force", async () => {
  const app = project({ ...TWO_AGENTS, 'dist/a/system_prompt.md': 'Mine.' });
  expect(await build({ config: app.folder, force: 'false' })).toMatchObject(refusal('`force`'));
  expect(app.prompt('a')).toBe('Mine.');
  expect(await build({ config: app.folder, frozen: 'no' })).toMatchObject(refusal('`frozen`'));
});

test("each function's own options are checked too", async () => {
  const { folder } = project(TWO_AGENTS);
  expect(await diff({ config: folder, base: true })).toMatchObject(refusal('`base`'));
  expect(await compile({ files: { [MANIFEST]: {} } })).toMatchObject(refusal(`\`files.${MANIFEST}\``));
  expect(await compile({ files: new Map(Object.entries(TWO_AGENTS)) })).toMatchObject(refusal('`files`'));
  expect(await assemble('go')).toMatchObject(refusal('the options'));
  expect(await assemble({ workDir: folder, values: { A: [] } })).toMatchObject(refusal('`values.A`'));
});

test('where no result can hold the mistake, the promise rejects', async () => {
  await expect(watch({ onResult: 'log' })).rejects.toMatchObject({ code: 'usage-invalid' });
  await expect(watch(() => {})).rejects.toMatchObject({ code: 'usage-invalid' });
  await expect(readEnvironment({ workDir: 1 })).rejects.toMatchObject({ code: 'usage-invalid' });
});
