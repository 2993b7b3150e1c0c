import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { claudeAgent, imported, refused } from './helpers.js';

describe('files that git ignores', () => {
  test('private files and files that are no agents are skipped, and the rest is imported', () => {
    const made = project({
      'AGENTS.md': 'One.\n',
      '.gitignore': 'CLAUDE.local.md\n',
      'CLAUDE.local.md': 'Private.\n',
      '.claude/agents/notes.md': 'To do.\n',
      '.cursorrules': 'Old.\n',
      'notes.txt': Buffer.from('café', 'latin1'),
    }).commit();
    const { imported: agents, skipped } = imported(made, '.');
    expect(agents.map(({ from }) => from)).toEqual(['AGENTS.md']);
    expect(skipped.map(({ path }) => path).sort()).toEqual([
      '.claude/agents/notes.md',
      '.cursorrules',
      'CLAUDE.local.md',
      'notes.txt',
    ]);
    expect(imported(made, 'CLAUDE.local.md').imported).toHaveLength(1);
  });

  const files = {
    '.gitignore': 'secret.md\nvendor\n',
    '.claude/agents/open.md': claudeAgent('open', 'Open.\n'),
    '.claude/agents/secret.md': claudeAgent('secret', 'Private.\n'),
  };
  const team = { 'team/a.md': claudeAgent('a', 'A.\n'), 'team/secret.md': claudeAgent('mine', 'Private.\n') };
  const namesIn = (result) => result.imported.map(({ name }) => name).sort();

  test('are skipped beside a linked folder, and inside it', () => {
    const made = project({ ...files, ...team });
    symlinkSync('../../team', made.path('.claude/agents/linked'));
    const result = imported(made.commit(), '.claude');
    expect(namesIn(result)).toEqual(['a', 'open']);
    expect(result.skipped.map(({ path }) => path)).toEqual([
      '.claude/agents/linked/secret.md',
      '.claude/agents/secret.md',
    ]);
  });

  test('are skipped beside a link that leads out of the repository', () => {
    const outer = project({ 'team/a.md': team['team/a.md'] });
    const made = outer.inside('repository').write(files);
    symlinkSync(outer.path('team'), made.path('.claude/agents/linked'));
    const result = imported(made.commit(), '.');
    expect(namesIn(result)).toEqual(['open']);
    expect(result.skipped.map(({ reason }) => reason).join()).toMatch(/git ignores it.*a link leads out/);
  });

  test.each([
    ['an ignored link', '../../team', 'vendor'],
    ['a link to an ignored file', '../../team/secret.md', 'a.md'],
  ])('include what is behind %s', (_name, target, link) => {
    const made = project({ ...files, ...team });
    symlinkSync(target, made.path(`.claude/agents/${link}`));
    expect(namesIn(imported(made.commit(), '.claude'))).toEqual(['open']);
  });

  test('are skipped beside a submodule, and inside it by its own rules', () => {
    const made = project(files);
    made
      .inside('.claude/agents/module')
      .write({ ...team, '.gitignore': 'secret.md\n' })
      .commit();
    expect(namesIn(imported(made.commit(), '.'))).toEqual(['a', 'open']);
  });

  test('are skipped in a repository that another one ignores', () => {
    const made = project({ '.gitignore': '*\n' }).commit().inside('work').write(files).commit();
    expect(namesIn(imported(made, '.'))).toEqual(['open']);
  });

  test('are imported from an ignored folder that is named', () => {
    const made = project({ '.gitignore': 'vendor\n', 'vendor/a.md': team['team/a.md'] }).commit();
    expect(namesIn(imported(made, 'vendor'))).toEqual(['a']);
  });

  test('stop the import of a folder if git fails, but not that of a named file', () => {
    const made = project(files).commit().write({ '.git/index': 'broken' });
    expect(refused(made, '.').diagnostics).toMatchObject([
      { code: 'io-error', message: expect.stringContaining('index') },
    ]);
    expect(namesIn(made.json('import', '.claude/agents/open.md'))).toEqual(['open']);
  });
});
