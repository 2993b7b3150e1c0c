import { allSegmentsOf, type Rule } from '../compiler/model.js';
import { runtimeOutputsOf } from './shared/runtime-outputs.js';

const help = 'give the agent a fragment with text, or look at the conditions that leave its fragments out';

export const promptEmpty: Rule<'prompt-empty'> = {
  code: 'prompt-empty',
  severity: 'warning',
  summary: 'An output has no text.',
  reason:
    'When conditions leave every fragment out, the build still succeeds and the model gets no instructions. A ' +
    'prompt that gets its text only when a run-time flag is set does not count.',
  bad: [
    { text: '---\nwhen: strict\n---\nBe exact.\n', project: 'flags: { strict: false }', agent: 'targets: [agents-md]' },
    { text: '<!-- promptc: write this later -->\n' },
  ],
  good: [
    { text: '---\nwhen: strict\n---\nBe exact.\n', project: 'flags: { strict: true }', agent: 'targets: [agents-md]' },
    { text: '---\nwhen: { target: agents-md }\n---\nBe exact.\n', agent: 'targets: [agents-md]' },
    {
      text: '---\nwhen: strict\n---\nBe exact.\n',
      project: 'flags: { strict: { runtime: true } }',
      agent: 'targets: [module]',
    },
  ],
  checkAgent(built, { manifest }, report) {
    const { agent, fragments, linked, outputs, hasErrors } = built;
    // The text may be missing only because of an error.
    if (!manifest.isComplete || !linked.isComplete || hasErrors) return;
    if (built.layout.targets.some(({ target, options }) => target.facts?.needsNoText?.(options))) return;
    const read = runtimeOutputsOf(built);
    const isBlank = (text: string): boolean => !/\S/.test(text);
    for (const { path, at, prompt } of read)
      if (isBlank(prompt.text)) report({ at, message: `${path} would have no text`, help });
    // Only these are known to be all of the agent's text, since a fragment may be for one target alone.
    const standAlone = agent.entries.length ? [] : built.attachments;
    const texts = [...fragments, ...standAlone, ...outputs.map(({ prompt }) => prompt)];
    const hasText = texts.some((each) =>
      allSegmentsOf(each).some(({ kind, text }) => kind !== 'tag' && !isBlank(text)),
    );
    if (!read.length && !hasText)
      report({ at: agent.at, message: `the prompt of \`${agent.name}\` has no text`, help });
  },
};
