import { expect, it } from 'vitest';
import { compileFiles, compileHelper, helperFiles } from '../support/targets.js';

it.each([
  ['CLAUDE.md', '@docs/style.md', []],
  ['app/CLAUDE.md', 'See @../docs/style.md', []],
  [['CLAUDE.md', 'AGENTS.md'], '@AGENTS.md', []],
  ['CLAUDE.md', '@AGENTS.md', ['warning link-broken']],
  ['app/CLAUDE.md', '@docs/style.md', ['warning link-broken']],
])('in %j, the import %j gives %j', async (path, text, problems) => {
  const files = { ...helperFiles({ 'agents-md': { path } }, text), 'docs/style.md': 'Tabs.' };
  expect((await compileFiles(files)).problems).toEqual(problems);
});

it.each([
  ['claude-code', 'CLAUDE_PLUGIN_ROOT', '.claude/agents/helper.md'],
  ['skill', 'CLAUDE_SKILL_DIR', '.agents/skills/helper/SKILL.md'],
  ['skill', 'KIMI_SKILL_DIR', '.agents/skills/helper/SKILL.md'],
])('%s knows the variable %s, and another target does not', async (target, name, path) => {
  const text = `Run \${${name}}/go.sh now.\n`;
  const { problems, outputs } = await compileHelper([target], text);
  expect([problems, outputs[path]]).toEqual([[], expect.stringContaining(text)]);
  expect((await compileHelper(['cursor'], text)).problems).toEqual([expect.stringContaining('placeholder-unknown')]);
});
