import { expect, it } from 'vitest';
import { estimateTokens } from '../../src/runtime/estimate-tokens.js';
import { MANIFEST, project } from '../support/project.js';

function example() {
  return project({
    [MANIFEST]: `
tokenizer: cl100k_base
rules: { flag-unused: off }
vars: { PRODUCT: Acme }
placeholders:
  TICKET: { default: none, maxTokens: 20 }
  OWNER: {}
  TOOL_ONLY: {}
flags:
  can_edit: false
  has_git: { default: true, runtime: true }
  owned: { default: false, runtime: true }
  model: { default: claude, values: [claude, gpt-5], runtime: true }
tools: { bash: { description: bash.md } }
agents:
  coder:
    fragments:
      - main.md
      - { path: git.md, when: has_git }
      - { path: owner.md, when: owned }
      - { path: gpt.md, when: { model: gpt-5 } }
    tools: [bash]`,
    'sources/main.md': '{{PRODUCT}} in {{CWD}}: {{TICKET}}',
    'sources/git.md': 'Git.',
    'sources/owner.md': 'Ask {{OWNER}}.',
    'sources/gpt.md': 'GPT.',
    'sources/bash.md': 'Runs {{TOOL_ONLY}}.',
  });
}

it('prints only the system prompt, with no build and no module target', () => {
  const folder = example();
  const before = folder.contents();
  expect(folder.run('render', 'coder')).toEqual({ status: 0, stdout: `Acme in ${folder.path()}: none\n`, stderr: '' });
  expect(folder.contents()).toEqual(before);
});

it('describes the working folder, and lets --set and --flag overrule it', () => {
  const below = example().commit().inside('below');
  expect(below.run('render', 'coder').stdout).toBe(`Acme in ${below.path()}: none\n\nGit.\n`);
  const values = ['KIMI_WORK_DIR=/x', 'TICKET=a={{CWD}}$&', 'OWNER='].flatMap((each) => ['--set', each]);
  const flags = ['has_git=off', 'owned', 'model=gpt-5'].flatMap((each) => ['--flag', each]);
  expect(below.run('render', 'coder', ...values, ...flags).stdout).toBe('Acme in /x: a={{CWD}}$&\n\nAsk .\n\nGPT.\n');
});

it('takes a flag among the values', () => {
  const folder = example().write({ 'values.json': '{ "owned": true, "OWNER": "Ada" }' });
  expect(folder.run('render', 'coder', '--values', 'values.json').stdout).toContain('Ask Ada.');
});

it("cuts a long value by the runtime's estimate, as an application does, and says so", () => {
  const ticket = 'This is the line\n'.repeat(30);
  const tokens = estimateTokens(ticket);
  const { stdout, stderr } = example().run('render', 'coder', '--set', `TICKET=${ticket}`);
  expect(stdout).toMatch(/line\n\[truncated\]\n$/);
  expect(stderr).toBe(`TICKET was cut: it has an estimated ${tokens} tokens, and its maxTokens is 20.\n`);
  expect(example().json('render', 'coder', '--set', `TICKET=${ticket}`)).toMatchObject({
    text: expect.stringContaining('[truncated]'),
    truncated: [{ placeholder: 'TICKET', tokens, maxTokens: 20 }],
  });
});

it('points at a placeholder that has no value', () => {
  expect(example().json('render', 'coder', '--flag', 'owned')).toMatchObject({
    status: 2,
    text: '',
    diagnostics: [{ file: 'sources/owner.md', line: 1, column: 5, help: 'pass `--set OWNER=VALUE`' }],
  });
});

it.each([
  ['', 'needs an agent'],
  ['codr', 'did you mean `coder`?'],
  ['coder --set TIKET=1', 'did you mean `TICKET`?'],
  ['coder --set TICKET', 'write `--set TICKET=VALUE`'],
  ['coder --set PRODUCT=x', 'filled at build time'],
  ['coder --flag has_gti', 'did you mean `has_git`?'],
  ['coder --flag can_edit', 'decided at build time'],
  ['coder --flag model', 'needs a value'],
  ['coder --flag model=llama', 'its values are claude, gpt-5'],
  ['coder --flag owned=maybe', 'its values are false, true'],
])('refuses `render %s`', (words, advice) => {
  const result = example().run('render', ...words.split(' ').filter(Boolean), '--format', 'github');
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(advice) });
});

it('prints nothing if the sources have an error, or a warning under --strict', () => {
  const folder = example().write({ 'sources/git.md': '{{CDW}}' });
  expect(folder.json('render', 'coder')).toMatchObject({ status: 1, text: '', codes: ['placeholder-unknown'] });
  folder.write({ 'sources/git.md': '{{input}}' });
  expect(folder.run('render', 'coder')).toMatchObject({ status: 0, stdout: expect.stringContaining('Acme') });
  expect(folder.run('render', 'coder', '--strict')).toMatchObject({ status: 1, stdout: '' });
});

it('shows what the application gets if the agent has the module target', () => {
  const folder = project({
    [MANIFEST]: 'agents: { app: { fragments: [a.md, { path: b.md, when: { target: module } }], targets: module } }',
    'sources/a.md': 'A',
    'sources/b.md': 'B',
  });
  expect(folder.run('render', 'app').stdout).toBe('A\n\nB\n');
});

it('says how to write a value of another type', () => {
  const folder = project({
    [MANIFEST]: 'placeholders: { N: { type: number } }\nagents: { a: { fragments: a.md } }',
    'sources/a.md': '{{N}}',
  });
  expect(folder.run('render', 'a', '--set', 'N=three')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('as JSON of that type, such as `3`'),
  });
  expect(folder.run('render', 'a', '--set', 'N=3').stdout).toBe('3\n');
});
