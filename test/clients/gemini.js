import { expect, it } from 'vitest';
import { GEMINI_TOOLS } from '../../src/targets/gemini-agent.js';
import { AWKWARD_DESCRIPTION, exampleOutputs } from './example.js';
import { runOffline } from './offline.js';
import { GEMINI, GEMINI_HOME } from './settings.js';
import { builtHelper, sentText } from './support.js';

export function testGemini(commandOf) {
  /** A project's agent waits for the user to acknowledge it, so the file is copied to the user's own folder. */
  function run(folder, agent) {
    const path = `.gemini/agents/${agent}.md`;
    const homeFiles = { ...GEMINI_HOME, ...(agent && { [path]: folder.read(path) }) };
    const toolCall = agent && { name: 'invoke_agent', input: { agent_name: agent, prompt: 'Go.' } };
    const command = [...commandOf(), '-m', 'gemini-2.5-flash', '-p', 'hi', '--yolo'];
    return runOffline(command, folder, GEMINI, { homeFiles, toolCall });
  }

  it("calls the example's explore with its prompt and tools", () => {
    const { root, fixedTextOf } = exampleOutputs();
    const outcome = run(root, 'explore');
    expect(sentText(outcome)).toContain(fixedTextOf('explore'));
    const tools = outcome.requests[1].tools.flatMap(({ functionDeclarations }) => functionDeclarations);
    expect(tools.map(({ name }) => name).sort()).toEqual(['complete_task', 'glob', 'grep_search', 'read_file']);
  });

  it('accepts its options and every tool that promptc knows, and fills its variables', () => {
    const options = {
      description: AWKWARD_DESCRIPTION,
      kind: 'local',
      display_name: 'My Helper',
      tools: GEMINI_TOOLS,
      model: 'gemini-2.5-flash',
      temperature: 0.25,
      max_turns: 1,
      timeout_mins: 1,
      banner: true,
    };
    const text = 'Plain é😀 `${a.b}` $HOME @file.\n\n---\n\nOn ';
    const outcome = run(builtHelper({ 'gemini-agent': options }, `${text}{{DATE}}, asked: \${query}`), 'helper');
    expect(sentText(outcome).replace(/\d+\/\d+\/\d{4}/g, 'DAY')).toContain(`${text}DAY, asked: Go.`);
  });

  it('fails on the variable that promptc refuses', () => {
    expect(() => builtHelper(['gemini-agent'], 'Run `echo ${HOME}`.')).toThrow(/target-invalid/);
    const unchecked = { path: '.gemini/agents/helper.md', frontmatter: { name: 'helper', description: 'Helps' } };
    const sent = sentText(run(builtHelper({ markdown: unchecked }, 'Run `echo ${HOME}`.'), 'helper'));
    expect(sent).toContain('Template validation failed');
  });

  it('reads GEMINI.md, and replaces only the mention that promptc warns of', () => {
    const text = 'Keep `@one` and a@two.org.';
    const built = builtHelper({ 'agents-md': { path: 'GEMINI.md', banner: true } }, `${text} Ask @three first.`);
    expect(built.json('check').diagnostics).toMatchObject([{ message: expect.stringContaining('`@three`') }]);
    expect(sentText(run(built))).toContain(`${text} Ask <!-- Import failed: three`);
  });
}
