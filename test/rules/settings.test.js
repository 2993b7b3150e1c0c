import { describe, expect, test } from 'vitest';
import { check, found } from '../support/rules.js';

const withTarget = (lines, top = '') =>
  `${top}agents:\n  a:\n    description: Helps\n    fragments: [a.md]\n    targets:\n${lines.replace(/^/gm, '      ')}\n`;

describe('setting-misspelt', () => {
  test.each([
    ['extra', 'claude-code:\n  extra: { modle: opus }', 'modle', 'model'],
    ['verbatim', 'claude-code:\n  verbatim: |\n    owner: me\n    max_turns: 3', 'max_turns', 'maxTurns'],
    ['a skill', 'skill:\n  extra: { allowedTools: Read }', 'allowedTools', 'allowed-tools'],
  ])('points at the key in %s, and corrects it', async (_where, target, typed, meant) => {
    const diagnostics = await check(withTarget(target));
    expect(found(diagnostics)).toEqual([`setting-misspelt ${typed}`]);
    expect(diagnostics[0].fix).toMatchObject([{ text: meant, line: diagnostics[0].line }]);
  });

  test.each(['{ mode: subagent }', '{ owner: me }', '{ paths: x }', '{ model: a, models: b }'])(
    'passes over %s',
    async (extra) => expect(await check(withTarget(`claude-code:\n  extra: ${extra}`))).toEqual([]),
  );

  test('gives no fix that would make one key twice', async () => {
    const diagnostics = await check(withTarget('claude-code:\n  extra: { modle: a, mdoel: b }'));
    expect(diagnostics.map(({ fix }) => fix)).toEqual([undefined, undefined]);
  });
});

describe('comment-cuts-value', () => {
  test.each([
    ['claude-code:\n  description: Fixes #12', '#12'],
    ['claude-code:\n  initialPrompt: Post to #releases now', '#releases now'],
    ['claude-code:\n  verbatim: |\n    note: see the #docs', '#docs'],
    ['opencode:\n  color: #ff8800', '#ff8800'],
  ])('finds the cut in %j', async (target, cut) => {
    expect(found(await check(withTarget(target)))).toEqual([`comment-cuts-value ${cut}`]);
  });

  test('quotes a colour', async () => {
    const [{ fix }] = await check(withTarget('opencode:\n  color: #ff8800'));
    expect(fix).toMatchObject([{ text: '"#ff8800"' }]);
  });

  test('finds a cut in a var', async () => {
    const diagnostics = await check(withTarget('agents-md:', 'vars:\n  ROOM: the #releases room\n'), 'Use {{ROOM}}.');
    expect(found(diagnostics)).toEqual(['comment-cuts-value #releases room']);
  });

  test.each([
    'claude-code:\n  model: opus #slow',
    'claude-code: #note\n  model: opus',
    'claude-code:\n  description: Posts notes   #for now',
    'claude-code:\n  description: "Posts" #for now',
    'claude-code:\n  description: |\n    Posts to #releases',
    'claude-code:\n  description: Knows C# and issue#3',
  ])('passes over %j', async (target) => expect(await check(withTarget(target))).toEqual([]));
});

describe('permission-shadowed', () => {
  test.each([
    ['permission: { bash: { "git push *": deny, "git *": allow } }', ['"git push *"']],
    ['permission: { bash: { git: deny, "git *": allow } }', ['git']],
    ['permission: { bash: { "rm *": deny }, edit: allow, "*": allow }', ['"rm *"']],
    ['tools: { db_query: true, "db_*": false }', ['db_query']],
    ['permission: { bash: { "git *": allow, "git push *": deny } }', []],
    ['permission: { bash: { "rm *": deny, "*": deny } }', []],
    ['permission: { bash: { "a*": deny, "a?": allow, "*b": allow } }', []],
    ['permission: { bash: { "rm *": deny }, edit: { "*": allow } }', []],
  ])('judges %s', async (rules, keys) => {
    const diagnostics = await check(withTarget(`opencode:\n  ${rules}`));
    expect(found(diagnostics)).toEqual(keys.map((key) => `permission-shadowed ${key}`));
  });

  test("reports a parent's rule that its child cancels, for the child alone", async () => {
    const parent = withTarget('opencode:\n  permission: { bash: { "rm *": deny } }');
    const child = '  b:\n    extends: a\n    targets: { opencode: { permission: { bash: { "*": allow } } } }\n';
    expect(await check(parent + child)).toMatchObject([
      { code: 'permission-shadowed', agents: ['b'], line: 7, related: [{ line: 10 }] },
    ]);
  });
});

describe('reference-missing', () => {
  const other = (target) => `  b:\n    description: Tests\n    fragments: [a.md]\n    targets: { ${target} }\n`;

  test("finds Kimi's files among the outputs and on disk", async () => {
    const manifest = withTarget(
      'kimi-cli:\n  extend: ../base.yaml\n  subagents: { b: { path: ./b.yaml, description: Tests } }',
    );
    expect(found(await check(manifest))).toEqual(['reference-missing ../base.yaml', 'reference-missing ./b.yaml']);
    expect(await check(manifest + other('kimi-cli: {}'), undefined, { '.kimi/base.yaml': 'version: 1\n' })).toEqual([]);
  });

  test('knows an agent by its file or its name, built or not, and corrects a slip', async () => {
    const manifest =
      withTarget('copilot-agent:\n  agents: [b, Test Runner, By Hand, Explore, "*", Test Runer]') +
      other('copilot-agent: { name: Test Runner }');
    const diagnostics = await check(manifest, undefined, {
      '.github/agents/c.agent.md': '---\nname: "By Hand"\n---\n',
    });
    expect(found(diagnostics)).toEqual(['reference-missing Test Runer']);
    expect(diagnostics[0].fix).toMatchObject([{ text: '"Test Runner"' }]);
  });

  test("finds a skill in the agent's own plugin", async () => {
    const manifest = withTarget('claude-code:\n  path: plugin/agents/a.md\n  skills: [style, other:thing, gone]');
    const diagnostics = await check(manifest, undefined, { 'plugin/skills/style/SKILL.md': 'Be plain.\n' });
    expect(found(diagnostics)).toEqual(['reference-missing gone']);
  });

  test('reports one name twice in a folder, but not in two', async () => {
    const first = withTarget('claude-code:');
    expect(found(await check(first + other('claude-code: { name: a }')))).toEqual(['reference-missing a']);
    expect(await check(first + other('claude-code: { name: a, path: plugin/agents/a.md }'))).toEqual([]);
  });
});

describe('tool-schema-rejected', () => {
  const checkSchema = (keywords) =>
    check(
      'tools: { t: { description: t.md, schema: t.json } }\nagents: { a: { fragments: [a.md], tools: [t] } }',
      'Hi.',
      {
        'sources/t.md': 'Does it.\n',
        'sources/t.json': JSON.stringify({ type: 'object', ...keywords }, undefined, '\t'),
      },
    );

  test.each([
    [{ oneOf: [{ required: ['a'] }] }, ['"oneOf"']],
    [{ not: { required: ['a'] } }, ['"not"']],
    [{ properties: { 'my key[]': { type: 'string' } } }, ['"my key[]"']],
    [{ properties: { a: { anyOf: [{ type: 'null' }, { type: ['string', 'array'] }] } } }, ['"type"']],
    [{ properties: { a: { type: 'array', items: [{ type: 'number' }] } } }, ['"items"']],
    [{ properties: { oneOf: { oneOf: [{ type: 'array', items: {} }], default: { type: 'array' } } } }, []],
  ])('judges %j', async (keywords, keys) => {
    expect(found(await checkSchema(keywords))).toEqual(keys.map((key) => `tool-schema-rejected ${key}`));
  });
});
