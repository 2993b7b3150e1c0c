import * as v from 'valibot';
import { formatNumber } from '../../base/wording.js';
import { anything, either, named, openKeyed, optional, required, text, yesOrNo } from '../../base/yaml/shapes.js';
import type { Options, TargetContext } from '../../compiler/model.js';
import { descriptionSetting, requireSuffix } from '../shared/checks.js';
import {
  booleanOption,
  choiceOption,
  dataOption,
  described,
  descriptionOption,
  extraOptions,
  listOption,
  listOrTextOption,
  pathOptions,
  settingsOf,
  textMapOption,
  textOption,
} from '../shared/options.js';
import type { RuntimeTarget } from '../shared/reading.js';
import { type Settings, withOptionalFrontmatter, yamlSegments } from '../shared/settings-text.js';
import { copilotAgentFacts } from './facts.js';

const MOST_CHARACTERS = 30_000;

const handoff = openKeyed({
  label: required(text, "The button's text."),
  agent: required(text, 'The agent to switch to.'),
  prompt: optional(text, 'The message for that agent.'),
  send: optional(yesOrNo, 'Send the message at once.'),
});

const options: Options = {
  ...pathOptions,
  name: described("The name that is shown. `--agent` takes the file's name.", textOption),
  description: descriptionOption,
  tools: described(
    'The tools that it may use, such as read, edit, search or server/tool. Default: all.',
    listOrTextOption,
  ),
  model: described('The model. VS Code also takes a list, and uses the first that is available.', listOrTextOption),
  target: described('The one product that loads it. Default: both.', choiceOption(['vscode', 'github-copilot'])),
  'user-invocable': described('`false` keeps the user from choosing it.', booleanOption),
  'disable-model-invocation': described('Only the user may start it.', booleanOption),
  'mcp-servers': described('More MCP servers, by name.', dataOption(named(anything))),
  metadata: described('Notes of your own, as text by name.', textMapOption),
  'argument-hint': described("A hint in VS Code's chat box.", textOption),
  agents: described('The sub-agents that it may call in VS Code.', listOption()),
  handoffs: described(
    'Next steps that VS Code offers, each with label, agent, prompt and send.',
    dataOption(either('a list of handoffs', { list: v.array(handoff) })),
  ),
  'model-policy': described('Whether another model may stand in for `model`.', choiceOption(['preferred', 'required'])),
  'reasoning-effort': described('How hard the model thinks, such as low, medium or high.', textOption),
  skills: described('The skills that it starts with.', listOption()),
  hooks: described('Hooks that are on while it runs, by event.', dataOption(named(anything))),
  'include-custom-instructions': described("Whether it gets the repository's instructions.", booleanOption),
  ...extraOptions,
};

/** These are warnings, since VS Code loads such an agent all the same. */
function checkOutsideVsCode({ options: given, prompt, report }: TargetContext, settings: Settings): void {
  if (settings.target?.value === 'vscode') return;
  const warn = (message: string, fix: string): void => {
    const help = `${fix}, or set \`target: vscode\``;
    report({ code: 'target-invalid', severity: 'warning', at: given.keyAt, message, help });
  };
  if (!settings.description) warn('Copilot CLI refuses an agent with no description', 'give it a `description`');
  const length = prompt.text.length > MOST_CHARACTERS ? [...prompt.text].length : 0;
  if (length > MOST_CHARACTERS)
    warn(`GitHub allows an agent 30,000 characters, and this has ${formatNumber(length)}`, 'shorten it');
}

export const copilotAgent: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.github/agents/${agent}.agent.md`,
  facts: copilotAgentFacts,
  reading: {
    place: /\.(?:github|copilot)\/agents\/(?!README\.md)[^/]+\.md/,
    fileName: /\.agent\.md$/,
    ownKeys: ['mcp-servers', 'handoffs'],
  },
  write(context) {
    requireSuffix(context, 'Copilot', '.md');
    const { name, ...others } = settingsOf(context.options, options);
    const settings = { ...(name && { name }), ...descriptionSetting(context), ...others };
    checkOutsideVsCode(context, settings);
    return [withOptionalFrontmatter(yamlSegments(settings), context)];
  },
};
