import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { MANIFEST } from '../support/project.js';
import { compileFiles, compileHelper, splitFrontmatter } from '../support/targets.js';

const pairsOf = (names) => names.flatMap((from) => names.flatMap((to) => (from === to ? [] : [[from, to]])));
const frontmatter = (settings) => Object.entries(settings).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);

/** The same statement in each place that can hold it: a target's options, and the frontmatter of a source. */
function projectsFor(from, settings, to, toOptions = {}) {
  const { description, ...options } = settings;
  const manifest = (agent) => JSON.stringify({ outDir: null, agents: { a: agent } });
  const inOptions = {
    [MANIFEST]: manifest({ description, fragments: ['a.md'], targets: { [from]: options, [to]: toOptions } }),
    'sources/a.md': 'Text.\n',
  };
  const named = ['claude-code', 'kimi-code', 'gemini-agent'].includes(from) ? { name: 'a' } : {};
  const inSource = {
    [MANIFEST]: manifest({ source: 'a.md', targets: { [from]: {}, [to]: toOptions } }),
    'sources/a.md': `---\n${frontmatter({ ...named, ...settings }).join('')}---\nText.\n`,
  };
  return ['codex-agent', 'kimi-cli'].includes(from) ? [inOptions] : [inOptions, inSource];
}

async function expectStop(files, help) {
  expect((await compileFiles(files)).diagnostics).toMatchObject([
    { code: 'target-undecided', severity: 'error', help: expect.stringContaining(help) },
  ]);
}

async function built(files, path) {
  const { outputs, diagnostics } = await compileFiles(files);
  expect(diagnostics).toEqual([]);
  return outputs[path];
}

const RULES = {
  cursor: {
    path: '.cursor/rules/a.mdc',
    says: {
      always: { alwaysApply: true, globs: 'ignored/**' },
      globs: { globs: 'src/**/*.ts,**/*.md', alwaysApply: false },
      request: { description: 'For releases', alwaysApply: false },
      manual: { alwaysApply: false },
    },
    gets: {
      always: '---\ndescription:\nglobs:\nalwaysApply: true\n---\n\nText.\n',
      globs: '---\ndescription:\nglobs: src/**/*.ts,**/*.md\nalwaysApply: false\n---\n\nText.\n',
      request: '---\ndescription: For releases\nglobs:\nalwaysApply: false\n---\n\nText.\n',
      manual: '---\ndescription:\nglobs:\nalwaysApply: false\n---\n\nText.\n',
    },
  },
  'claude-rule': {
    path: '.claude/rules/a.md',
    says: { always: { paths: [] }, globs: { paths: ['src/**/*.ts', '**/*.md'] } },
    gets: { always: 'Text.\n', globs: '---\npaths:\n  - src/**/*.ts\n  - "**/*.md"\n---\n\nText.\n' },
    decision: { paths: ['release/**'] },
  },
  'copilot-instructions': {
    path: '.github/instructions/a.instructions.md',
    says: {
      always: { applyTo: '**' },
      globs: { applyTo: 'src/**/*.ts,**/*.md' },
      request: { description: 'For releases', applyTo: [] },
      manual: { applyTo: [] },
    },
    gets: { always: '---\napplyTo: "**"\n---\n\nText.\n', globs: '---\napplyTo: src/**/*.ts,**/*.md\n---\n\nText.\n' },
    decision: { applyTo: 'release/**' },
  },
  'agents-md': {
    path: 'AGENTS.md',
    says: { always: {} },
    gets: { always: 'Text.\n' },
    decision: { path: 'AGENTS.md' },
  },
};

describe.each(pairsOf(Object.keys(RULES)))('a rule of %s, built for %s', (from, to) => {
  const { path, gets, decision } = RULES[to];
  it.each(Object.entries(RULES[from].says))('loads as it did (%s), or the build stops', async (way, settings) => {
    for (const files of projectsFor(from, settings, to)) {
      if (gets[way]) expect(await built(files, path)).toBe(gets[way]);
      else await expectStop(files, `\`${Object.keys(decision)[0]}\``);
    }
    for (const files of gets[way] ? [] : projectsFor(from, settings, to, decision))
      expect(await built(files, path)).toContain(to === 'agents-md' ? 'Text.' : 'release/**');
  });
});

describe('when a rule loads', () => {
  it("is always in every target if nothing is said, and Cursor's own default if it stands alone", async () => {
    const cursorRule = async (targets) => (await compileHelper(targets)).outputs['.cursor/rules/helper.mdc'];
    expect(await cursorRule(['cursor', 'claude-rule'])).toContain('alwaysApply: true');
    expect(await cursorRule(['cursor'])).toContain('alwaysApply: false');
  });

  it('is not guessed from two targets that disagree', async () => {
    const targets = { cursor: { alwaysApply: true }, 'claude-rule': { paths: ['src/**'] } };
    expect((await compileHelper(targets)).problems).toEqual([]);
    expect((await compileHelper({ ...targets, 'copilot-instructions': {} })).problems).toEqual([
      'error target-undecided',
    ]);
  });

  it('is not carried over with a glob that leaves files out', async () => {
    await expectStop(projectsFor('claude-rule', { paths: ['src/*', '!src/old'] }, 'cursor')[1], '`globs`');
  });

  it('follows the folder of an AGENTS.md', async () => {
    const agent = { source: 'a.md', targets: { 'agents-md': { path: 'api/AGENTS.md' }, 'claude-rule': {} } };
    const files = { [MANIFEST]: JSON.stringify({ agents: { a: agent } }), 'sources/a.md': 'Text.\n' };
    expect(splitFrontmatter(await built(files, '.claude/rules/a.md')).settings).toEqual({ paths: ['api/**/*'] });
  });

  it('stays on request between a skill and a rule', async () => {
    const [, skill] = projectsFor('skill', { name: 'a', description: 'For releases' }, 'cursor');
    expect(await built(skill, RULES.cursor.path)).toBe(RULES.cursor.gets.request);
    await expectStop(projectsFor('skill', { name: 'a', description: 'D' }, 'claude-rule')[1], '`paths`');
    await expectStop(projectsFor('cursor', { description: 'D', alwaysApply: true }, 'skill')[1], '`description`');
  });
});

const kimi = (...names) => names.map((name) => `kimi_cli.tools.${name}`);
const KIMI_READING = kimi('file:ReadFile', 'file:ReadMediaFile', 'file:Glob', 'file:Grep');
const OPENCODE_READING = { '*': 'deny', read: 'allow', glob: 'allow', grep: 'allow' };
const LIKE_CLAUDE = {
  reading: { tools: ['Read', 'Glob', 'Grep'] },
  running: { tools: ['Read', 'Bash'] },
  noEditing: { disallowedTools: ['Edit', 'Write'] },
};

/** How each runtime says each limit. One that it lacks, it cannot say. `own` means nothing to any other. */
const AGENTS = {
  'claude-code': {
    path: '.claude/agents/a.md',
    limits: LIKE_CLAUDE,
    own: { tools: ['Read', 'Bash(git log:*)'] },
    all: { disallowedTools: [] },
  },
  'kimi-code': {
    path: '.kimi-code/agents/a.md',
    limits: LIKE_CLAUDE,
    own: { disallowedTools: ['mcp__db__drop'] },
    all: { disallowedTools: [] },
  },
  'kimi-cli': {
    path: '.kimi/agents/a.yaml',
    limits: {
      reading: { allowed_tools: KIMI_READING },
      running: { allowed_tools: kimi('file:ReadFile', 'file:ReadMediaFile', 'shell:Shell') },
      noEditing: { exclude_tools: kimi('file:StrReplaceFile', 'file:WriteFile') },
    },
    own: { tools: ['acme.tools:Deploy'] },
    all: { exclude_tools: [] },
  },
  'gemini-agent': {
    path: '.gemini/agents/a.md',
    limits: {
      reading: { tools: ['read_file', 'glob', 'grep_search'] },
      running: { tools: ['read_file', 'run_shell_command'] },
    },
    own: { tools: ['mcp_db_query'] },
    all: { tools: ['*'] },
  },
  'copilot-agent': {
    path: '.github/agents/a.agent.md',
    limits: { reading: { tools: ['read', 'search'] }, running: { tools: ['read', 'execute'] } },
    own: { tools: ['db/query'] },
    all: { tools: ['*'] },
  },
  opencode: {
    path: '.opencode/agents/a.md',
    limits: {
      reading: { permission: OPENCODE_READING },
      running: { permission: { '*': 'deny', read: 'allow', bash: 'allow' } },
      noEditing: { permission: { edit: 'deny' } },
    },
    own: { permission: { bash: { '*': 'allow', 'git push *': 'deny' } } },
    all: { permission: {} },
  },
  'codex-agent': {
    path: '.codex/agents/a.toml',
    limits: { reading: { sandbox_mode: 'read-only' } },
    all: { sandbox_mode: 'workspace-write' },
  },
};

/** The settings of a built agent, apart from those that every agent has. */
function limitIn(file, target) {
  if (target === 'codex-agent')
    return Object.fromEntries([/^(sandbox_mode) = "(.*)"/m.exec(file)?.slice(1) ?? []].filter(([key]) => key));
  const all = target === 'kimi-cli' ? parse(file).agent : splitFrontmatter(file).settings;
  const usual = ['name', 'description', 'extend', 'system_prompt_path'];
  return Object.fromEntries(Object.entries(all).filter(([key]) => !usual.includes(key)));
}

describe.each(pairsOf(Object.keys(AGENTS)))('an agent of %s, built for %s', (from, to) => {
  const { path, limits, all } = AGENTS[to];
  const cases = Object.entries({ ...AGENTS[from].limits, ...(AGENTS[from].own && { own: AGENTS[from].own }) });

  it.each(cases)('keeps its limit (%s), or the build stops', async (limit, options) => {
    const settings = { description: 'D', ...options };
    for (const files of projectsFor(from, settings, to)) {
      if (limits[limit]) expect(limitIn(await built(files, path), to)).toEqual(limits[limit]);
      else await expectStop(files, Object.keys(all)[0]);
    }
    const [decided] = projectsFor(from, settings, to, all);
    expect(limitIn(await built(decided, path), to)).toEqual(all);
  });

  it('gets no limit that it did not have', async () => {
    const [files] = projectsFor(from, { description: 'D', ...AGENTS[from].all }, to);
    expect(limitIn(await built(files, path), to)).toEqual({});
  });
});

it.each([
  ['one half of a tool that fetches and searches', { tools: ['WebSearch'] }, 'copilot-agent'],
  ['a denial of one half of editing', { disallowedTools: ['Write'] }, 'opencode'],
  ['a mode that forbids changes', { permissionMode: 'plan' }, 'gemini-agent'],
  ['a list under `extra`', { extra: { tools: 'Read, Bash' } }, 'codex-agent'],
  ['a list under `verbatim`', { verbatim: 'tools: Read, Bash\n' }, 'codex-agent'],
])('%s is not dropped', async (_what, options, to) => {
  expect((await compileHelper({ 'claude-code': options, [to]: {} })).problems).toEqual(['error target-undecided']);
});

it('a source keeps its limit when no target is its own', async () => {
  const files = {
    [MANIFEST]: 'agents: { a: { source: a.md, targets: [codex-agent] } }',
    'sources/a.md': '---\nname: a\ndescription: D\ntools: Read, Grep\n---\nText.\n',
  };
  expect(await built(files, '.codex/agents/a.toml')).toContain('sandbox_mode = "read-only"');
});
