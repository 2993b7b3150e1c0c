import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { claudeAgent, imported, manifestOf } from './helpers.js';

describe('an existing project', () => {
  test('keeps its comments, layout, fragments and outputs', () => {
    const head =
      "# Ours\r\nsources: text   # here\r\nvars: {OS: Plan 9, WHO: me}\r\nagents:\r\n    p:\r\n        fragments: [ '**/*.md' ] # all\r\n";
    const tail = '\r\n# Last\r\noutDir: dist\r\n';
    const made = project({ [MANIFEST]: head + tail, 'text/p-2/intro.md': '{{OS}} {{WHO}} `{{TICKET}}`\n' }).build();
    const text = '{{OS}} {{WHO}} {{TICKET}}\n';
    expect(imported(made.write({ 'p.md': text }), 'p.md').imported[0].name).toBe('p-2');
    expect(made.read(MANIFEST).startsWith(head)).toBe(true);
    expect(made.read(MANIFEST).endsWith(tail)).toBe(true);
    expect(made.prompt('p')).toBe('Plan 9 me `{{TICKET}}`\n');
    expect(made.prompt('p-2')).toBe(text);
  });

  test.each([
    'agents: { a: { fragments: a.md } } # note\n',
    '{"agents": {"a": {"fragments": "a.md"}}}',
    'agents: {} # note\nplaceholders:\n',
    'agents:\n  a: &a\n    fragments:\n    - a.md\n  b: *a\n...\n',
    '# note',
  ])('takes new entries in %j', (manifest) => {
    const made = project({ [MANIFEST]: manifest, 'sources/a.md': 'A\n', 'p.md': '{{TICKET}}\n' });
    imported(made, 'p.md');
    expect(manifestOf(made)).toMatchObject({
      placeholders: { TICKET: {} },
      agents: { p: { fragments: ['p/intro.md'] } },
    });
    expect(made.read(MANIFEST).includes('# note')).toBe(manifest.includes('# note'));
  });

  test('has its root respected and its identical fragments reused', () => {
    const outer = project({
      [`prompts/${MANIFEST}`]: 'root: ..\nagents:\n  a:\n    fragments: care.md\n',
      'prompts/sources/care.md': '# Safety\n\nCare.\n',
      'AGENTS.md': 'Hi.\n\n# Safety\n\nCare.',
    }).commit();
    const made = outer.inside('prompts');
    expect(imported(made, '../AGENTS.md').replaces).toEqual(['../AGENTS.md']);
    expect(manifestOf(made).agents['agents-md'].fragments).toEqual(['agents-md/intro.md', 'care.md']);
  });

  test('keeps as text a name that one of its agents has as text', () => {
    const made = project({ [MANIFEST]: 'agents: { a: { fragments: a.md } }', 'sources/a.md': 'Use {{name}} in Vue.' });
    expect(imported(made.write({ 'p.md': 'Hi {{name}}' }), 'p.md').placeholders).toEqual([]);
    expect(made.run('render', 'a').stdout).toBe('Use {{name}} in Vue.\n');
  });

  test('lends a fragment that differs only in its outer blank lines', () => {
    const made = project({ [MANIFEST]: 'agents: { a: { fragments: a.md } }', 'sources/a.md': '# Care\n\nc\n\n\n' });
    imported(made.write({ 'p.md': '# Care\n\nc\n\n# More\n' }), 'p.md');
    expect(manifestOf(made).agents.p.fragments).toEqual(['a.md', 'p/more.md']);
  });

  test('warns when an original that it has already comes with other settings', () => {
    const made = project({ 'old/a.md': claudeAgent('a', 'A\n', 'tools: Read, Bash\nnovel: 1\n') });
    imported(made, 'old');
    expect(made.json('import', 'old').codes).toEqual([]);
    expect(made.edit('old/a.md', ', Bash', '').json('import', 'old').codes).toEqual(['import-incomplete']);
  });

  test('is left as it is by a second import, before or after a build', () => {
    const made = project({ 'p.md': 'P\n', '.claude/agents/a.md': claudeAgent('a', '\nA\n') });
    made.run('import', 'p.md', '.claude');
    for (const prepare of [() => made, () => made.build()]) {
      const before = prepare().contents();
      expect(made.json('import', 'p.md', '.claude')).toMatchObject({ status: 0, codes: [], imported: [] });
      expect(made.contents()).toEqual(before);
    }
  });

  test.each([
    ['off', true, []],
    ['warning', false, ['warning']],
    ['error', false, ['error']],
  ])("applies the rule level %s to import's own warnings", (level, ok, severities) => {
    const made = project({ [MANIFEST]: `rules: { import-incomplete: ${level} }\n`, 'a.md': '---\ntitle: x\n---\nA\n' });
    const result = made.json('import', 'a.md', '--strict');
    expect([result.ok, result.diagnostics.map(({ severity }) => severity)]).toEqual([ok, severities]);
    expect(made.has('sources/a/intro.md')).toBe(ok);
  });
});
