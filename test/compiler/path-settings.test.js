import { expect, it } from 'vitest';
import { compileHelper } from '../support/targets.js';

it.each([
  [[], { outDir: false }],
  [[], { root: false }],
  [[], { sources: ['sources', false] }],
  [[], { tools: { t: false } }],
  [[], { tools: { t: { description: 'a.md', schema: false } } }],
  [[], { reminders: { r: { path: true } } }],
  [[], { agent: { fragments: ['a.md', false] } }],
  [{ 'agents-md': { path: false } }, {}],
  [{ 'kimi-cli': { subagents: { s: { path: false, description: 'S' } } } }, {}],
])('true or false is no path: %j %j', async (targets, settings) => {
  const { diagnostics } = await compileHelper(targets, 'Hi', settings);
  expect(diagnostics).toMatchObject([{ severity: 'error', message: expect.stringMatching(/^expected a path, found/) }]);
});

it.each(['false', 2024])('%j is the name of a folder', async (outDir) => {
  const { outputs } = await compileHelper([], 'Hi', { outDir });
  expect(outputs).toEqual({ [`${outDir}/helper/system_prompt.md`]: 'Hi\n' });
});
