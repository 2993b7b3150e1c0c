import { countTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

const FILES = {
  [MANIFEST]: `sources: [shared, sources]
vars:
  PRODUCT: Acme
placeholders: { TICKET: { maxTokens: 50 } }
flags: { has_git: { runtime: true } }
tools: { bash: bash.md }
agents:
  a:
    fragments:
      - core/*.md
      - { path: git.md, when: has_git }
      - { path: env.md, replace: old }
      - { path: none.md, optional: true }
    omit: tone
    tools: bash
    budget: { total: 1000, core: 100 }
`,
  'shared/core/identity.md': '---\nname: x\n---\n# Identity\n\n{file:../parts/outer.md}\n',
  'shared/core/old.md': 'Old.',
  'shared/core/tone.md': 'Tone.',
  'sources/parts/outer.md': '{file:inner.md}',
  'sources/parts/inner.md': '\nYou work on {{PRODUCT}}.\n',
  'sources/git.md': 'Use git.',
  'sources/env.md': 'The ticket is {{TICKET}}.',
  'sources/bash.md': 'Runs a command.',
};

test('lists the sections, what is left out and why, the budgets and the cacheable prefix', () => {
  const app = project(FILES).build();
  const text = app.prompt('a');
  const { explanation } = app.json('explain', 'a');
  expect(explanation).toMatchObject({
    tokens: countTokens(text),
    sections: [
      { section: 'identity', file: 'shared/core/identity.md', layer: 'shared', category: 'core', line: 1 },
      { section: 'env', layer: 'sources', line: 5, reserved: 50 },
    ],
    leftOut: [
      { file: 'shared/core/old.md', reason: 'replaced by env.md' },
      { file: 'shared/core/tone.md', reason: 'omitted' },
      { file: 'sources/git.md', reason: 'only when has_git (decided at run time)' },
      { file: 'none.md', reason: 'optional, and matches no file' },
    ],
    tools: [{ name: 'bash', tokens: 4 }],
    budgets: [
      { category: 'total', used: countTokens(`${text}Use git.\n\n`) + 4 + 50, worstCase: 'has_git=true' },
      { category: 'core' },
    ],
    cacheablePrefix: {
      tokens: countTokens(text.slice(0, text.indexOf(' {{'))),
      endsAt: { placeholder: 'TICKET', file: 'sources/env.md', line: 1 },
    },
  });
  expect(app.run('explain', 'a').stdout).toMatch(/core +█+░+ +9 +of 100/);
});

test('still explains an agent that is over its budget', () => {
  const { status, stdout } = project(FILES).edit(MANIFEST, 'core: 100', 'core: 4').run('explain', 'a');
  expect([status, stdout]).toEqual([1, expect.stringContaining('5 over')]);
});

test('traces a line through includes and vars', () => {
  const app = project(FILES);
  const includedAt = [
    { file: 'sources/parts/outer.md', line: 1 },
    { file: 'shared/core/identity.md', line: 6 },
  ];
  expect(app.json('explain', 'a:3').blame.origins).toMatchObject([
    { text: 'You work on ', file: 'sources/parts/inner.md', line: 2, column: 1, includedAt },
    { text: 'Acme', name: 'PRODUCT', line: 2, column: 13, definedAt: { file: MANIFEST, line: 3 } },
    { text: '.', column: 24 },
  ]);
  expect(app.run('explain', 'a:1').stdout).toBe('a:1  # Identity\n│ shared/core/identity.md:4:1\n');
  expect(app.run('explain', 'a:4').stdout).toContain('the separator');
});
