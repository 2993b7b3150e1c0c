import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { MANIFEST } from '../support/project.js';
import {
  compileFiles,
  compileHelper,
  FILES,
  PROMPT,
  RUNTIMES,
  splitFrontmatter,
  WITH_FRONTMATTER,
} from '../support/targets.js';

describe('a description', () => {
  const descriptions = [
    'Use when: tests fail # or not',
    'One line\nand another',
    'word '.repeat(60).trim(),
    'a --- b ---- c',
    '"quoted" \\ and \'single\'',
    'no',
    '2024-01-01',
    '- [x] *a &b',
    'a\u2028b\u0085c\td',
  ];
  const cases = WITH_FRONTMATTER.flatMap((target) => descriptions.map((description) => [target, description]));

  it.each(cases)('for %s stays one line of valid frontmatter: %j', async (target, description) => {
    const { outputs } = await compileHelper([target], undefined, { agent: { description } });
    const { yaml, body } = splitFrontmatter(outputs[FILES[target]]);
    const line = yaml.split(/[\n\u2028\u0085]/).find((each) => each.startsWith('description:'));
    const expected = target === 'cursor' ? description.replace(/\s+/g, ' ') : description;
    for (const version of ['1.1', '1.2']) {
      expect(parse(line, { version })).toEqual({ description: expected });
      expect(parse(yaml, { version }).description).toBe(expected);
    }
    expect(yaml).not.toContain('---');
    expect(body).toBe('Be brief.\n');
  });

  it.each(WITH_FRONTMATTER)("of the %s target wins over the agent's", async (target) => {
    const { outputs } = await compileHelper({ [target]: { description: 'Own' } });
    expect(splitFrontmatter(outputs[FILES[target]]).settings.description).toBe('Own');
  });

  it.each(RUNTIMES)('is required by %s only if the runtime needs one', async (target) => {
    const { problems } = await compileHelper([target], undefined, { agent: { description: undefined } });
    expect(problems).toEqual(['kimi-code', 'claude-code', 'skill'].includes(target) ? ['error target-invalid'] : []);
  });
});

describe('options', () => {
  it.each([
    [
      'kimi-code',
      { whenToUse: 'Often', override: true, tools: ['Read'], disallowedTools: 'Bash, Edit', subagents: ['x'] },
    ],
    [
      'claude-code',
      { tools: 'Read, Grep', disallowedTools: ['Bash'], model: 'haiku', permissionMode: 'plan', maxTurns: 3 },
    ],
    ['claude-code', { skills: ['a'], mcpServers: ['b', { c: { command: 'c' } }], hooks: { Stop: [{ matcher: '*' }] } }],
    ['claude-code', { memory: 'user', background: true, effort: 'high', isolation: 'worktree', color: 'blue' }],
    ['claude-code', { name: 'other', initialPrompt: 'Go:\nnow' }],
    [
      'opencode',
      { mode: 'all', model: 'a/b', variant: 'high', temperature: 0.2, top_p: 1, steps: 5, color: '#00ff00' },
    ],
    ['opencode', { permission: { bash: { '*': 'ask' } }, hidden: true, disable: false, options: { a: 1 } }],
    ['opencode', { tools: { write: false }, color: 'accent' }],
    [
      'skill',
      { license: 'MIT', compatibility: 'Needs git', metadata: { version: '1.0' }, 'allowed-tools': 'Read Grep' },
    ],
  ])('of %s reach the frontmatter: %j', async (target, options) => {
    const { outputs } = await compileHelper({ [target]: options });
    const name = target === 'opencode' ? {} : { name: 'helper' };
    expect(splitFrontmatter(outputs[FILES[target]]).settings).toEqual({ ...name, description: 'Helps', ...options });
  });

  it.each([
    ['kimi-cli', 'tools: [ReadFile]'],
    ['kimi-cli', 'subagents: { a: { path: a.yaml } }'],
    ['kimi-cli', 'system_prompt_args: { A: [1] }'],
    ['kimi-code', 'override: maybe'],
    ['kimi-code', 'name: My_Agent'],
    ['kimi-code', 'name: a--b'],
    ['claude-code', 'name: " "'],
    ['claude-code', 'maxTurns: 0'],
    ['claude-code', 'memory: disk'],
    ['claude-code', 'modle: haiku'],
    ['opencode', 'tools: Read, Grep'],
    ['opencode', 'tools: [read]'],
    ['opencode', 'color: blue'],
    ['opencode', 'color: "#fff"'],
    ['opencode', 'mode: main'],
    ['opencode', 'steps: 1.5'],
    ['opencode', 'temperature: hot'],
    ['opencode', 'permission: { edit: never }'],
    ['opencode', 'permission: { webfetch: { a: ask } }'],
    ['cursor', 'alwaysApply: sometimes'],
    ['cursor', 'globs: "a\\nb"'],
    ['cursor', 'extra: { globs: a }'],
    ['skill', 'model: haiku'],
    ['skill', 'model: haiku'],
    ['skill', 'path: skills/My--Skill/SKILL.md'],
    ['skill', 'path: skills/helper/skill.md'],
    ['agents-md', 'maxBytes: 0'],
    ['module', 'managed: true'],
  ])('of %s are refused at their line: %s', async (target, option) => {
    const { diagnostics } = await compileFiles({
      'sources/a.md': 'Text',
      [MANIFEST]: `agents:\n  a:\n    description: d\n    fragments: a.md\n    targets:\n      ${target}:\n        ${option}\n`,
    });
    expect(diagnostics).toMatchObject([{ code: 'target-invalid', severity: 'error', file: MANIFEST, line: 7 }]);
  });

  it.each(['kimi-code', 'claude-code', 'opencode', 'cursor', 'skill'])(
    'under `extra` reach %s unchecked',
    async (target) => {
      const extra = { novel: { list: [1, 'no'] } };
      const { outputs } = await compileHelper({ [target]: { extra } });
      expect(splitFrontmatter(outputs[FILES[target]]).settings).toMatchObject(extra);
    },
  );

  it('merge through `extends`, where null removes an option or a target', async () => {
    const { outputs } = await compileFiles({
      'sources/a.md': 'Text',
      [MANIFEST]: `agents:
  base: { abstract: true, fragments: a.md, targets: { opencode: { mode: all, steps: 2 }, cursor: {} } }
  helper: { extends: base, targets: { opencode: { steps: null, hidden: yes }, cursor: null } }`,
    });
    expect(Object.keys(outputs)).toEqual([PROMPT, FILES.opencode]);
    expect(splitFrontmatter(outputs[FILES.opencode]).settings).toEqual({ mode: 'all', hidden: true });
  });

  it('of an unknown target are refused, with the nearest name', async () => {
    const { diagnostics } = await compileHelper(['claud-code']);
    expect(diagnostics).toMatchObject([{ severity: 'error', help: expect.stringContaining('claude-code') }]);
  });
});
