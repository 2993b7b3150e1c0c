import { describe, expect, it } from 'vitest';
import {
  bodyOf,
  compileFiles,
  compileHelper,
  helperFiles,
  PROMPT,
  RUNTIMES,
  WITHOUT_VARIABLES,
} from '../support/targets.js';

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
});
