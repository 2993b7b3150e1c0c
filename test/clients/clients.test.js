import { beforeAll, describe, expect, it } from 'vitest';
import { kimiCode } from '../../src/targets/kimi-code.js';
import { project } from '../support/project.js';
import { helperFiles } from '../support/targets.js';
import { testClaudeCode } from './claude-code.js';
import { testCopilot } from './copilot.js';
import { AWKWARD_DESCRIPTION, AWKWARD_PROMPT, exampleOutputs } from './example.js';
import { testGemini } from './gemini.js';
import { installClients } from './install.js';
import { testLoading } from './loading.js';
import { runOffline } from './offline.js';
import { CODEX_FLAGS, codexHome, KIMI_CODE, OPENCODE } from './settings.js';
import { builtHelper, sentText } from './support.js';

// All clients are tested in one file, since files run side by side and would race to install them.
let clients;
beforeAll(() => {
  clients = installClients();
});

describe('what `context` lists', () => testLoading(() => clients));

describe('Claude Code', () => testClaudeCode(() => clients.claudeCode));

describe('Copilot CLI', () => testCopilot(() => clients.copilot));

describe('Gemini CLI', () => testGemini(() => clients.gemini));

describe('OpenCode', () => {
  function debug(folder, ...args) {
    const { status, stdout, stderr } = runOffline([...clients.opencode, 'debug', ...args], folder, OPENCODE);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  it("loads the example's coder as a primary agent that can edit", () => {
    const { root, fixedTextOf } = exampleOutputs();
    expect(debug(root, 'agent', 'coder')).toMatchObject({
      prompt: fixedTextOf('coder'),
      description: 'Leads a coding task from the first question to a tested change',
      mode: 'primary',
      tools: { edit: true, write: true },
    });
  });

  it("loads the example's explore as a sub-agent that cannot edit", () => {
    const { root, fixedTextOf } = exampleOutputs();
    const agent = debug(root, 'agent', 'explore');
    expect(agent).toMatchObject({
      prompt: fixedTextOf('explore'),
      mode: 'subagent',
      tools: { read: true, edit: false },
    });
    // OpenCode's own agent of this name cannot edit either, so look for the example's rule.
    expect(agent.permission).toContainEqual({ permission: 'edit', action: 'deny', pattern: '*' });
  });

  it("loads the example's skill", () => {
    const { root, fixedTextOf } = exampleOutputs();
    expect(debug(root, 'skill').find(({ name }) => name === 'plan')).toMatchObject({
      description: 'Turns a goal into steps that can be carried out and checked',
      content: `\n${fixedTextOf('plan')}\n`,
    });
  });

  it('reads every option, an awkward description and an awkward prompt as written', () => {
    const same = { mode: 'all', variant: 'high', temperature: 0.2, steps: 5, hidden: true, color: '#00ff00' };
    const options = {
      ...same,
      description: AWKWARD_DESCRIPTION,
      model: 'mock/small',
      top_p: 0.9,
      disable: false,
      options: { answer: 'no' },
      tools: { webfetch: false },
      permission: { bash: { 'git *': 'ask' } },
    };
    const agent = debug(project(helperFiles({ opencode: options }, AWKWARD_PROMPT)).build(), 'agent', 'helper');
    expect(agent).toMatchObject({
      ...same,
      prompt: AWKWARD_PROMPT,
      description: AWKWARD_DESCRIPTION,
      model: { providerID: 'mock', modelID: 'small' },
      topP: 0.9,
      options: { answer: 'no' },
      tools: { webfetch: false },
    });
    expect(agent.permission).toContainEqual({ permission: 'bash', action: 'ask', pattern: 'git *' });
  });

  it('loads an agent that has no settings', () => {
    const built = project(helperFiles(['opencode'], AWKWARD_PROMPT, { agent: { description: undefined } })).build();
    expect(debug(built, 'agent', 'helper').prompt).toBe(AWKWARD_PROMPT);
  });

  it.each([
    ['color', 'blue'],
    ['tools', 'Read, Grep'],
    ['permission', { webfetch: { '*': 'ask' } }],
  ])('refuses the %s that promptc refuses', (key, value) => {
    expect(project(helperFiles({ opencode: { [key]: value } })).json('build').codes).toEqual(['target-invalid']);
    const unchecked = project(helperFiles({ opencode: { extra: { [key]: value } } })).build();
    const { status, stderr } = runOffline([...clients.opencode, 'debug', 'agent', 'build'], unchecked, OPENCODE);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(key) });
  });
});

describe('Kimi Code', () => {
  /** The system prompt and the tools' names that the model gets. */
  function sentBy(folder, ...args) {
    const { status, stderr, requests } = runOffline([...clients.kimiCode, ...args, '-p', 'hi'], folder, KIMI_CODE);
    expect(status, stderr).toBe(0);
    const [{ messages, tools = [] }] = requests;
    return {
      prompt: messages.find(({ role }) => role === 'system').content,
      tools: tools.map((tool) => tool.function.name).sort(),
    };
  }

  function expectedPrompt({ root, fixedTextOf }, agent) {
    return [
      fixedTextOf(agent),
      `## System\n\n- Working folder: ${root.folder}\n- Operating system: Linux`,
      '## Project rules',
      'The developer wrote these for this project. They come before the guidance above, except that on safety.',
      `<!-- From: ${root.path('AGENTS.md')} -->\n${root.read('AGENTS.md').trim()}`,
    ].join('\n\n');
  }

  it("finds the example's coder in its place, instead of the built-in one, and fills its variables", () => {
    const example = exampleOutputs();
    expect(sentBy(example.root, '--agent', 'coder')).toEqual({
      prompt: expectedPrompt(example, 'coder'),
      tools: expect.arrayContaining(['Bash', 'Edit', 'Read', 'Write']),
    });
  });

  it("gives the example's explore exactly the tools that it lists", () => {
    const example = exampleOutputs();
    expect(sentBy(example.root, '--agent-file', '.kimi-code/agents/explore.md')).toEqual({
      prompt: expectedPrompt(example, 'explore'),
      tools: ['Glob', 'Grep', 'Read'],
    });
  });

  it('reads every option, an awkward description and an awkward prompt as written', () => {
    const options = {
      description: AWKWARD_DESCRIPTION,
      whenToUse: 'no',
      override: false,
      tools: 'Read, Grep, Bash',
      disallowedTools: ['Bash'],
      subagents: ['explore'],
    };
    const built = project(helperFiles({ 'kimi-code': options }, AWKWARD_PROMPT)).build();
    expect(sentBy(built, '--agent', 'helper')).toEqual({ prompt: AWKWARD_PROMPT, tools: ['Grep', 'Read'] });
  });

  it('fills every variable that promptc writes or warns of', () => {
    const names = [...kimiCode.reading.variables.keys(), 'date'];
    const built = project(helperFiles(['kimi-code'], names.map((name) => `\${${name}}`).join('\n'))).build();
    const { prompt } = sentBy(built, '--agent', 'helper');
    expect(names.filter((name) => prompt.includes(`\${${name}}`))).toEqual(['date']);
  });
});

describe('Codex', () => {
  /** All the text that the model would get. */
  function inputIn(folder) {
    const { status, stdout, stderr } = runOffline(
      [...clients.codex, ...CODEX_FLAGS, 'debug', 'prompt-input', 'hi'],
      folder,
    );
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout)
      .flatMap(({ content = [] }) => content.map(({ text }) => text))
      .join('\n');
  }

  function instructionsIn(folder) {
    return /<INSTRUCTIONS>\n([\s\S]*)\n<\/INSTRUCTIONS>/.exec(inputIn(folder))[1];
  }

  it("loads the example's AGENTS.md", () => {
    const { root, fixedTextOf } = exampleOutputs();
    expect(instructionsIn(root)).toBe(fixedTextOf('project'));
  });

  /** All the text that the model gets in a run in which the model spawns `agent`. */
  function spawn(folder, agent) {
    // Codex's own models get another set of tools, so the model is one that it does not know.
    const homeFiles = codexHome(folder.folder);
    const input = { agent_type: agent, message: 'Go.' };
    const toolCall = { namespace: 'multi_agent_v1', name: 'spawn_agent', input, runsAlongside: true };
    return sentText(
      runOffline(
        [...clients.codex, ...CODEX_FLAGS, 'exec', '--model', 'mock', 'hi'],
        folder,
        {},
        { homeFiles, toolCall },
      ),
    );
  }

  it("spawns the example's explore with its prompt", () => {
    const { root, fixedTextOf } = exampleOutputs();
    expect(spawn(root, 'explore')).toContain(`${fixedTextOf('explore')}\n`);
  });

  it("reads an agent's options, an awkward description and an awkward prompt as written", () => {
    const options = {
      description: AWKWARD_DESCRIPTION,
      nickname_candidates: ['Ada'],
      model_reasoning_effort: 'low',
      sandbox_mode: 'read-only',
      mcp_servers: { docs: { command: 'true', enabled: false } },
      banner: true,
    };
    const text = `${AWKWARD_PROMPT}\n\nC:\\new\t"""" ''' \\\nend"`;
    const sent = spawn(builtHelper({ 'codex-agent': options }, text), 'helper');
    expect(sent).toContain(`${text}\n`);
    expect(sent).toContain(AWKWARD_DESCRIPTION);
  });

  it("lists the example's skill", () => {
    expect(inputIn(exampleOutputs().root)).toMatch(/^- plan: .*plan\/SKILL\.md/m);
  });

  it("loads a managed block with the user's text", () => {
    const files = { ...helperFiles({ 'agents-md': { managed: true } }, AWKWARD_PROMPT), 'AGENTS.md': '# Ours\n' };
    expect(instructionsIn(project(files).build())).toBe(
      `# Ours\n\n<!-- promptc:start -->\n${AWKWARD_PROMPT}\n<!-- promptc:end -->\n`,
    );
  });

  it('reads the largest file that promptc allows, and not one byte more', () => {
    const textOf = (bytes) => `${'word '.repeat(7000).slice(0, bytes - 2)}.\n`;
    expect(instructionsIn(project(helperFiles(['agents-md'], textOf(32_768))).build())).toBe(textOf(32_768));
    const larger = project(helperFiles({ 'agents-md': { maxBytes: 40_000 } }, textOf(32_769))).build();
    expect(instructionsIn(larger)).toBe(textOf(32_769).slice(0, 32_768));
  });
});
