import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { imported, manifestOf } from './helpers.js';

describe('a folder of sections', () => {
  const sections = { 'bot/10-end.md': 'End.\n', 'bot/2-agent_role.xml': '<role>\n', 'bot/README.md': 'About\n' };

  test('is joined in natural order', () => {
    const made = project(sections);
    expect(imported(made, 'bot').skipped).toEqual([{ path: 'bot/README.md', reason: 'not a prompt' }]);
    expect(made.prompt('bot')).toBe('<role>\n\nEnd.\n');
  });

  test('takes its order and separator from a template', () => {
    const made = project({ ...sections, 'bot/template.md': '{{END}}\n====\n{{AGENT_ROLE}}\n', 'bot/spare.md': 'x' });
    expect(imported(made, 'bot').skipped).toContainEqual({ path: 'bot/spare.md', reason: 'no template names it' });
    expect(manifestOf(made).agents.bot).toMatchObject({ sections: ['end', 'agent_role'], separator: '\n====\n' });
    expect(made.prompt('bot')).toBe('End.\n\n====\n<role>\n');
  });

  test('points out a misspelt name in the template', () => {
    const made = project({ ...sections, 'bot/tools.md': 'T', 'bot/template.md': '{{END}}{{AGENT_ROLE}}{{TOOL}}' });
    expect(imported(made, 'bot').diagnostics).toMatchObject([{ column: 22, help: 'did you mean `{{TOOLS}}`?' }]);
  });

  test('warns if it joins several folders', () => {
    expect(imported(project({ ...sections, 'bot/more/x.md': 'X' }), 'bot').codes).toEqual(['import-incomplete']);
  });

  test('keeps the prose of a template that is given beside it', () => {
    const made = project({ ...sections, 'main.txt': 'Hi {{USER}}.\n{{AGENT_ROLE}}\n```\n{{END}}```\nBye.\n' });
    imported(made, 'main.txt', 'bot');
    expect(made.prompt('main')).toBe('Hi {{USER}}.\n<role>\n\n```\nEnd.\n```\nBye.\n');
  });
});
