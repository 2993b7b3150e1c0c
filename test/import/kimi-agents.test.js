import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { MANIFEST, project } from '../support/project.js';
import { imported, kimiAgent, manifestOf, refused } from './helpers.js';

describe('Kimi agents', () => {
  const files = {
    '.kimi/main.yaml': kimiAgent([
      'extend: default',
      'name: main',
      'system_prompt_path: ./system.md',
      'system_prompt_args: { LANG: Go, TONE: calm }',
      'subagents: { helper: { path: sub/helper.yaml, description: Helps } }',
    ]),
    '.kimi/sub/helper.yaml': kimiAgent(['extend: ../main.yaml', 'system_prompt_args: { LANG: Rust }', 'subagents:']),
    '.kimi/system.md': 'Use `${LANG}`, be ${TONE}, on ${KIMI_OS}. Not {{KIMI_OS}} or ${"${"}HOME}.\n',
  };

  test('the extend chain, arguments and subagents carry over', () => {
    const made = project(files);
    expect(imported(made, '.kimi')).toMatchObject({ codes: [], skipped: [] });
    expect(manifestOf(made).agents.helper).toMatchObject({ extends: 'main', vars: { LANG: 'Rust' } });
    expect(made.read('.kimi/sub/helper.md')).toBe(
      'Use `Rust`, be calm, on ${KIMI_OS}. Not {{KIMI_OS}} or ${"${"}HOME}.\n',
    );
    expect(parse(made.read('.kimi/main.yaml')).agent.subagents.helper.path).toBe('./sub/helper.yaml');
    expect(parse(made.read('.kimi/sub/helper.yaml')).agent).toMatchObject({ extend: 'default', subagents: null });
  });

  test.each([
    ['a cycle', 'extend: default', 'extend: sub/helper.yaml', { code: 'extends-cycle', line: 3 }],
    ['a missing prompt', './system.md', './gone.md', { code: 'import-invalid', line: 5, column: 23 }],
    ['broken YAML', 'name: main', 'name: [', { code: 'import-invalid', file: '.kimi/main.yaml' }],
  ])('%s is reported', (_name, from, to, expected) => {
    const made = project(files).edit('.kimi/main.yaml', from, to);
    expect(refused(made, '.kimi/main.yaml').diagnostics[0]).toMatchObject(expected);
  });

  test('an agent left behind that extends a replaced file gets a warning', () => {
    const made = project({ ...files, '.kimi/other.yaml': kimiAgent(['extend: ./main.yaml']) });
    const { diagnostics } = made.json('import', '.kimi/main.yaml');
    expect(diagnostics).toMatchObject([{ code: 'import-incomplete', file: '.kimi/other.yaml' }]);
  });

  test('expressions carry over, with the arguments filled in', () => {
    const made = project({ ...files, '.kimi/system.md': '${LANG | upper} ${KIMI_OS | lower}\n' });
    imported(made, '.kimi/main.yaml');
    expect(made.read('.kimi/system.md')).toBe('${LANG | upper} ${KIMI_OS | lower}\n');
    expect(made.read('.kimi/main.md')).toBe('GO ${KIMI_OS | lower}\n');
  });

  test.each(['{% include "more.md" %}', '{% set LANG = "C" %}${LANG}', '{% for LANG in "ab" %}${LANG}{% endfor %}'])(
    '%s, which no fragment can hold, is reported',
    (text) => {
      const made = project({ ...files, '.kimi/system.md': `Hi.\n${text}\n` });
      expect(refused(made, '.kimi').diagnostics).toMatchObject([
        { code: 'import-invalid', file: '.kimi/system.md', line: 2 },
      ]);
    },
  );

  test('a variable that the manifest makes literal is a mismatch', () => {
    const made = project({ ...files, [MANIFEST]: 'literal: [KIMI_OS]\n' });
    expect(refused(made, '.kimi').diagnostics[0]).toMatchObject({ code: 'import-mismatch', file: '.kimi/system.md' });
  });

  test('a text that would differ is a mismatch', () => {
    const made = project({ ...files, [MANIFEST]: 'literal: [TONE]\n' });
    const { code, message } = refused(made, '.kimi').diagnostics[0];
    expect(code).toBe('import-mismatch');
    expect(message).toMatch(/\$\{TONE\}.* where the original has .*calm/);
  });

  test.each(['extend: default', 'tools: []'])('an empty model or when_to_use is inherited, under %s', (base) => {
    const made = project(files)
      .edit('.kimi/main.yaml', 'extend: default', `${base}\n  model: k2\n  when_to_use: Always`)
      .edit('.kimi/sub/helper.yaml', 'subagents:', 'subagents:\n  model:\n  when_to_use: ~');
    imported(made, '.kimi');
    expect(parse(made.read('.kimi/sub/helper.yaml')).agent).toMatchObject({ model: 'k2', when_to_use: 'Always' });
  });
});
