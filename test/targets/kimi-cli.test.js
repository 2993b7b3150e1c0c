import { compile } from 'promptc';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { MANIFEST, project } from '../support/project.js';
import { bodyOf, compileFiles, compileHelper } from '../support/targets.js';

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
    const result = await compileHelper(['kimi-cli'], '`${HOME}` \\{% a %} {#b} <<SIGN>>{c}', { vars: { SIGN: '$' } });
    expect(bodyOf(result, 'kimi-cli')).toBe('`${"${"}HOME}` ${"{%"} a %} ${"{#"}b} ${"${"}c}\n');
  });

  it('tests a variable once for a fragment that is all one branch', async () => {
    const files = {
      'prompts.config.yaml': 'agents: { a: { fragments: a.md, description: d, targets: [kimi-cli] } }',
      'sources/a.md': '{% if KIMI_SKILLS %}\nUse skills.\n{% endif %}\n',
    };
    const { agents } = await compile({ files });
    expect(agents[0].outputs.at(-1).content).toBe('{% if KIMI_SKILLS %}\nUse skills.\n{% endif %}\n');
  });

  it("writes expressions on Kimi's variables as Jinja, and works out those on vars", async () => {
    const text = '{% if MODE %}{{ MODE | upper }}{% endif %} {{ KIMI_SKILLS | trim }}';
    const result = await compileHelper(['kimi-cli'], text, { vars: { MODE: 'on' } });
    expect(result.problems).toEqual([]);
    expect(bodyOf(result, 'kimi-cli')).toBe('ON ${KIMI_SKILLS | trim}\n');
    expect(agentFile(result).agent.system_prompt_args).toBeUndefined();
  });
});

it.each([
  [
    'an agent of the manifest',
    {
      lead: {
        fragments: 'a.md',
        targets: { 'kimi-cli': { subagents: { t: { path: './tester.yaml', description: 'Tests' } } } },
      },
    },
    {},
    MANIFEST,
  ],
  [
    "a file of the user's",
    { lead: { fragments: 'a.md' } },
    { '.kimi/agents/own.yaml': 'agent:\n  extend: ./tester.yaml\n' },
    '.kimi/agents/own.yaml',
  ],
])('a build that removes a file which %s names says so', (_who, agents, files, file) => {
  const manifest = (more) => ({ [MANIFEST]: JSON.stringify({ agents: { ...agents, ...more } }) });
  const made = project({
    ...manifest({ tester: { fragments: 'a.md', targets: 'kimi-cli' } }),
    'sources/a.md': 'Text.\n',
    ...files,
  });
  expect(made.json('build').codes).toEqual([]);
  expect(made.write(manifest()).json('build').diagnostics).toMatchObject([
    { code: 'reference-missing', file, message: expect.stringContaining('.kimi/agents/tester.yaml') },
  ]);
});
