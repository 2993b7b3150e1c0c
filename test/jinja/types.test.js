// The types of the manifest reach both type checkers.
import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spawnPython } from '../support/jinja.js';
import { MANIFEST, project, REPOSITORY } from '../support/project.js';

const FILES = {
  [MANIFEST]: `
filters: [untrusted]
placeholders:
  retries: { type: number }
  user: { type: { name: string, "email?": string, teams: [{ name: string, open: boolean }] } }
  notes: { type: { "*": { text: string } } }
  extra: { type: any, optional: true }
agents:
  a: { fragments: a.j2, targets: [module, python] }
  b: { fragments: b.md, targets: [python] }`,
  'sources/a.j2': '{{ retries + 1 }} {{ user.name | untrusted }} {{ notes | tojson }} {{ extra }}',
  'sources/b.md': 'Hi.',
};

const USER = { name: 'Ada', teams: [{ name: 'api', open: true }] };
const VALUES = { retries: 0, user: USER, notes: { a: { text: '' } } };
const RIGHT = [
  VALUES,
  { ...VALUES, retries: 0.5, extra: null, user: { ...USER, email: null } },
  { ...VALUES, extra: [{ a: 1 }] },
];
const WRONG = [
  { ...VALUES, retries: '0' },
  { ...VALUES, retries: undefined },
  { ...VALUES, user: { ...USER, teams: [{ name: 1, open: true }] } },
  { ...VALUES, user: { ...USER, teams: [{ name: 'api' }] } },
  { ...VALUES, user: { ...USER, emial: '' } },
  { ...VALUES, notes: { a: { text: 1 } } },
];

/** The first line imports. After the right calls come the wrong ones, and last one without its filter. */
function expectRefused(output, pattern) {
  const lines = Array.from(output.matchAll(pattern), ([, line]) => Number(line) - 2 - RIGHT.length);
  expect([...new Set(lines)], output).toEqual([...WRONG.keys(), WRONG.length]);
}

test('tsc --strict refuses a wrong nested value at the call', () => {
  const calls = [...RIGHT, ...WRONG].map(
    (values) => `render(agent, { values: ${JSON.stringify(values)}, filters: { untrusted: (text) => text } });`,
  );
  const app = project({
    ...FILES,
    'package.json': '{ "type": "module" }',
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "nodenext", "noEmit": true, "types": [] } }',
    'use.ts': [
      "import { render } from 'promptc/runtime'; import agent from './dist/a/prompt.js';",
      ...calls,
      `render(agent, { values: ${JSON.stringify(VALUES)} });`,
    ].join('\n'),
  }).build();
  mkdirSync(app.path('node_modules'));
  symlinkSync(REPOSITORY, app.path('node_modules/promptc'));
  const { stdout } = spawnSync(join(REPOSITORY, 'node_modules/.bin/tsc'), { cwd: app.folder, encoding: 'utf8' });
  expectRefused(stdout, /^\S+\((\d+),\d+\): error/gm);
});

test("mypy --strict does too, and takes one prompt's result for another's", () => {
  const literal = (values) => JSON.stringify(values).replaceAll('true', 'True').replaceAll('null', 'None');
  const app = project({
    ...FILES,
    'use.py': [
      'from dist.a import prompt as a; from dist.b import prompt as b',
      ...[...RIGHT, ...WRONG].map((values) => `a.render(${literal(values)}, filters={"untrusted": str.upper})`),
      `a.render(${literal(VALUES)})`,
      'shared: a.RenderedPrompt = b.render()',
    ].join('\n'),
  }).build();
  const { stdout } = spawnPython(['-m', 'mypy', '--strict', '--explicit-package-bases', 'use.py'], { cwd: app.folder });
  expectRefused(stdout, /^\S+?:(\d+): error/gm);
});
