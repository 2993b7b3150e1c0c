import { expect, it } from 'vitest';
import { compileHelper, FILES, splitFrontmatter } from '../support/targets.js';

const agent = { globs: ['src/**/*.{ts,tsx}', 'docs/*.md, test/**'] };
const INSTRUCTIONS = '.github/instructions/helper.instructions.md';
const RULE = '.claude/rules/helper.md';
const CLAUDE_SKILL = '.claude/skills/helper/SKILL.md';

it("an agent's globs are written as each runtime spells them", async () => {
  const targets = {
    cursor: {},
    'copilot-instructions': {},
    'claude-rule': {},
    skill: { path: [FILES.skill, CLAUDE_SKILL] },
  };
  const { outputs, problems } = await compileHelper(targets, undefined, { agent });
  const settingsIn = (path) => splitFrontmatter(outputs[path]).settings;
  const expanded = 'src/**/*.ts,src/**/*.tsx,docs/*.md,test/**';
  const list = ['src/**/*.{ts,tsx}', 'docs/*.md', 'test/**'];
  expect(problems).toEqual([]);
  expect(outputs[FILES.cursor]).toContain(`\nglobs: ${expanded}\n`);
  expect(settingsIn(INSTRUCTIONS).applyTo).toBe(expanded);
  expect([RULE, CLAUDE_SKILL, FILES.skill].map((path) => settingsIn(path).paths)).toEqual([list, list, undefined]);
});

it("a target's own globs take their place, and an empty list writes none", async () => {
  const targets = { cursor: { globs: 'a' }, 'copilot-instructions': { applyTo: [] }, 'claude-rule': { paths: [] } };
  const { outputs } = await compileHelper(targets, undefined, { agent });
  expect(outputs[FILES.cursor]).toContain('\nglobs: a\n');
  for (const path of [INSTRUCTIONS, RULE])
    expect(splitFrontmatter(outputs[path]).settings).toEqual({ description: 'Helps' });
});
