// Read each new finding before you change one of these counts.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lint } from 'promptc';
import { describe, expect, it } from 'vitest';
import { CORPUS } from '../support/corpus.js';
import { project } from '../support/project.js';
import { layOutRepository } from '../support/repositories.js';

async function lintIn(made) {
  const { diagnostics, checked } = await lint({ paths: [made.folder] });
  const counts = {};
  for (const { code } of diagnostics) counts[code] = (counts[code] ?? 0) + 1;
  return { diagnostics, summary: [checked.length, counts] };
}

describe('lint on public files', { timeout: 120_000 }, () => {
  it.each([
    ['sentry-javascript', 31, { 'file-unloaded': 2 }],
    ['superpowers', 39, {}],
    ['workers-sdk', 12, { 'file-unloaded': 2, 'link-broken': 1, 'text-loaded-twice': 1 }],
  ])('counts the findings in %s', async (name, ...summary) => {
    expect((await lintIn(layOutRepository(name, project()))).summary).toEqual(summary);
  });

  it.each([
    [
      'cursor-rules',
      '.cursor/rules',
      257,
      { 'fence-unclosed': 9, 'prompt-empty': 1, 'setting-ignored': 1, 'target-invalid': 2, 'text-loaded-twice': 16 },
    ],
    ['claude-agents', '.claude/agents', 158, {}],
  ])('counts the findings in %s', async (name, folder, ...summary) => {
    const made = project();
    cpSync(join(CORPUS, name), made.path(folder), { recursive: true });
    expect((await lintIn(made)).summary).toEqual(summary);
  });

  it('counts the findings in awesome-copilot, and corrects a path in the wrong case', async () => {
    const made = layOutRepository('awesome-copilot', project());
    const { diagnostics, summary } = await lintIn(made);
    expect(summary).toEqual([1372, { 'fence-unclosed': 4, 'link-broken': 4, 'target-invalid': 6 }]);
    expect(diagnostics.filter(({ message }) => message.includes('references/filename.md'))).toEqual([]);

    const skill = made.path('skills/gdpr-compliant/SKILL.md');
    const before = readFileSync(skill, 'utf8');
    expect((await lint({ paths: [skill], fix: true })).fixed).toHaveLength(3);
    expect(readFileSync(skill, 'utf8')).toBe(before.replaceAll('references/security.md', 'references/Security.md'));
  });
});
