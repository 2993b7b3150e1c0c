import { describe, expect, it } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { compileFiles, compileHelper, FILES, helperFiles, splitFrontmatter } from '../support/targets.js';

describe('cursor', () => {
  it('writes globs bare and comma-separated, and `alwaysApply` as a bare boolean', async () => {
    const { outputs } = await compileHelper({ cursor: { globs: ['**/*.ts', 'src/**'], alwaysApply: 'yes' } });
    expect(outputs[FILES.cursor]).toBe(
      '---\ndescription: Helps\nglobs: **/*.ts,src/**\nalwaysApply: true\n---\n\nBe brief.\n',
    );
  });

  it('writes all three keys when none is given', async () => {
    const { outputs } = await compileHelper(['cursor'], undefined, { agent: { description: undefined } });
    expect(splitFrontmatter(outputs[FILES.cursor]).yaml).toBe('description:\nglobs:\nalwaysApply: false\n');
  });
});

describe('text that a runtime would not take literally', () => {
  const claudeMd = { 'agents-md': { path: 'docs/CLAUDE.md' } };
  const withSecondFragment = (targets, text) =>
    compileFiles({ ...helperFiles(targets), 'sources/b.md': `---\nsection: b\n---\nIntro\n\n${text}\n` });

  it.each([
    [['kimi-code'], 'Run `cd ${cwd}`', 'warning', 6, 9],
    [['kimi-code'], 'See ${base_prompt}', 'warning', 6, 5],
    [['skill'], 'Fix $ARGUMENTS', 'warning', 6, 5],
    [['skill'], '```sh\necho $1\n```', 'warning', 7, 6],
    [['skill'], 'Run !`git status`', 'error', 6, 5],
    [['skill'], 'Stop!`ls`', 'error', 6, 5],
    [['skill'], '```\n!`ls`\n```', 'error', 7, 1],
    [['skill'], '```!\nls\n```', 'error', 6, 1],
    [claudeMd, '<!-- Always run the tests before you commit. -->', 'warning', 6, 1],
    [{ 'agents-md': { managed: true } }, '```\n<!-- promptc:end -->\n```', 'error', 7, 1],
  ])('is reported once, at its source, for %j: %j', async (targets, text, severity, line, column) => {
    const { diagnostics } = await withSecondFragment(targets, text);
    expect(diagnostics).toMatchObject([{ code: 'target-invalid', severity, file: 'sources/b.md', line, column }]);
  });

  it.each([
    [['kimi-code'], '`${HOME}` ${other} $cwd `{% x %}`'],
    [['skill'], 'Use `` ! `` and `x`. Good! `ls`, or `a!`. $HOME'],
    [claudeMd, 'Mail a@b.example, use `@scope/x`\n\n```\n@a\n<!-- b -->\n```'],
    [['agents-md', 'claude-code', 'opencode', 'cursor'], '@team $1 !`ls` `${cwd}`\n\n<!-- b -->'],
  ])('is not reported for %j: %j', async (targets, text) => {
    expect((await withSecondFragment(targets, text)).problems).toEqual([]);
  });

  it('is reported where a value brings it in, with the place of the value', async () => {
    const { diagnostics } = await compileHelper(['skill'], 'Intro\nRun {{MARK}}`ls`', { vars: { MARK: '!' } });
    expect(diagnostics).toMatchObject([
      { severity: 'error', file: 'sources/a.md', line: 2, column: 5, related: [{ file: MANIFEST }] },
    ]);
  });

  it('is reported in the file that was included', async () => {
    const files = { ...helperFiles(['skill'], '{file:part/b.md}'), 'sources/part/b.md': '\n\nFix $1' };
    expect((await compileFiles(files)).diagnostics).toMatchObject([{ file: 'sources/part/b.md', line: 3, column: 5 }]);
  });
});

describe('sizes', () => {
  /** Two-byte letters, so that a count of characters would be wrong. The final newline is one of the bytes. */
  const textOf = (bytes) => 'é '.repeat(10_000) + 'a'.repeat(bytes - 30_001);

  it.each([
    [{}, 32_768, []],
    [{}, 32_769, ['error target-invalid']],
    [{ path: 'api/AGENTS.md' }, 32_769, ['error target-invalid']],
    [{ maxBytes: 40_000 }, 32_769, []],
    [{ maxBytes: 31_000 }, 31_001, ['error target-invalid']],
    [{ path: 'CLAUDE.md' }, 32_769, []],
  ])('agents-md with %j judges %i bytes', async (options, bytes, problems) => {
    expect((await compileHelper({ 'agents-md': options }, textOf(bytes))).problems).toEqual(problems);
  });

  it("a skill's description has at most 1,024 characters", async () => {
    const withLength = (length) => compileHelper({ skill: { description: '😀'.repeat(length) } });
    expect((await withLength(1024)).problems).toEqual([]);
    expect((await withLength(1025)).problems).toEqual(['error target-invalid']);
  });

  it('Kimi Code needs a body', async () => {
    const { diagnostics } = await compileHelper(['kimi-code'], '---\nunless: { target: kimi-code }\n---\nText');
    expect(diagnostics).toMatchObject([{ code: 'target-invalid', message: expect.stringContaining('empty') }]);
  });
});
