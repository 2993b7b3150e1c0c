import { lint } from 'promptc';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { check } from '../support/rules.js';

const LONG =
  'Read the code and its tests before you change anything, and say plainly what you changed, what you did not change, and why not.\n';
const lintFile = async (path, text) => (await lint({ paths: [project({ [path]: text }).folder] })).diagnostics;

describe('lint reports a mistake once', () => {
  test.each([
    ['a missing import', 'GEMINI.md', 'Read @docs/gone.md now.\n', 'warning target-invalid'],
    ['a missing import', 'CLAUDE.md', 'Read @docs/gone.md now.\n', 'warning link-broken'],
    [
      'a comment above the settings',
      '.claude/agents/a.md',
      '<!-- c -->\n---\nname: a\ndescription: Helps\n---\nHi.\n',
      'error frontmatter-misplaced',
    ],
    ['a glob with braces', '.cursor/rules/a.mdc', '---\nglobs: **/*.{ts,js}\n---\nHi.\n', 'warning target-invalid'],
    [
      'a value of the wrong kind',
      'skills/a/SKILL.md',
      '---\nname: a\ndescription: Helps\nmetadata: { a: [b] }\n---\nHi.\n',
      'warning target-invalid',
    ],
    ['a paragraph pasted twice', 'AGENTS.md', `${LONG}\n${LONG}`, 'warning text-duplicate'],
  ])('with a help: %s in %s', async (_what, path, text, expected) => {
    const diagnostics = await lintFile(path, text);
    expect(diagnostics.map(({ severity, code }) => `${severity} ${code}`)).toEqual([expected]);
    expect(diagnostics[0].help).toBeTruthy();
  });
});

describe('text that is meant as it stands', () => {
  test.each([
    ['a paragraph restated in a later step', `${LONG}\n## Step 2\n\n${LONG}`],
    ["another engine's code", '{% macro name(x) %}\n{{ x | trim }}\n{% endmacro %}\n'],
  ])('is passed over: %s', async (_what, text) => expect(await lintFile('AGENTS.md', text)).toEqual([]));

  test('does not cover a copy in another fragment', async () => {
    const files = { 'sources/b.md': `## More\n\n${LONG}` };
    expect(await check('agents: { a: { fragments: [a.md, b.md] } }', LONG, files)).toMatchObject([
      { code: 'text-duplicate', file: 'sources/b.md' },
    ]);
  });
});
