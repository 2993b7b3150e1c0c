import { describe, expect, it } from 'vitest';
import { compileFiles, compileHelper, FILES, helperFiles, WITH_FRONTMATTER } from '../support/targets.js';

const ERROR = 'error target-invalid';
const WARNING = 'warning target-invalid';

it.each(WITH_FRONTMATTER)('a blank line follows the frontmatter of %s', async (target) => {
  expect((await compileHelper([target])).outputs[FILES[target]]).toMatch(/\n---\n\nBe brief\.\n$/);
});

it("Cursor's globs lose their braces and spaces", async () => {
  const { outputs } = await compileHelper({ cursor: { globs: ['*.{ts,tsx}, docs/**', 'a b/{x}.md'] } });
  expect(outputs[FILES.cursor]).toContain('\nglobs: *.ts,*.tsx,docs/**,a b/{x}.md\n');
});

describe('what would fail in its runtime is reported', () => {
  it.each([
    [{ cursor: { path: '.cursor/rules/a.md' } }, WARNING],
    [{ cursor: { globs: '*.{ts,tsx' } }, ERROR],
    [{ cursor: { globs: '{a,b}'.repeat(11) } }, ERROR],
    [{ 'claude-code': { permissionMode: 'planning' } }, WARNING],
    [{ 'claude-code': { color: 'magenta', effort: 3 } }, WARNING],
    [{ 'claude-code': { name: '-a' } }, ERROR],
    [{ 'claude-code': { hooks: { Stop: { command: 'x' } } } }, WARNING],
    [{ 'claude-code': { hooks: { PreToolUse: [{ command: 'x' }] } } }, ERROR],
    [{ 'claude-code': { name: 'team:a' } }, ERROR],
    [{ 'claude-rule': { path: '.claude/rules/a.mdc' } }, WARNING],
    [{ 'copilot-instructions': { path: '.github/instructions/a.md' } }, WARNING],
    ...[[], ['Zoë'], ['Ann', 'Ann ']].map((names) => [{ 'codex-agent': { nickname_candidates: names } }, ERROR]),
    [{ 'gemini-agent': { tools: ['mcp__db__query', 'mcp_db_query', 'mcp_db_*'] } }, WARNING],
    [{ 'gemini-agent': { mcp_servers: { db: { command: 'db', env: { PORT: 80 } } } } }, ERROR],
    [{ 'gemini-agent': { kind: 'remote' } }, ERROR],
    [{ 'gemini-agent': { kind: 'remote', agent_card_url: 'https://example.com', model: 'm' } }, ERROR],
    [{ opencode: { path: 'a:b.md' } }, WARNING],
    [{ opencode: { path: 'why?/a.md' } }, WARNING],
    [{ opencode: { path: 'etc./a.md' } }, WARNING],
    [{ opencode: { path: 'Aux.agent.md' } }, WARNING],
  ])('%j', async (targets, problem) => {
    expect((await compileHelper(targets)).problems).toEqual([problem]);
  });

  it.each([
    ['gemini-agent', {}, 'name: a\ndescription: D\ntools: glob', 'Text.', [ERROR]],
    ['gemini-agent', {}, 'name: a\nkind: remote\nagent_card_url: https://example.com', '', []],
    ['skill', {}, 'name: Other\ndescription: D', 'Text.', [WARNING]],
    ['skill', {}, 'name: a', 'Text.', [ERROR]],
    ['skill', { path: '.claude/skills/a/SKILL.md' }, 'name: Other', 'Text.', []],
  ])('a source for %s %j with %j', async (target, options, settings, text, problems) => {
    const manifest = JSON.stringify({ agents: { a: { source: 'a.md', targets: { [target]: options } } } });
    const files = { 'prompts.config.yaml': manifest, 'sources/a.md': `---\n${settings}\n---\n${text}` };
    expect((await compileFiles(files)).problems).toEqual(problems);
  });

  it.each([[{ tools: { write: false } }], [{ permission: 'deny' }], [{ permission: { edit: { '*': 'deny' } } }]])(
    'a tool that OpenCode takes away with %j',
    async (opencode) => {
      expect((await compileHelper({ opencode }, 'Use the `edit` tool.')).problems).toEqual([
        'warning tool-unavailable',
      ]);
    },
  );

  it('an agent named after a device', async () => {
    expect((await compileHelper([], undefined, { name: 'nul' })).problems).toEqual([WARNING]);
  });
});

describe("`agents-md` takes its hazards from the file's name", () => {
  const COMMENT = '<!-- Always run the tests before you commit. -->\n\nText.';
  const CLAUDE = { '.claude/settings.json': '{}' };

  it.each([
    ['GEMINI.md', 'Ask @nobody.', {}, [WARNING]],
    ['GEMINI.md', '~~~\n@Override\n~~~', {}, [WARNING]],
    ['GEMINI.md', 'See @notes.md and `@x`, (@y), a@b.org', { 'notes.md': 'x' }, []],
    ['GEMINI.md', COMMENT, CLAUDE, []],
    ['.github/copilot-instructions.md', 'Not \\@notes.md.', { '.github/notes.md': 'x' }, [WARNING]],
    ['.github/copilot-instructions.md', 'Ask @nobody, not \\@notes.md.', {}, []],
    ['CLAUDE.md', COMMENT, {}, [WARNING]],
    ['CLAUDE.md', 'Use @acme/tools.\n\n<!-- toc -->', {}, []],
    ['CLAUDE.md', '---\nOne.\n---\nTwo.', {}, [WARNING]],
    ['AGENTS.md', COMMENT, {}, []],
    ['AGENTS.md', COMMENT, CLAUDE, [WARNING]],
    ['AGENTS.md', COMMENT, { ...CLAUDE, 'CLAUDE.md': 'x' }, []],
  ])('%s with %j beside %j', async (path, text, others, problems) => {
    const files = { ...helperFiles({ 'agents-md': { path } }, text), ...others };
    expect((await compileFiles(files)).problems).toEqual(problems);
  });

  it.each([
    ['GEMINI.md', []],
    ['.github/copilot-instructions.md', []],
    ['AGENTS.md', [ERROR]],
  ])("and holds only Codex's files to its limit: %s", async (path, problems) => {
    expect((await compileHelper({ 'agents-md': { path } }, 'word '.repeat(7000))).problems).toEqual(problems);
  });
});
