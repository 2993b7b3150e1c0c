import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { render } from '../../src/runtime/index.js';
import { MANIFEST, project, REPOSITORY } from '../support/project.js';

const VALUES = {
  CWD: '/work/$&',
  OS: 'Linux',
  DATE: '{{OS}}',
  USER_INSTRUCTIONS: 'a<b & "c"',
  GIT_STATUS: 'clean',
  TICKET: 'T-1',
};

const filled = (text) => text.replace(/\{\{(\w+)\}\}/g, (typed, name) => VALUES[name] ?? typed);
const load = async (path) => (await import(pathToFileURL(path).href)).default;

function builtProject(agentSettings = '') {
  return project({
    'package.json': '{ "type": "module" }',
    'sources/a.md': '\nIn {{CWD}} for {{PRODUCT}}: `${x}` \\ "\u2028" </script>\n\n',
    'sources/empty.md': '',
    'sources/git.md': 'Ticket {{TICKET}}\n',
    'sources/gpt.md': 'For GPT',
    'sources/kimi.md': 'For Kimi',
    'sources/tool.md': 'Runs in {{CWD}}',
    [MANIFEST]: `vars: { PRODUCT: Acme }
placeholders: { TICKET: { default: none } }
flags:
  has_git: { default: true, runtime: true }
  model: { default: claude, values: [claude, gpt-5], runtime: true }
tools: { bash: { description: tool.md } }
agents:
  helper:
    fragments:
      - a.md
      - empty.md
      - { path: git.md, when: has_git, title: Git }
      - { path: gpt.md, when: { model: gpt-* } }
      - { path: kimi.md, when: { target: kimi-cli } }
    tools: [{ name: bash, when: has_git }]
    targets: [module, kimi-cli]
    ${agentSettings}`,
  }).build();
}

describe('prompt.js', () => {
  it.each(['coder', 'compact', 'execute', 'explore', 'plan'])(
    "renders the example's %s as system_prompt.md",
    async (name) => {
      const folder = join(REPOSITORY, 'dist', name);
      const { text } = render(await load(join(folder, 'prompt.js')), { values: VALUES });
      expect(text).toBe(filled(readFileSync(join(folder, 'system_prompt.md'), 'utf8')));
    },
  );

  it.each(['', 'trim: false', 'separator: "\\n====\\n"'])('renders as system_prompt.md with %j', async (settings) => {
    const built = builtProject(settings);
    const agent = await load(built.path('dist/helper/prompt.js'));
    expect(render(agent, { values: VALUES }).text).toBe(filled(built.prompt('helper')));
    expect(agent).toEqual(JSON.parse(built.read('dist/helper/prompt.json')));
  });

  it('keeps flags, defaults and tools for run time', async () => {
    const agent = await load(builtProject().path('dist/helper/prompt.js'));
    const values = { KIMI_WORK_DIR: '/w' };
    expect(render(agent, { values })).toMatchObject({
      text: expect.stringMatching(/<\/script>\n\n## Git\n\nTicket none\n$/),
      tools: [{ name: 'bash', description: 'Runs in /w' }],
    });
    expect(render(agent, { values, flags: { has_git: false, model: 'gpt-5' } })).toMatchObject({
      text: expect.stringMatching(/<\/script>\n\nFor GPT\n$/),
      tools: [],
    });
  });
});

it('prompt.d.ts makes tsc refuse a missing or misspelt placeholder or flag, and nothing else', () => {
  const right = [
    "{ values: { CWD: '/' } }",
    "{ values: { KIMI_WORK_DIR: '/', TICKET: 'T' }, flags: { has_git: false, model: 'gpt-5' } }",
  ];
  const wrong = [
    '',
    '{ values: {} }',
    "{ values: { TICKET: 'T' } }",
    "{ values: { CDW: '/' } }",
    "{ values: { CWD: '/', TIKCET: 'T' } }",
    '{ values: { CWD: 1 } }',
    "{ values: { CWD: '/' }, flags: { has_gti: true } }",
    "{ values: { CWD: '/' }, flags: { has_git: 'yes' } }",
    "{ values: { CWD: '/' }, flags: { model: 'gpt5' } }",
  ];
  const calls = [...right, ...wrong];
  const imports = "import { render } from 'promptc/runtime'; import agent from './dist/helper/prompt.js';";
  const built = builtProject().write({
    'use.ts': [imports, ...calls.map((options) => `render(agent, ${options});`)].join('\n'),
    'tsconfig.json': JSON.stringify({
      compilerOptions: { strict: true, module: 'nodenext', noEmit: true, types: [] },
      files: ['use.ts'],
    }),
  });
  symlinkSync(REPOSITORY, built.inside('node_modules').path('promptc'));

  const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
  const { stdout } = spawnSync(process.execPath, [tsc, '--pretty', 'false'], { cwd: built.folder, encoding: 'utf8' });
  const refused = Array.from(stdout.matchAll(/^(\S+)\((\d+),\d+\): error/gm), ([error, file, line]) =>
    file === 'use.ts' ? (calls[line - 2] ?? error) : error,
  );
  expect([...new Set(refused)], stdout).toEqual(wrong);
});
