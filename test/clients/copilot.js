import { expect, it } from 'vitest';
import { AWKWARD_DESCRIPTION, AWKWARD_PROMPT, exampleOutputs } from './example.js';
import { runOffline } from './offline.js';
import { COPILOT } from './settings.js';
import { builtHelper, sentText } from './support.js';

export function testCopilot(commandOf) {
  const run = (folder, ...args) =>
    runOffline([...commandOf(), '-p', 'hi', ...args, '--allow-all-tools', '--no-auto-update'], folder, COPILOT);

  it("runs the example's coder, reads AGENTS.md, and lists its instructions with their globs", () => {
    const { root, fixedTextOf } = exampleOutputs();
    const sent = sentText(run(root, '--agent', 'coder'));
    expect(sent).toContain(fixedTextOf('coder'));
    expect(sent).toContain(fixedTextOf('project').trim());
    expect(sent).toMatch(/src\/\*\*.*\.github\/instructions\/execute\.instructions\.md/);
  });

  it('reads an awkward description and prompt as written, and keeps to the tools', () => {
    const options = { name: 'My Helper', description: AWKWARD_DESCRIPTION, tools: ['read'], banner: true };
    const outcome = run(builtHelper({ 'copilot-agent': options }, AWKWARD_PROMPT), '--agent', 'helper');
    expect(sentText(outcome)).toContain(AWKWARD_PROMPT);
    const tools = outcome.requests[0].tools.map((tool) => tool.function.name);
    expect(tools).toContain('view');
    expect(tools).not.toContain('bash');
  });

  it('sends instructions that have no globs, and copilot-instructions.md', () => {
    const outcome = run(builtHelper({ 'copilot-instructions': { banner: true } }, AWKWARD_PROMPT));
    expect(sentText(outcome)).toContain(AWKWARD_PROMPT);
    const whole = builtHelper(
      { 'agents-md': { path: '.github/copilot-instructions.md', banner: true } },
      AWKWARD_PROMPT,
    );
    expect(sentText(run(whole))).toContain(AWKWARD_PROMPT);
  });
}
