import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { claudeAgent, imported, manifestOf, refused } from './helpers.js';

describe('bad input', () => {
  test.each([
    ['a missing path', {}, 'gone', 2, { code: 'io-error' }],
    ['a binary file', { 'a.md': Buffer.from([65, 0, 255]) }, 'a.md', 1, { code: 'encoding-invalid', file: 'a.md' }],
    ['a folder without prompts', { 'in/LICENSE': 'x' }, 'in', 1, { code: 'import-invalid' }],
    ['open frontmatter', { 'a.md': '---\nname: a\n' }, 'a.md', 1, { code: 'frontmatter-invalid', line: 1 }],
    ['other YAML', { 'a.yaml': 'on: push\n' }, 'a.yaml', 1, { code: 'import-invalid', file: 'a.yaml' }],
    ['a broken manifest', { 'a.md': 'A', [MANIFEST]: 'agents: [' }, 'a.md', 1, { code: 'manifest-invalid' }],
    [
      'text that the compiler refuses',
      { [MANIFEST]: 'rules: { hidden-character: error }', 's/SKILL.md': claudeAgent('s', 'A\n\n# B\n\nRun \u202e\n') },
      's',
      1,
      { code: 'hidden-character', file: 's/SKILL.md', line: 9 },
    ],
    [
      'another file in the way',
      { 'a.md': claudeAgent('a', 'A\n'), '.claude/agents/a.md': 'Mine.\n' },
      'a.md',
      1,
      { code: 'output-conflict', file: '.claude/agents/a.md' },
    ],
  ])('%s is reported, and nothing is written', (_name, files, path, status, expected) => {
    const made = project(files);
    expect(refused(made, path)).toMatchObject({ status, diagnostics: [expected] });
    expect(made.has('.promptc')).toBe(false);
  });

  test('no path is bad usage', () => {
    expect(project().json('import')).toMatchObject({ status: 2, codes: ['usage-invalid'] });
  });

  test('with --strict a warning stops the import', () => {
    expect(refused(project({ 'a.md': '---\ntitle: x\n---\nA\n' }), 'a.md', '--strict').codes).toEqual([
      'import-incomplete',
    ]);
  });

  test('a description that runs over unindented lines is one error in each file, whose help works', () => {
    const example = '<example>\nContext: A change is ready.\nuser: "Review it"\nassistant: "I will"\n</example>\n';
    const description = `Use this agent. Examples:\nContext: none\n\n${example}\n${example}`;
    const agent = (name, value) => `---\nname: ${name}\ndescription: ${value}model: opus\n---\nText.\n`;
    const made = project({
      '.claude/agents/a.md': agent('a', description),
      '.claude/agents/b.md': agent('b', 'Reviews code\nand tests.\n'),
      '.claude/agents/good.md': claudeAgent('good', 'Good.\n'),
    });
    const error = { code: 'frontmatter-invalid', line: 3, help: expect.stringContaining('`description: |`') };
    expect(refused(made, '.').diagnostics).toMatchObject([
      { ...error, file: '.claude/agents/a.md' },
      { ...error, file: '.claude/agents/b.md' },
    ]);
    const indented = `|\n${description.replace(/^(?=.)/gm, '  ')}`;
    made.write({ '.claude/agents/a.md': agent('a', indented) }).remove('.claude/agents/b.md');
    expect(imported(made, '.').imported).toHaveLength(2);
    expect(manifestOf(made).agents.a.description).toBe(description.trim());
  });

  test('any other broken frontmatter is one error with help', () => {
    const made = project({ 'a.md': claudeAgent('a', 'A\n', 'model: a\nmodel: b\ncolor: a\ncolor: b\n') });
    expect(refused(made, 'a.md').diagnostics).toMatchObject([{ line: 5, help: 'remove or rename one' }]);
  });
});
