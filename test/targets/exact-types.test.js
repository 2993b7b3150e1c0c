import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readable } from '../../src/runtime/readable.js';
import { declarationOf } from '../../src/targets/module/declaration.js';
import { compiled, declared, gap, isOn, section, TYPED_AGENT } from '../runtime/compiled.js';
import { MANIFEST, project, REPOSITORY } from '../support/project.js';

const CONDITIONAL = compiled({ placeholders: { GIT: declared() }, sections: [section([gap('GIT')], isOn('has_git'))] });
const call = (values, flags = '') => `render(agent, { values: { CWD: '', BOTH: '', ${values} }, flags: { ${flags} } })`;

const RIGHT = [
  call(''),
  call("BRANCH: '', TESTED: '', GIT: '', NOTES: ['a'], SKILLS: [{ name: 'a' }, { name: 'b', class: 'c' }]"),
  call('', "model: 'gpt-6'"),
  call('', `model: ${JSON.stringify('`${x}\\y')}`),
  "render(agent, { values: { WORK_DIR: '', BOTH: '' } })",
  "renderTemplate(agent, 'fix-bug', { values: { TASK: '' }, flags: { has_git: false } }).text",
  "renderTemplate(agent, '404')",
  "renderTemplate(JSON.parse(''), 'any', { values: { ANY: [{ a: '' }] } })",
  "render(JSON.parse('') as CompiledPrompt, { values: { ANY: ['a'] } })",
  "renderTemplate(JSON.parse('') as CompiledPrompt, 'any')",
  'const any: Agent = agent',
  'render(exact)',
  '[render(exact)].map(anthropicSystem)',
  "anthropicSystem(render(exact), { ttl: '1h' })",
];
const WRONG = [
  "render(agent, { values: { CWD: '' } })",
  call("TASK: ''"),
  call("NOTES: 'a'"),
  call("BRANCH: ['a']"),
  call("SKILLS: [{ class: 'c' }]"),
  call("SKILLS: [{ name: 'a', klass: 'c' }]"),
  call('', "model: 'gemini'"),
  "renderTemplate(agent, 'fix-bug')",
  "renderTemplate(agent, 'fix-bug', { values: { TASK: '', CWD: '' } })",
  "renderTemplate(agent, 'fix_bug', { values: { TASK: '' } })",
  "renderTemplate(agent, '404', { flags: { model: 'gemini' } })",
  "renderTemplate(agent, 'other')",
  "renderTemplate(exact, 'any')",
  "anthropicSystem(render(exact), { ttl: '2h' })",
];

it('prompt.d.ts types lists, globs, templates and the values that only a branch needs', () => {
  const calls = [...RIGHT, ...WRONG];
  const imports = [
    "import { type Agent, anthropicSystem, type CompiledPrompt, render, renderTemplate } from 'promptc/runtime';",
    ...['agent', 'exact'].map((name) => `import ${name} from './${name}.js';`),
  ];
  const app = project({
    'package.json': '{ "type": "module" }',
    'agent.d.ts': declarationOf(readable(TYPED_AGENT)),
    'exact.d.ts': declarationOf(readable(CONDITIONAL)),
    'use.ts': [imports.join(' '), ...calls].join(';\n'),
    'tsconfig.json': JSON.stringify({
      compilerOptions: { strict: true, module: 'nodenext', noEmit: true, types: [] },
      files: ['use.ts'],
    }),
  });
  symlinkSync(REPOSITORY, app.inside('node_modules').path('promptc'));

  const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
  const { stdout } = spawnSync(process.execPath, [tsc, '--pretty', 'false'], { cwd: app.folder, encoding: 'utf8' });
  const refused = Array.from(stdout.matchAll(/^(\S+)\((\d+),\d+\): error/gm), ([error, file, line]) =>
    file === 'use.ts' ? (calls[line - 2] ?? error) : error,
  );
  expect([...new Set(refused)], stdout).toEqual(WRONG);
});

it("a conditional section's value is optional", () => {
  const app = project({
    'sources/a.md': 'Hello\n',
    'sources/git.md': 'Ticket {{TICKET}}\n',
    [MANIFEST]: `
placeholders: { TICKET: { description: The ticket } }
flags: { has_git: { default: true, runtime: true } }
agents: { coder: { fragments: [a.md, { path: git.md, when: has_git }], targets: [module] } }`,
  }).build();
  expect(app.read('dist/coder/prompt.d.ts')).toContain('export type Values = {\n  TICKET?: string;\n};');
});
