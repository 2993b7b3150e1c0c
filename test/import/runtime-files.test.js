import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LOCK, project } from '../support/project.js';
import { bodyOf, claudeAgent, imported, manifestOf } from './helpers.js';

describe("runtimes' files", () => {
  const files = {
    '.claude/agents/team/Reviewer.md': claudeAgent(
      'code-reviewer',
      '\nReview {{CWD}}.\n',
      'tools: Read, Grep\nnovel: 3\n',
    ),
    '.claude/commands/fix.md': claudeAgent('fix', 'A command.\n'),
    '.claude/output-styles/terse.md': claudeAgent('terse', 'A style.\n'),
    '.cursor/rules/ts rules.mdc':
      '---\ndescription: Types: strict\nglobs: **/*.ts,*.tsx\nalwaysApply: true\n---\nRule.\n',
    '.opencode/agent/docs.md': '---\nmode: subagent\ntemperature: 0.10\ntools:\n  bash: false\n---\nWrite.\n',
    '.kimi-code/agents/scout.md': claudeAgent('scout', '\nIn ${cwd} or `${cwd}`, not {{cwd}}. ${base_prompt}\n'),
    '.agents/skills/pdf/SKILL.md': claudeAgent('pdf', 'Read PDFs.\n', 'metadata:\n  version: 1.0\n'),
    '.agents/skills/pdf/reference.md': 'Not a prompt.\n',
    'AGENTS.md': '\ufeff# Rules\r\n\r\nTest.\r\n\r\n',
    'web/CLAUDE.md': 'Use ${OS}.',
    'docs/guide.md': '# Not a prompt\n',
  };

  test("a project's files are rebuilt in their places, with backups and no --force", () => {
    const made = project(files);
    chmodSync(made.path('AGENTS.md'), 0o444);
    const result = made.json('import', '.');
    expect(result.codes).toEqual([]);
    expect(made.contents()).toMatchObject(files);
    expect(Object.fromEntries(result.imported.map(({ name, target }) => [name, target]))).toEqual({
      'code-reviewer': 'claude-code',
      'ts-rules': 'cursor',
      fix: 'claude-command',
      docs: 'opencode',
      scout: 'kimi-code',
      pdf: 'skill',
      'agents-md': 'agents-md',
      'web-claude-md': 'agents-md',
    });
    expect(result.skipped.map(({ path }) => path)).toEqual(['.claude/output-styles/terse.md']);

    const { backups, codes } = made.json('build');
    expect(codes).toEqual([]);
    expect(backups.map(({ path }) => path).sort()).toEqual(result.replaces.toSorted());
    expect(result.replaces).toContain('AGENTS.md');
    for (const { path, copy } of backups) expect(made.read(copy)).toBe(files[path]);
    for (const path of ['.claude/agents/team/Reviewer.md', '.kimi-code/agents/scout.md'])
      expect(made.read(path)).toBe(files[path]);
    expect(made.read('.cursor/rules/ts rules.mdc')).toContain('globs: **/*.ts,*.tsx\nalwaysApply: true\n');
    expect(made.read('.opencode/agent/docs.md')).toContain('temperature: 0.1\ntools:\n  bash: false\n');
    expect(made.read('.agents/skills/pdf/SKILL.md')).toContain('version: "1.0"');
    expect(made.read(LOCK)).not.toContain('imported');
    expect(made.run('check').status).toBe(0);
  });

  test('an original that is edited after the import is protected again', () => {
    const made = project({ 'AGENTS.md': 'One.' });
    made.run('import', 'AGENTS.md');
    expect(made.write({ 'AGENTS.md': 'Two.' }).json('build').codes).toEqual(['output-modified']);
  });

  test('the first build needs no --force, even if a fragment is edited before it', () => {
    const made = project({ 'AGENTS.md': 'One.\n' });
    expect(made.json('import', 'AGENTS.md').replaces).toEqual([]);
    expect(made.edit('sources/agents-md/intro.md', 'One', 'Two').build().read('AGENTS.md')).toBe('Two.\n');
  });

  test("a skill keeps Claude Code's own settings, arguments and commands", () => {
    const text = claudeAgent('pr', '\nReview $ARGUMENTS: !`git diff`\n', 'disable-model-invocation: true\n');
    const made = project({ '.claude/skills/pr/SKILL.md': text });
    expect(imported(made, '.').codes).toEqual([]);
    expect(made.read('.claude/skills/pr/SKILL.md')).toBe(text);
  });

  test("a skill's arguments do not allow it commands", () => {
    const made = project({ '.agents/skills/s/SKILL.md': claudeAgent('s', 'Costs $5.\n') });
    imported(made, '.');
    expect(made.edit('sources/s/intro.md', 'Costs', '!`ls` costs').json('build').codes).toEqual(['target-invalid']);
  });

  test('a description keeps what follows a #', () => {
    const made = project({ 'a.mdc': '---\ndescription: Rules for #hash tags\n---\nRule.\n' });
    imported(made, 'a.mdc');
    expect(manifestOf(made).agents.a.description).toBe('Rules for #hash tags');
  });

  test("a new manifest in a subfolder rebuilds the repository's own files", () => {
    const outer = project({ '.claude/agents/a.md': claudeAgent('a', 'One.\n') }).commit();
    const made = outer.inside('prompts');
    expect(imported(made, '../.claude').codes).toEqual([]);
    made.edit('sources/a/intro.md', 'One', 'Two').build();
    expect([outer.read('.claude/agents/a.md'), made.has('.claude')]).toEqual([claudeAgent('a', '\nTwo.\n'), false]);
  });

  test('originals outside the working folder stay as they are', () => {
    const text = claudeAgent('Bad Name', '\n---\nname: not frontmatter\n---\nText.\n');
    const outer = project({ 'old/a.md': text });
    const made = outer.inside('new');
    expect(imported(made, '../old').codes).toEqual([]);
    expect(made.read('.claude/agents/a.md')).toBe(text);
    expect(outer.read('old/a.md')).toBe(text);
  });

  test('a file and a link to it are one agent', () => {
    const made = project({ 'AGENTS.md': 'One.\n' });
    symlinkSync('AGENTS.md', made.path('CLAUDE.md'));
    expect(imported(made, '.').imported).toHaveLength(1);
  });

  test('identical sections become one fragment, whatever blank lines follow them', () => {
    const made = project({
      'in/a.md': claudeAgent('a', 'A.\n\n# Safety\n\nCare.\n'),
      'in/b.md': claudeAgent('b', '# Safety\n\nCare.\n\n\n# B\n# C\n'),
    });
    expect(imported(made, 'in').shared).toEqual(['sources/shared/safety.md']);
    for (const name of ['a', 'b']) expect(made.prompt(name)).toBe(bodyOf(made.read(`in/${name}.md`)));
  });
});
