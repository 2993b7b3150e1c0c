import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { bodyOf, compileHelper, FILES, PROMPT, RUNTIMES, splitFrontmatter } from '../support/targets.js';

describe('files', () => {
  it("go to each runtime's own place, beside system_prompt.md", async () => {
    const { outputs, problems } = await compileHelper([...RUNTIMES, 'module']);
    const module = ['json', 'js', 'd.ts'].map((extension) => `dist/helper/prompt.${extension}`);
    expect(problems).toEqual([]);
    expect(Object.keys(outputs).sort()).toEqual(
      [PROMPT, '.kimi/agents/helper.yaml', ...Object.values(FILES), ...module].sort(),
    );
  });

  it.each(RUNTIMES)("of %s hold the author's bytes", async (target) => {
    const text = '> [!TIP]\n> foo***bar*** a_b_c <b> & é😀\n\n---\n\n```\n\n\n\n$HOME\n```\n';
    expect(bodyOf(await compileHelper([target], text), target)).toBe(text);
  });

  it('move with `root`, apart from those in `outDir`', async () => {
    const targets = { cursor: {}, 'agents-md': { path: 'api/AGENTS.md' }, module: {} };
    const { outputs } = await compileHelper(targets, undefined, { root: 'app', outDir: 'out' });
    expect(Object.keys(outputs)).toEqual([
      'out/helper/system_prompt.md',
      'app/.cursor/rules/helper.mdc',
      'app/api/AGENTS.md',
      ...['json', 'js', 'd.ts'].map((extension) => `out/helper/prompt.${extension}`),
    ]);
  });

  it('go to every `path` of a list, with their companions', async () => {
    const { outputs } = await compileHelper({ 'kimi-cli': { path: ['one/x.yaml', 'two\\y.z.yml'] } });
    expect(Object.keys(outputs)).toEqual([PROMPT, 'one/x.yaml', 'one/x.md', 'two/y.z.yml', 'two/y.z.md']);
    expect(parse(outputs['two/y.z.yml']).agent.system_prompt_path).toBe('./y.z.md');
  });
});

describe('names', () => {
  it.each(['agent', 'coder', 'explore', 'plan'])("Kimi Code's built-in %s needs `override`", async (name) => {
    expect((await compileHelper(['kimi-code'], undefined, { name })).problems).toEqual(['error target-invalid']);
    expect((await compileHelper({ 'kimi-code': { override: true } }, undefined, { name })).problems).toEqual([]);
  });

  it.each([
    ['kimi-code', 'a.b', ['error target-invalid']],
    ['claude-code', 'a_b', []],
    ['claude-code', 'dotnet-4.8', []],
    ['skill', 'a-', ['error target-invalid']],
    ['skill', 'a'.repeat(65), ['error target-invalid']],
    ['skill', 'a'.repeat(64), []],
    ['opencode', 'My_Agent.2', []],
  ])('%s judges %s', async (target, name, problems) => {
    expect((await compileHelper([target], undefined, { name })).problems).toEqual(problems);
  });

  it('a skill takes the name of its folder', async () => {
    const { outputs } = await compileHelper({ skill: { path: '.claude/skills/other/SKILL.md' } });
    expect(splitFrontmatter(outputs['.claude/skills/other/SKILL.md']).settings.name).toBe('other');
  });
});
