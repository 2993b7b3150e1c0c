import { describe, expect, test } from 'vitest';
import { check, found } from '../support/rules.js';

const FLAG = 'flags: { fast: { runtime: true } }\n';
const agent = (keys, name = 'a') => `  ${name}: { description: Helps, ${keys} }\n`;
const listing = (targets, name) => agent(`fragments: [a.md], targets: [${targets}]`, name);

describe('text-unreachable', () => {
  test('reports a fragment for a target that none of its agents has', async () => {
    const keys = 'fragments: [a.md, { path: b.md, when: { target: claude-code } }], targets: [agents-md]';
    const files = { 'sources/b.md': 'More.' };
    expect(found(await check(`agents:\n${agent(keys)}`, 'Go.', files))).toEqual(['text-unreachable target']);
    const withHeir = `agents:\n${agent(keys)}  b: { extends: a, targets: { agents-md: null, claude-code: {} } }\n`;
    expect(await check(withHeir, 'Go.', files)).toEqual([]);
  });

  test('is silent on what a build-time flag switches off', async () => {
    const keys = 'fragments: [a.md, { path: b.md, when: beta }]';
    const text = 'Go.{% if beta and fast %} A{% if fast %}!{% endif %}{% endif %}';
    const manifest = `flags: { beta: false, fast: { runtime: true } }\nagents:\n${agent(keys)}`;
    expect(await check(manifest, text, { 'sources/b.md': 'More.' })).toEqual([]);
  });

  test('reports a branch that an earlier one leaves nothing to', async () => {
    const diagnostics = await check(
      `${FLAG}agents:\n${listing('module')}`,
      'Go.{% if fast %}A{% elif fast %}B{% endif %}',
    );
    expect(found(diagnostics)).toEqual(['text-unreachable {% elif fast %}']);
  });

  test('reports run-time text once, unless a program renders it', async () => {
    const text = 'Go.{% if fast %} Hurry{% if fast %}!{% endif %}{% endif %}';
    expect(await check(`${FLAG}agents:\n${listing('claude-code')}`, text)).toMatchObject([
      { code: 'text-unreachable', column: 4, message: 'this text needs `fast`, which never holds in claude-code' },
    ]);
    expect(await check(`${FLAG}agents:\n${listing('claude-code, module')}`, text)).toEqual([]);
    expect(await check(`${FLAG}agents:\n${listing('claude-code')}${listing('module', 'b')}`, text)).toEqual([]);
  });

  test('knows what a runtime tests itself, and what is meant for system_prompt.md', async () => {
    const text = 'Go.{% if OS == "Windows" %} A{% endif %}{% if target != "kimi-cli" %} B{% endif %}';
    expect(await check(`agents:\n${listing('kimi-cli')}`, text)).toEqual([]);
  });

  test('is silent on text that tests for the value that it needs', async () => {
    const manifest = `placeholders: { NOTES: { list: true } }\nagents:\n${listing('agents-md')}`;
    const text = 'Go.{% if CWD %} In {{CWD}}.{% endif %}{% if NOTES %}{% for n in NOTES %}{{n}}{% endfor %}{% endif %}';
    expect(await check(manifest, text)).toEqual([]);
  });

  test('reports a reminder that no target holds', async () => {
    const manifest = `reminders: { r: r.md }\nagents:\n${agent('fragments: [a.md], reminders: [r], targets: [agents-md]')}`;
    expect(found(await check(manifest, 'Go.', { 'sources/r.md': 'Go on.' }))).toEqual(['text-unreachable r']);
  });
});

describe('unused names', () => {
  const declared = `${FLAG}placeholders: { TICKET: { default: none } }\n`;

  test('are reported where they are declared', async () => {
    const diagnostics = await check(
      `${declared}agents:\n${agent('fragments: [a.md], flags: { fast: true }')}`,
      'A \\{{TICKET}}.',
    );
    expect(found(diagnostics)).toEqual(['flag-unused fast', 'placeholder-unused TICKET']);
  });

  test('do not include those that only a condition or an abstract agent uses', async () => {
    const base = agent('abstract: true, fragments: [{ path: a.md, when: fast, unless: { has: TICKET } }]', 'base');
    expect(await check(`${declared}agents:\n${base}${agent('fragments: [a.md]')}`)).toEqual([]);
  });
});
