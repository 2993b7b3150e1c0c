import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ENV, MANIFEST, project, REPOSITORY } from '../support/project.js';
import { builtProject, TWO_AGENTS } from '../support/samples.js';

const CACHE = '.promptc/prompts.cache';
const SAVED_RESULT = '.promptc/prompts.result';

test('the cache changes no result, whole or damaged', () => {
  const app = project({
    ...TWO_AGENTS,
    'sources/spare.md': '---\nname: x\n---\n{{input}}',
    [MANIFEST]: 'vars: { X: 1 }\nagents: { a: { fragments: "*.md", budget: 5 } }',
  });
  const uncached = app.json('check', '--no-cache');
  expect(app.has('.promptc')).toBe(false);
  expect(uncached.codes).toEqual(['var-unused', 'budget-exceeded', 'placeholder-undeclared']);
  expect([app.json('check'), app.json('check')]).toEqual([uncached, uncached]);
  const cache = app.read(CACHE);
  for (const damaged of ['', cache.slice(0, 100), cache.replace(/:\d+([,}])/g, ':1$1')]) {
    expect(app.write({ [CACHE]: damaged }).json('check')).toEqual(uncached);
  }
});

test('the cache is not needed at all', () => {
  const app = project({ ...TWO_AGENTS, '.promptc': 'a file' }).build();
  expect(app.edit('sources/rules.md', 'short', 'brief').build().prompt('b')).toContain('brief');
});

test('a run with nothing to do repeats the warnings, and --strict still fails on them', () => {
  const app = builtProject({ 'sources/spare.md': 'Not used.' });
  for (const args of [['build'], ['check'], ['build', '--strict'], ['check', '--strict']]) {
    const result = app.json(...args);
    expect(result).toMatchObject({ status: args.length - 1, codes: ['fragment-unused'] });
    expect(result).toEqual(app.json(...args, '--no-cache'));
  }
});

test('a stored result that was tampered with is not used', () => {
  const app = builtProject();
  const honest = app.json('check');
  expect(app.edit(SAVED_RESULT, '"tokens":', '"tokens":9').json('check')).toEqual(honest);
});

test('an edit that keeps the size and the time of a file is seen', () => {
  const app = builtProject();
  const { atime, mtime } = statSync(app.path('sources/rules.md'));
  utimesSync(app.edit('sources/rules.md', 'short', 'brief').path('sources/rules.md'), atime, mtime);
  expect(app.json('check').status).toBe(1);
  expect(app.build().prompt('b')).toContain('brief');
});

test('a .promptc folder that came from elsewhere is not trusted', () => {
  const app = builtProject();
  const seals = () => [CACHE, SAVED_RESULT].map((name) => app.read(name).split('\n')[0]);
  const [cacheSeal, resultSeal] = seals();
  const copy = project().path('state');
  cpSync(app.path('.promptc'), copy, { recursive: true });
  cpSync(copy, app.remove('.promptc').path('.promptc'), { recursive: true });
  expect(app.json('check').status).toBe(0);
  expect(seals()).toEqual([expect.not.stringMatching(cacheSeal), expect.not.stringMatching(resultSeal)]);
});

function installedCopy() {
  const installed = project();
  for (const name of ['package.json', 'lib/cli', 'lib/data']) {
    cpSync(join(REPOSITORY, name), installed.path(name), { recursive: true });
  }
  return installed;
}

function buildWith(installed, app) {
  const args = [installed.path('lib/cli/promptc.cjs'), 'build'];
  return spawnSync(process.execPath, args, { cwd: app.folder, env: ENV, encoding: 'utf8' });
}

test('a plain build loads no package but yaml, even to show a warning', () => {
  const installed = installedCopy();
  const unneeded = readdirSync(installed.path('lib/cli')).filter((name) => /^package-(?!yaml)/.test(name));
  expect(unneeded).toContain('package-remark-parse.js');
  for (const name of unneeded) installed.remove(`lib/cli/${name}`);
  const app = project({ [MANIFEST]: 'vars: { X: 1 }\nagents: { a: { fragments: a.md } }', 'sources/a.md': 'A.' });
  expect(buildWith(installed, app)).toMatchObject({ status: 0, stderr: expect.stringContaining('var-unused') });
  expect(app.prompt('a')).toBe('A.\n');
});

test('an output is checked again after an edit, in either kind of line end', () => {
  const app = builtProject();
  const [path, built] = ['dist/b/system_prompt.md', app.prompt('b')];
  for (const text of [built.replaceAll('\n', '\r\n'), built]) {
    expect(app.write({ [path]: text }).json('build')).toMatchObject({ status: 0, written: [] });
    expect(app.write({ [path]: text.replace('short', 'small') }).json('check').status).toBe(1);
  }
});

test.each([
  ['missing', (installed, name) => rmSync(installed.path(name))],
  ['from another Node', (installed, name) => installed.write({ [name]: Buffer.alloc(4096, 7) })],
])("the command works when V8's code cache is %s", (_state, spoil) => {
  const installed = installedCopy();
  spoil(installed, `lib/cli/${readdirSync(installed.path('lib/cli')).find((name) => name.endsWith('.bin'))}`);
  const app = project(TWO_AGENTS);
  expect(buildWith(installed, app).status).toBe(0);
  expect(app.contents()).toEqual(builtProject().contents());
});
