import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { MANIFEST } from '../support/project.js';
import { compileFiles, compileHelper, helperFiles, splitFrontmatter } from '../support/targets.js';

const PROMPT = 'dist/helper/system_prompt.md';
/** The file that holds each target's prompt. */
const FILES = {
  'kimi-cli': '.kimi/agents/helper.md',
  'kimi-code': '.kimi-code/agents/helper.md',
  'claude-code': '.claude/agents/helper.md',
  opencode: '.opencode/agents/helper.md',
  cursor: '.cursor/rules/helper.mdc',
  skill: '.agents/skills/helper/SKILL.md',
  'agents-md': 'AGENTS.md',
};
const RUNTIMES = Object.keys(FILES);
const WITH_FRONTMATTER = ['kimi-code', 'claude-code', 'opencode', 'cursor', 'skill'];
const WITHOUT_VARIABLES = ['claude-code', 'opencode', 'cursor', 'skill', 'agents-md'];

function bodyOf({ outputs }, target) {
  const file = outputs[FILES[target]];
  return WITH_FRONTMATTER.includes(target) ? splitFrontmatter(file).body : file;
}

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

describe('placeholders', () => {
  it("become Kimi CLI's variables, whatever their spelling", async () => {
    const text =
      '<<CWD>> {{ OS }} $<DATE> {{USER_INSTRUCTIONS}} ${KIMI_SHELL} {{KIMI_WORK_DIR_LS}} {{KIMI_SKILLS}} {{KIMI_ADDITIONAL_DIRS_INFO}} {{platform}}\n';
    const result = await compileHelper(['kimi-cli'], text, { placeholders: { platform: { as: 'OS' } } });
    expect(result.outputs[PROMPT]).toBe(text);
    expect(bodyOf(result, 'kimi-cli')).toBe(
      '${KIMI_WORK_DIR} ${KIMI_OS} ${KIMI_NOW} ${KIMI_AGENTS_MD} ${KIMI_SHELL} ${KIMI_WORK_DIR_LS} ${KIMI_SKILLS} ${KIMI_ADDITIONAL_DIRS_INFO} ${KIMI_OS}\n',
    );
  });

  it("become Kimi Code's variables", async () => {
    const text =
      '${KIMI_WORK_DIR} {{OS}} {{KIMI_SHELL}} {{KIMI_WORK_DIR_LS}} {{USER_INSTRUCTIONS}} {{KIMI_SKILLS}} {{KIMI_ADDITIONAL_DIRS_INFO}}';
    const result = await compileHelper(['kimi-code'], text);
    expect(result.problems).toEqual([]);
    expect(bodyOf(result, 'kimi-code')).toBe(
      '${cwd} ${os} ${shell} ${cwd_listing} ${agents_md} ${skills} ${additional_dirs_info}\n',
    );
  });

  it.each(['base_prompt', 'cwd', 'agents_md'])("may be declared under Kimi Code's own name %s", async (name) => {
    const result = await compileHelper(['kimi-code'], `\${${name}}`, { placeholders: { [name]: {} } });
    expect(result.problems).toEqual([]);
    expect(bodyOf(result, 'kimi-code')).toBe(`\${${name}}\n`);
  });

  it('may be supplied by `system_prompt_args`', async () => {
    const targets = { 'kimi-cli': { system_prompt_args: { ROLE: 'tester' } } };
    const result = await compileHelper(targets, '{{ROLE}}', { placeholders: { ROLE: {} } });
    expect(bodyOf(result, 'kimi-cli')).toBe('${ROLE}\n');
  });

  it.each([
    ['kimi-cli', 'KIMI_MODEL'],
    ['kimi-cli', 'GIT_STATUS'],
    ['kimi-code', 'DATE'],
    ...WITHOUT_VARIABLES.map((target) => [target, 'CWD']),
  ])('are an error at their source where %s has no %s', async (target, name) => {
    const { diagnostics } = await compileHelper([target], `---\nsection: a\n---\nIn {{${name}}}.\n`);
    expect(diagnostics).toMatchObject([{ code: 'placeholder-unsupported', file: 'sources/a.md', line: 4, column: 4 }]);
  });

  it.each(RUNTIMES)('take their default where %s has no variable, even an empty one', async (target) => {
    const placeholders = { TICKET: { default: 'none $& <<CWD>>' }, NOTE: { default: '' } };
    const result = await compileHelper([target], '{{TICKET}}{{NOTE}}.', { placeholders });
    expect(bodyOf(result, target)).toBe('none $& <<CWD>>.\n');
    expect(result.outputs[PROMPT]).toBe('{{TICKET}}{{NOTE}}.\n');
  });

  it("prefer the runtime's variable to their default, and a var to both", async () => {
    const settings = { placeholders: { CWD: { default: 'here' } }, vars: { OS: 'Plan 9' } };
    const result = await compileHelper(['kimi-cli', 'cursor'], '{{CWD}} {{KIMI_OS}}', settings);
    expect([bodyOf(result, 'kimi-cli'), bodyOf(result, 'cursor')]).toEqual([
      '${KIMI_WORK_DIR} Plan 9\n',
      'here Plan 9\n',
    ]);
  });

  it("take `spelling` in system_prompt.md, and keep the runtime's in its file", async () => {
    const result = await compileHelper(['kimi-code'], '{{CWD}} $<OS>', { agent: { spelling: '<<NAME>>' } });
    expect([result.outputs[PROMPT], bodyOf(result, 'kimi-code')]).toEqual(['<<CWD>> <<OS>>\n', '${cwd} ${os}\n']);
  });
});

describe('conditions', () => {
  it('choose fragments by target, and system_prompt.md has none', async () => {
    const result = await compileFiles({
      ...helperFiles(['kimi-cli', 'kimi-code', 'cursor'], 'All'),
      'sources/b.md': '---\nwhen: { target: kimi-* }\n---\n{{CWD}}',
      'sources/c.md': '---\nunless: { target: [kimi-cli, cursor] }\n---\nRest',
    });
    expect(result.outputs[PROMPT]).toBe('All\n\nRest\n');
    expect(['kimi-cli', 'kimi-code', 'cursor'].map((target) => bodyOf(result, target))).toEqual([
      'All\n\n${KIMI_WORK_DIR}\n',
      'All\n\n${cwd}\n\nRest\n',
      'All\n',
    ]);
  });

  it('give a run-time flag its default, so what it leaves out is not checked', async () => {
    const result = await compileFiles({
      ...helperFiles(['skill'], 'All', { flags: { late: { default: false, runtime: true } } }),
      'sources/b.md': '---\nwhen: late\n---\n{{CWD}} !`ls`',
    });
    expect(bodyOf(result, 'skill')).toBe('All\n');
  });

  it('hold a budget per target, before escaping', async () => {
    const files = (text) => ({
      ...helperFiles(['kimi-cli'], 'All', { agent: { budget: 30 } }),
      'sources/b.md': `---\nwhen: { target: kimi-cli }\n---\n${text}`,
    });
    expect((await compileFiles(files('${x} '.repeat(7)))).problems).toEqual([]);
    expect((await compileFiles(files('word '.repeat(40)))).problems).toEqual(['error budget-exceeded']);
  });

  it.each([...RUNTIMES.slice(1), 'module'])('must keep a Jinja fragment from %s', async (target) => {
    const files = (when) => ({
      ...helperFiles(['kimi-cli', target]),
      'sources/b.md': `---\ntemplate: jinja\n${when}\n---\n{% if KIMI_OS %}x{% endif %}`,
    });
    expect((await compileFiles(files('section: b'))).diagnostics).toMatchObject([
      { code: 'target-invalid', file: 'sources/b.md', line: 5 },
    ]);
    expect((await compileFiles(files('when: { target: kimi-cli }'))).problems).toEqual([]);
  });
});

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
    ['claude-code', 'name: Helper'],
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

describe('kimi-cli', () => {
  const agentFile = ({ outputs }) => parse(outputs['.kimi/agents/helper.yaml'], { version: '1.1' });
  const required = { name: 'helper', system_prompt_path: './helper.md' };

  it('extends the default agent when it lists no tools', async () => {
    expect(agentFile(await compileHelper(['kimi-cli']))).toEqual({
      version: 1,
      agent: { extend: 'default', ...required },
    });
  });

  it.each([
    { tools: [] },
    {
      tools: ['kimi_cli.tools.file:ReadFile'],
      exclude_tools: ['a.b:C'],
      allowed_tools: ['a.b:D'],
      when_to_use: 'Often:\nreally',
      model: 'k2',
      subagents: { sub: { path: './sub.yaml', description: 'Helps' } },
    },
    { extend: './base.yaml', name: 'Other name' },
  ])('writes %j as given', async (options) => {
    expect(agentFile(await compileHelper({ 'kimi-cli': options })).agent).toEqual({ ...required, ...options });
  });

  it('keeps text as text for a YAML 1.1 reader', async () => {
    const result = await compileFiles({
      'sources/a.md': 'Text',
      [MANIFEST]: `agents:
  helper:
    fragments: a.md
    targets:
      kimi-cli:
        system_prompt_args: { A: no, B: 2024-01-01, C: 1.10, D: 007, E: "12:30", on: off }
        subagents: { sub: { path: sub.yaml, description: 1.10 } }
        extra: { novel: yes }`,
    });
    const { system_prompt_args: args, subagents, novel } = agentFile(result).agent;
    expect(args).toEqual({ A: 'no', B: '2024-01-01', C: '1.10', D: '007', E: '12:30', on: 'off' });
    expect([subagents.sub.description, novel]).toEqual(['1.10', 'yes']);
  });

  it('escapes each opener, also one that a value forms with its neighbour', async () => {
    const result = await compileHelper(['kimi-cli'], '`${HOME}` {% a %} {#b} <<SIGN>>{c}', { vars: { SIGN: '$' } });
    expect(bodyOf(result, 'kimi-cli')).toBe('`${"${"}HOME}` ${"{%"} a %} ${"{#"}b} ${"${"}c}\n');
  });

  it('passes Jinja through, with only the vars that the tags name', async () => {
    const text = '---\ntemplate: jinja\n---\n{% if MODE %}{{OTHER}}{% endif %}';
    const result = await compileHelper(['kimi-cli'], text, { vars: { MODE: 'on', OTHER: 'x' } });
    expect(result.problems).toEqual([]);
    expect(bodyOf(result, 'kimi-cli')).toBe('{% if MODE %}x{% endif %}\n');
    expect(agentFile(result).agent.system_prompt_args).toEqual({ MODE: 'on' });
  });
});

describe('names', () => {
  it.each(['agent', 'coder', 'explore', 'plan'])("Kimi Code's built-in %s needs `override`", async (name) => {
    expect((await compileHelper(['kimi-code'], undefined, { name })).problems).toEqual(['error target-invalid']);
    expect((await compileHelper({ 'kimi-code': { override: true } }, undefined, { name })).problems).toEqual([]);
  });

  it.each([
    ['kimi-code', 'a.b', ['error target-invalid']],
    ['claude-code', 'a_b', ['error target-invalid']],
    ['claude-code', 'dotnet-4.8', ['warning target-invalid']],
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

describe('cursor', () => {
  it('writes globs bare and comma-separated, and `alwaysApply` as a bare boolean', async () => {
    const { outputs } = await compileHelper({ cursor: { globs: ['**/*.ts', 'src/**'], alwaysApply: 'yes' } });
    expect(outputs[FILES.cursor]).toBe(
      '---\ndescription: Helps\nglobs: **/*.ts,src/**\nalwaysApply: true\n---\nBe brief.\n',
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
    [claudeMd, 'Read @docs/a.md', 'warning', 6, 6],
    [claudeMd, '<!-- hidden -->', 'warning', 6, 1],
    [{ 'agents-md': { managed: true } }, '```\n<!-- promptc:end -->\n```', 'error', 7, 1],
  ])('is reported once, at its source, for %j: %j', async (targets, text, severity, line, column) => {
    const { diagnostics } = await withSecondFragment(targets, text);
    expect(diagnostics).toMatchObject([{ code: 'target-invalid', severity, file: 'sources/b.md', line, column }]);
  });

  it.each([
    [['kimi-code'], '`${HOME}` ${other} $cwd {% x %}'],
    [['skill'], 'Use `` ! `` and `x`. Good! `ls`, or `a!`. $HOME'],
    [claudeMd, 'Mail a@b.example, use `@scope/x`\n\n```\n@a\n<!-- b -->\n```'],
    [['agents-md', 'claude-code', 'opencode', 'cursor'], '@a.md $1 !`ls` `${cwd}`\n\n<!-- b -->'],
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
