import { expect, it } from 'vitest';
import { compileHelper } from '../support/targets.js';

it.each([
  ['Check ```!echo X```', 'Claude Code', 7],
  ['```!\nls\n```', 'Claude Code', 1],
  ['Use `!` then `x`', 'OpenCode', 6],
  ['Say `hi!`.\n\nLater, run `ls`.', 'OpenCode', 8],
  ['Not \\!`ls`', 'OpenCode', 6],
  ['Run !`ls`', 'Claude Code and OpenCode', 5],
  ['Run !`ls\n-l`', 'Claude Code and OpenCode', 5],
])('a skill that holds %j is refused, since %s would run it', async (text, runtimes, column) => {
  const { diagnostics } = await compileHelper(['skill'], text);
  expect(diagnostics).toMatchObject([
    {
      code: 'target-invalid',
      severity: 'error',
      line: 1,
      column,
      message: expect.stringMatching(`^${runtimes} would`),
    },
  ]);
  expect((await compileHelper({ skill: { dynamic: 'commands' } }, text)).problems).toEqual([]);
});

it.each(['Use `! ` then `x`', 'Run !``ls``', 'End with `a!`.'])('no runtime runs %j', async (text) => {
  expect((await compileHelper(['skill'], text)).problems).toEqual([]);
});
