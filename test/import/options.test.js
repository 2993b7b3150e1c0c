import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { claudeAgent, imported } from './helpers.js';

describe('import', () => {
  it('keeps text that would be logic', () => {
    const tags = '{% if a %}A{% endif %} \\{% raw %} \\{{user.name}} {% open';
    const text = `# One\n\n${tags}\n\n    {% else %}\n\n# Two\n\n{{TICKET}} {{TICKET | upper}} ${tags}\n`;
    const made = project({ 'p.md': text });
    imported(made, 'p.md');
    expect(made.prompt('p')).toBe(text);
  });

  it('keeps a setting that looks like a var as it is', () => {
    const text = '---\nname: a\ndescription: Fills {{NAME}}, \\{{CWD}} and ${HOME_DIR}\nhint: <<FILE>>\n---\n\nText.\n';
    const made = project({ '.claude/agents/a.md': text });
    imported(made, '.');
    expect(made.remove('.claude').build().read('.claude/agents/a.md')).toBe(text);
  });

  it('writes nothing in a dry run, and leaves out what is excluded', () => {
    const made = project({ '.claude/agents/a.md': claudeAgent('a', 'A.\n'), '.claude/agents/old-b.md': 'B.\n' });
    const before = made.contents();
    const { stdout } = made.run('import', '.', '--dry-run', '--exclude', 'old-*');
    expect(stdout).toMatch(/^Would import .claude\/agents\/a.md.*\nSkipped .claude\/agents\/old-b.md: `--exclude`/);
    expect([made.contents(), made.has('.promptc')]).toEqual([before, false]);
  });

  it("tells the runtimes apart, and finds a plugin's agents", () => {
    const expected = {
      '.claude/commands/c.md': 'claude-command',
      '.gemini/agents/g.md': 'gemini-agent',
      '.github/agents/h.agent.md': 'copilot-agent',
      'plugins/p/agents/p.md': 'claude-code',
    };
    const files = Object.keys(expected).map((path, index) => [path, claudeAgent(`n${index}`, `Text ${index}.\n`)]);
    const made = project({ ...Object.fromEntries(files), 'plugins/p/.claude-plugin/plugin.json': '{}' });
    expect(Object.fromEntries(imported(made, '.').imported.map(({ from, target }) => [from, target]))).toEqual(
      expected,
    );
  });

  it('takes a folder with only workflows in .github for a folder of sections', () => {
    const made = project({ 'p/1-a.md': 'A.\n', 'p/2-b.md': 'B.\n', 'p/.github/workflows/ci.yml': 'on: push\n' });
    expect(imported(made, 'p').imported).toMatchObject([{ name: 'p' }]);
  });
});
