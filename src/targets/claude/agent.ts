import * as v from 'valibot';
import { didYouMean } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import { anything, either, named, text, wholeNumber } from '../../base/yaml/shapes.js';
import type { Options, TargetContext } from '../../compiler/model.js';
import { requireDescription, requireName, requireSuffix } from '../shared/checks.js';
import {
  booleanOption,
  choiceOption,
  dataOption,
  described,
  descriptionOption,
  extraOptions,
  listOrTextOption,
  openChoiceOption,
  pathOptions,
  settingsOf,
  textOption,
} from '../shared/options.js';
import type { RuntimeTarget } from '../shared/reading.js';
import { withFrontmatter, yamlSegments } from '../shared/settings-text.js';
import { claudeAgentFacts } from './facts.js';
import { EFFORTS, hooksOption } from './invocation.js';

const CLAUDE_CODE_NAME = /^[^\s:-][^:]*$/;

/** Claude Code fills these in a plugin's agents and skills. */
export const CLAUDE_PLUGIN_VARIABLES: readonly string[] = [
  'CLAUDE_PLUGIN_ROOT',
  'CLAUDE_PLUGIN_DATA',
  'CLAUDE_PROJECT_DIR',
];

const VALUES = {
  permissionMode: ['acceptEdits', 'auto', 'bypassPermissions', 'default', 'dontAsk', 'manual', 'plan'],
  effort: EFFORTS,
  isolation: ['worktree', 'remote'],
  color: ['red', 'blue', 'green', 'yellow', 'purple', 'orange', 'pink', 'cyan'],
};

const options: Options = {
  ...pathOptions,
  name: described("The name that Claude Code knows it by. Default: the agent's name.", textOption),
  description: descriptionOption,
  tools: described('The tools that it may use, such as Read or Grep. Default: all.', listOrTextOption),
  disallowedTools: described('The tools that it may not use.', listOrTextOption),
  model: described("sonnet, opus, haiku, inherit or a model's full name.", textOption),
  permissionMode: described('How it asks for permission.', openChoiceOption(VALUES.permissionMode)),
  maxTurns: described('The most turns that it may take.', dataOption(wholeNumber(1))),
  skills: described('The skills that it starts with.', listOrTextOption),
  mcpServers: described(
    'MCP servers for this agent: their names, or their settings.',
    dataOption(either('a list or a map', { list: v.array(anything), map: named(anything) })),
  ),
  hooks: hooksOption,
  memory: described('Where it keeps notes between sessions.', choiceOption(['user', 'project', 'local'])),
  background: described('Whether it always runs in the background.', booleanOption),
  effort: described(
    'How hard the model thinks: a level, or a whole number.',
    openChoiceOption(VALUES.effort, dataOption(text)),
  ),
  isolation: described('Runs it in a copy of the repository.', openChoiceOption(VALUES.isolation)),
  color: described('Its colour in the interface.', openChoiceOption(VALUES.color)),
  initialPrompt: described('The first message, when it runs as the main agent.', textOption),
  ...extraOptions,
};

/** Claude Code says only in its debug log that it ignores a value. */
function checkValues({ options: given, report }: TargetContext): void {
  for (const [key, values] of Object.entries(VALUES)) {
    const field = given.get(key);
    if (!field || values.includes(field.text) || (key === 'effort' && /^\d+$/.test(field.text))) continue;
    report({
      code: 'target-invalid',
      severity: 'warning',
      at: field.at,
      message: `Claude Code ignores \`${field.text}\`, which is no value of \`${key}\``,
      ...didYouMean(field.located, values, `use one of ${listOf(values)}`),
    });
  }
}

/** Claude Code will not run an agent without a hook that may guard its permissions. */
const GUARDING_EVENTS = ['PreToolUse', 'PermissionRequest'];

function checkHooks({ options: given, report }: TargetContext): void {
  for (const { key, node, items, keyAt } of given.entriesOf('hooks')) {
    if (node.kind === 'list' && items.every((matcher) => matcher.get('hooks')?.node.kind === 'list')) continue;
    const isGuard = GUARDING_EVENTS.includes(key);
    report({
      code: 'target-invalid',
      severity: isGuard ? 'error' : 'warning',
      at: keyAt,
      message: `Claude Code skips ${isGuard ? 'the whole agent' : 'this hook'}, since \`${key}\` is not a list of matchers`,
      help: 'write [{ matcher: Bash, hooks: [{ type: command, command: ./check.sh }] }]',
    });
  }
}

export const claudeCode: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.claude/agents/${agent}.md`,
  facts: claudeAgentFacts,
  runtimeVariables: CLAUDE_PLUGIN_VARIABLES,
  reading: {
    kind: 'named',
    nameRule: CLAUDE_CODE_NAME,
    resembles: (settings) =>
      Boolean(settings.get('name') && settings.get('description') && !settings.get('tools')?.isMap),
    // It keeps whole copies of the repository there.
    skippedFolders: ['.claude/worktrees'],
  },
  write(context) {
    requireSuffix(context, 'Claude Code', '.md');
    // Claude Code skips an invalid file without a word, so this is the only place to find out.
    const name = requireName(context, CLAUDE_CODE_NAME, 'start it with a letter or a digit, and leave out `:`');
    checkValues(context);
    checkHooks(context);
    const settings = { name, description: requireDescription(context), ...settingsOf(context.options, options) };
    return [withFrontmatter(yamlSegments(settings), context)];
  },
};
