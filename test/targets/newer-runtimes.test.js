import { parse as parseToml } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { compileHelper, helperFiles, splitFrontmatter } from '../support/targets.js';

const ERROR = 'error target-invalid';
const WARNING = 'warning target-invalid';

async function fileOf(target, options = {}, text = undefined, settings = {}) {
  const { outputs, problems } = await compileHelper({ [target]: options }, text, settings);
  expect(problems).toEqual([]);
  return Object.entries(outputs).find(([path]) => !path.startsWith('dist/'));
}

describe('each target', () => {
  it.each([
    ['copilot-agent', '.github/agents/helper.agent.md', '---\ndescription: Helps\n---\n\nBe brief.\n'],
    [
      'copilot-instructions',
      '.github/instructions/helper.instructions.md',
      '---\ndescription: Helps\napplyTo: "**"\n---\n\nBe brief.\n',
    ],
    ['claude-rule', '.claude/rules/helper.md', '---\ndescription: Helps\n---\n\nBe brief.\n'],
    ['claude-command', '.claude/commands/helper.md', '---\ndescription: Helps\n---\n\nBe brief.\n'],
    ['gemini-agent', '.gemini/agents/helper.md', '---\nname: helper\ndescription: Helps\n---\n\nBe brief.\n'],
    [
      'codex-agent',
      '.codex/agents/helper.toml',
      'name = "helper"\ndescription = "Helps"\ndeveloper_instructions = """\nBe brief.\n"""\n',
    ],
    ['markdown', 'helper.md', 'Be brief.\n'],
  ])('%s writes %s', async (target, path, content) => {
    expect(await fileOf(target)).toEqual([path, content]);
  });

  it.each([
    ['copilot-agent', { target: 'emacs' }, [ERROR]],
    ['copilot-agent', { handoffs: [{ label: 'Go' }] }, [ERROR]],
    ['copilot-agent', { description: ' ' }, [WARNING]],
    ['copilot-agent', { description: ' ', target: 'vscode', model: ['a', 'b'] }, []],
    ['copilot-instructions', { excludeAgent: 'reviewer' }, [ERROR]],
    ['claude-command', { effort: 'huge' }, [ERROR]],
    ['gemini-agent', { name: 'Helper' }, [ERROR]],
    ['gemini-agent', { tools: ['Read', 'glob', 'mcp_docs_*'] }, [WARNING]],
    ['gemini-agent', { extra: { color: 'red' } }, [WARNING]],
    ['gemini-agent', { mcp_servers: { docs: { httpUrl: 'x' } } }, [ERROR]],
    ['gemini-agent', { path: '.gemini/agents/team/a.md' }, [WARNING]],
    ['codex-agent', { sandbox_mode: 'none' }, [ERROR]],
    ['codex-agent', { extra: { tools: ['Read'] } }, [ERROR]],
    ['codex-agent', { extra: { developer_instructions: 'x' } }, [ERROR]],
    ['codex-agent', { extra: { notify: [null] } }, [ERROR]],
    ['codex-agent', { extra: { tools: { web_search: true } } }, []],
  ])('%s judges %j', async (target, options, problems) => {
    expect((await compileHelper({ [target]: options })).problems).toEqual(problems);
  });

  it.each([
    ['gemini-agent', 'Run `echo ${HOME}`.', [ERROR]],
    ['gemini-agent', 'Answer ${query}. Run `echo ${a.b} $HOME`.', []],
    ['claude-command', 'See !`git diff`.', [ERROR]],
    ['claude-command', 'Use `!` and then `x`.', []],
    ['claude-rule', '<!-- Always run the tests before you commit. -->\n\nText.', [WARNING]],
    ['claude-rule', '<!-- prettier-ignore -->\n\nText.', []],
    ['copilot-agent', 'word '.repeat(6001), [WARNING]],
  ])('%s judges the text %#', async (target, text, problems) => {
    expect((await compileHelper([target], text)).problems).toEqual(problems);
  });
});

it('a command escapes `$1` unless it says that it takes arguments', async () => {
  const text = 'Pay $1, $1.50 or \\$2 for $ARGUMENTS.\n';
  const bodyWith = async (options) => splitFrontmatter((await fileOf('claude-command', options, text))[1]).body;
  expect(await bodyWith({})).toBe(text.replace('$1,', '\\$1,'));
  expect(await bodyWith({ dynamic: 'arguments' })).toBe(text);
  expect(await bodyWith({ 'argument-hint': '[amount]' })).toBe(text);
});

it('a rule with no settings has no frontmatter, unless its text would be taken for some', async () => {
  const plain = { agent: { description: undefined } };
  expect((await fileOf('claude-rule', {}, 'Text.\n', plain))[1]).toBe('Text.\n');
  expect((await fileOf('claude-rule', {}, '---\nOne.\n---\nTwo.\n', plain))[1]).toBe(
    '---\n---\n\n---\nOne.\n---\nTwo.\n',
  );
});

it('`markdown` writes any frontmatter at any path', async () => {
  const options = { path: 'docs/a.prompt.md', frontmatter: { agent: 'no', tools: ['x'] } };
  expect(await fileOf('markdown', options)).toEqual([
    options.path,
    '---\nagent: "no"\ntools:\n  - x\n---\n\nBe brief.\n',
  ]);
});

it.each(['a\\b \\\nc', '"""', 'a""""""" \'\'\'', '\n\tends in"', 'ends in ""', 'é😀 \x7f \x1b'])(
  'a TOML parser reads the prompt %j back, and the settings around it',
  async (text) => {
    const settings = { mcp_servers: { 'a.b': { command: 'x' } }, model: 'm "1"' };
    const files = { agent: { trim: false }, rules: { 'hidden-character': 'off' } };
    const { outputs } = await compileHelper({ 'codex-agent': settings }, text, files);
    expect(parseToml(outputs['.codex/agents/helper.toml'])).toEqual({
      name: 'helper',
      description: 'Helps',
      developer_instructions: outputs['dist/helper/system_prompt.md'],
      ...settings,
    });
  },
);

it('a changed setting of a Codex agent shows in the diff', () => {
  const made = project(helperFiles({ 'codex-agent': { sandbox_mode: 'read-only' } })).build();
  made.write(helperFiles({ 'codex-agent': { sandbox_mode: 'danger-full-access' } }));
  expect(made.run('diff').stdout).toMatch(/sandbox_mode = .*full-access/);
});

it('import tells the runtimes apart, and a build gives their settings and text back', () => {
  const files = {
    '.github/agents/a.agent.md': '---\nname: The A\ndescription: d\ntools:\n  - read\n---\n\nText a.\n',
    '.github/instructions/b.instructions.md': '---\ndescription: d\napplyTo: src/**\n---\n\nText b.\n',
    '.github/instructions/c.instructions.md': 'Text c.\n',
    '.github/copilot-instructions.md': 'Text d.\n',
    '.claude/rules/e.md': '---\npaths:\n  - src/**\n---\n\nText e.\n',
    '.claude/commands/f.md': 'Fix $1 in !`git diff`.\n',
    '.gemini/agents/g.md': '---\nname: g\ndescription: d\nmax_turns: 3\n---\n\nText ${query}.\n',
    '.codex/agents/h.toml':
      'name = "h"\ndescription = "d"\nmodel = "m"\ndeveloper_instructions = """\nText \\\\h.\n"""\n',
    'GEMINI.md': 'Text i.\n',
  };
  const made = project({ ...files, 'pyproject.toml': 'name = "x"\n' });
  const { imported, codes } = made.json('import', '.');
  expect(codes).toEqual([]);
  expect(
    imported
      .map(({ target }) => target)
      .sort()
      .join(' '),
  ).toBe(
    'agents-md agents-md claude-command claude-rule codex-agent copilot-agent copilot-instructions copilot-instructions gemini-agent',
  );
  made.build();
  const withoutPadding = (text) => text.replace('\n---\n\n', '\n---\n');
  for (const [path, text] of Object.entries(files)) expect(withoutPadding(made.read(path))).toBe(withoutPadding(text));
});
