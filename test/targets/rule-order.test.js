import { expect, it } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { compileFiles, splitFrontmatter } from '../support/targets.js';

/** OpenCode's settings for the last of a line of agents, as JSON, in which order counts. */
async function inherited(...generations) {
  const agents = generations.map((opencode, index) => [
    `a${index}`,
    { ...(index ? { extends: `a${index - 1}` } : { fragments: 'a.md' }), targets: { opencode } },
  ]);
  const manifest = JSON.stringify({ agents: Object.fromEntries(agents) });
  const { outputs } = await compileFiles({ [MANIFEST]: manifest, 'sources/a.md': 'Hi' });
  return JSON.stringify(splitFrontmatter(outputs[`.opencode/agents/a${agents.length - 1}.md`]).settings);
}

const bash = (rules) => ({
  permission: { bash: Object.fromEntries(rules.split(', ').map((rule) => rule.split('='))) },
});

it.each([
  ["the child's order holds", 'git push *=deny', '*=allow, git push *=deny', '*=allow, git push *=deny'],
  ["a child's exception follows its deny", 'ls=allow', '*=deny, ls=allow', '*=deny, ls=allow'],
  ['`git *` matches a bare `git`', 'git=deny', 'git *=allow, git=deny', 'git *=allow, git=deny'],
  ['patterns can meet in the middle', '*.env=deny', 'cat *=allow, *.env=deny', 'cat *=allow, *.env=deny'],
  ['a restated rule stays before a deny', '*=ask, rm *=deny', '*=allow', '*=allow, rm *=deny'],
  [
    'no rule moves past a deny',
    'git *=ask, git push *=deny',
    '*=ask, git *=allow',
    '*=ask, git *=allow, git push *=deny',
  ],
  ['an inherited deny never moves up', '*=ask, rm *=deny', 'rm *=deny, *=allow', '*=allow, rm *=deny'],
  ['rules that share no text stay', 'rm *=deny', 'ls *=allow, rm *=deny', 'rm *=deny, ls *=allow'],
  ['rules that agree stay', 'ls=allow', '*=allow, ls=allow', 'ls=allow, *=allow'],
])('%s', async (_title, parent, child, expected) => {
  expect(await inherited(bash(parent), bash(child))).toBe(JSON.stringify(bash(expected)));
});

it('the order holds among tools too, and for a grandchild', async () => {
  const child = { permission: { '*': 'allow', edit: 'deny' }, tools: { 'mcp_*': true, mcp_drop: false } };
  const parent = { permission: { edit: 'deny' }, tools: { mcp_drop: false } };
  expect(await inherited(parent, child, { mode: 'all' })).toBe(JSON.stringify({ ...child, mode: 'all' }));
});

it('other maps keep the inherited order', async () => {
  expect(await inherited({ options: { a: 1 } }, { options: { '*': 2, a: 3 } })).toBe('{"options":{"a":3,"*":2}}');
});
