import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { claudeAgent, imported, kimiAgent, manifestOf } from './helpers.js';

const TYPED = [
  'version: 1.10',
  'build: 007',
  'mask: 0x1F',
  'id: 12345678901234567890',
  'beta: yes',
  'released: 2024-01-02',
  'argument-hint: [x]',
  'shape: {a: b}',
  'about: Fixes #12 and more',
  'issue: #12',
  'nested:',
  '    deep:',
  '    - 1.0',
  '    - room #4',
];
const typed = `${TYPED.join('\n')}\n`;

/** Changes the prompt and builds, so that the file is really written by the target. */
function rebuilt(made, path) {
  const [{ fragments }] = imported(made, '.').imported;
  return made.edit(fragments[0], 'Text', 'Edited').build().read(path);
}

describe('an imported setting that YAML would respell or cut', () => {
  test.each([
    ['.claude/agents/a.md', 'name: a\ndescription: d\n'],
    ['.kimi-code/agents/a.md', 'name: a\ndescription: d\nwhenToUse: For PR #12\n'],
    ['.claude/skills/a/SKILL.md', 'name: a\ndescription: d\n'],
    ['.opencode/agents/a.md', 'options:\n  api: 2.10\n'],
    ['.cursor/rules/a.mdc', 'description: d\nglobs: *.ts\nalwaysApply: false\n'],
  ])('stays as typed in %s', (path, head) => {
    const text = `---\n${head}${typed}---\n\nText.\n`;
    const made = project({ [path]: text.replaceAll('\n', '\r\n') });
    expect(rebuilt(made, path)).toBe(text.replace('Text', 'Edited'));
  });

  test('stays as typed in a Kimi CLI agent', () => {
    const text = kimiAgent(['extend: default', 'name: a', 'system_prompt_path: ./a.md', ...TYPED]);
    const made = project({ '.kimi/a.yaml': text, '.kimi/a.md': 'Text.\n' });
    expect(rebuilt(made, '.kimi/a.yaml')).toBe(text);
  });

  test('goes under verbatim, and other settings do not', () => {
    const settings = 'tools: [Read]\nmodel: opus # the best\nplain: 3\nquoted: "1.10"\nversion: 1.10\n';
    const made = project({ '.claude/agents/a.md': claudeAgent('a', 'Text.\n', settings) });
    imported(made, '.');
    expect(manifestOf(made).agents.a.targets['claude-code']).toEqual({
      tools: ['Read'],
      model: 'opus',
      extra: { plain: 3, quoted: '1.10' },
      verbatim: 'version: 1.10\n',
    });
  });

  test('is written out if it holds an alias, which means nothing alone', () => {
    const made = project({ '.claude/agents/a.md': claudeAgent('a', 'Text.\n', 'one: &x a\ntwo: [*x]\n') });
    expect(rebuilt(made, '.claude/agents/a.md')).toContain('one: a\ntwo:\n  - a\n');
  });

  test('is the description, if that starts with #', () => {
    const made = project({ 'a.mdc': '---\ndescription: #1 rule\n---\nText.\n' });
    imported(made, 'a.mdc');
    expect(manifestOf(made).agents.a.description).toBe('#1 rule');
  });
});

test.each([
  ['opencode', 'just words'],
  ['opencode', 'a: 1\n---\nb: 2'],
  ['opencode', '{ a: 1 }'],
  ['opencode', { a: 1 }],
  ['cursor', 'globs: x'],
])('%s refuses the verbatim %j', (target, verbatim) => {
  const manifest = { agents: { a: { fragments: 'a.md', targets: { [target]: { verbatim } } } } };
  const made = project({ [MANIFEST]: JSON.stringify(manifest), 'sources/a.md': 'A\n' });
  expect(made.json('build').codes).toEqual(['target-invalid']);
});
