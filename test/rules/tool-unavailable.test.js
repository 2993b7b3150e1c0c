import { describe, expect, test } from 'vitest';
import { check, found } from '../support/rules.js';

describe("the manifest's tools", () => {
  const manifest = (agent = '') => `flags: { can_search: { default: true, runtime: true } }
tools: { grep: grep.md, read_file: read.md, bash: bash.md }
agents:
  a:
    fragments: [a.md]
    tools: [{ name: grep, when: can_search }, bash]
    targets: [module]
    ${agent}
`;
  const TOOLS = {
    'sources/grep.md': 'The `grep` tool searches.',
    'sources/read.md': 'Reads.',
    'sources/bash.md': 'Runs.',
  };
  const checkText = (text) => check(manifest(), text, TOOLS);

  test('names the case in which a run-time flag removes the tool', async () => {
    expect(await checkText('Be brief.\n\nSearch with `grep`.\n')).toMatchObject([
      {
        code: 'tool-unavailable',
        message: 'the text names the tool `grep`, which the agent lacks when can_search=false',
        file: 'sources/a.md',
        line: 3,
        column: 14,
      },
    ]);
  });

  test.each([
    'Go.{% if "grep" in tools %} Search with `grep`.{% endif %}',
    'Go.{% if can_search %} Search with `grep`.{% endif %}',
    '---\nwhen: { tool: grep }\n---\nSearch with `grep`.',
    'Go.{% if "read_file" in tools %} Use read_file.{% endif %}',
    'Go.\n{% for tool in tools %}\n- `{{tool.name}}`\n{% endfor %}',
    'Never use `grep`.',
    "Don't use `bash`, `grep` or read_file.",
    'Use `bash` instead of `grep`.',
    'The grep tool is not available.',
    'Use `grep` if it is available.',
    'Do not use:\n\n- `bash`\n- `grep`',
    'You can grep, or run `grep -r x`, in src/read_file.py and `my.read_file + 1`.',
    '```py\nread_file("a")\n```',
    '<!-- promptc: allow tool-unavailable -->\nSearch with `grep`.',
  ])('is silent on %j', async (text) => {
    expect((await checkText(text)).filter(({ code }) => code === 'tool-unavailable')).toEqual([]);
  });

  test.each([
    ['Use the grep tool.', 'grep'],
    ['Use the **grep** tool.', 'grep'],
    ['Call `grep(pattern)`.', 'grep'],
    ['Call read_file first.', 'read_file'],
    ['Do not guess. Use `grep`.', 'grep'],
    ['If you do not know, use `grep`.', 'grep'],
    ['Use `grep`, not `bash`.', 'grep'],
    ['- Never guess\n- Use `grep`', 'grep'],
    ['{% if can_search %}Go.{% else %}Use `grep`.{% endif %}', 'grep'],
  ])('reports %j', async (text, name) => expect(found(await checkText(text))).toEqual([`tool-unavailable ${name}`]));

  test('reads descriptions, reminders and templates', async () => {
    const files = {
      ...TOOLS,
      'sources/bash.md': 'Prefer `grep`.',
      'sources/r.md': 'Try `grep`.',
      'sources/t.md': 'Try `grep`.',
    };
    const whole = `reminders: { r: r.md }\ntemplates: { t: t.md }\n${manifest('reminders: [r]\n    templates: [t]')}`;
    const diagnostics = await check(whole, 'Go.', files);
    expect(diagnostics.map(({ file }) => file)).toEqual(['sources/bash.md', 'sources/r.md', 'sources/t.md']);
  });

  test("leaves alone a runtime's file, which has the runtime's tools", async () => {
    const whole = `${manifest()}  b: { fragments: [b.md], targets: [agents-md] }\n`;
    expect(await check(whole, 'Go.', { ...TOOLS, 'sources/b.md': 'Search with `grep`.' })).toEqual([]);
  });
});

describe("a runtime's own tools", () => {
  const checkTargets = (targets, text) =>
    check(`agents: { a: { description: Helps, fragments: [a.md], targets: { ${targets} } } }`, text);

  test.each([
    ['claude-code: { tools: "Read, Grep" }', 'Bash', true],
    ['claude-code: { disallowedTools: [Bash] }', 'Bash', true],
    ['claude-code: { tools: ["Bash(git *)"], disallowedTools: ["Bash(rm *)"] }', 'Bash', false],
    ['claude-code: { tools: "Read, Agent(a, b)" }', 'Task', false],
    ['claude-code: {}', 'Bash', false],
    ['kimi-code: { tools: [Read] }', 'Bash', true],
    ['kimi-cli: { exclude_tools: ["kimi_cli.tools.shell:Shell"] }', 'Shell', true],
    ['kimi-cli: { tools: ["kimi_cli.tools.shell:Shell"] }', 'Shell', false],
    ['gemini-agent: { tools: [read_file] }', 'run_shell_command', true],
    ['gemini-agent: { tools: ["*"] }', 'run_shell_command', false],
    ['opencode: { permission: { "*": deny, read: allow } }', 'webfetch', true],
    ['opencode: { permission: { "*": deny, read: allow } }', 'read', false],
  ])('with %s, %s is missing: %s', async (targets, tool, isMissing) => {
    expect(found(await checkTargets(targets, `Use \`${tool}\`.`))).toEqual(
      isMissing ? [`tool-unavailable ${tool}`] : [],
    );
  });

  test('looks only at the text that goes to that runtime', async () => {
    const text = 'Go.{% if target == "kimi-code" %} Use `Bash`.{% endif %}';
    expect(await checkTargets('claude-code: { tools: [Read] }, kimi-code: { disallowedTools: [] }', text)).toEqual([]);
  });
});
