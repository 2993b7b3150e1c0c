import { escapeMatches, type Options, type Segment, type TargetContext } from '../../compiler/model.js';
import { descriptionSetting, requireSuffix } from '../shared/checks.js';
import { dynamicOption, isMeant, neededDynamic, reportCommands } from '../shared/dynamic.js';
import {
  described,
  descriptionOption,
  extraOptions,
  listOrTextOption,
  pathOptions,
  settingsOf,
} from '../shared/options.js';
import type { RuntimeTarget } from '../shared/reading.js';
import { withOptionalFrontmatter, yamlSegments } from '../shared/settings-text.js';
import { CLAUDE_PLUGIN_VARIABLES } from './agent.js';
import { invocationOptions } from './invocation.js';

/** Claude Code leaves `$1.50` and `$1st` alone. A backslash before one is the author's own escape. */
const NUMBERED_ARGUMENT = /(?<!\\)\$(?=\d+(?!\w|\.\d))/g;

const options: Options = {
  ...pathOptions,
  description: descriptionOption,
  'allowed-tools': described('The tools that it may use without asking.', listOrTextOption),
  ...invocationOptions,
  dynamic: dynamicOption,
  ...extraOptions,
};

/** `$ARGUMENTS` is never written by chance, but `$1` is, in a price or a shell script. */
function bodyOf(context: TargetContext, takesArguments: boolean): readonly Segment[] {
  const { segments } = context.prompt;
  return takesArguments ? segments : escapeMatches(segments, NUMBERED_ARGUMENT, () => '\\$', context.options.keyAt);
}

export const claudeCommand: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.claude/commands/${agent}.md`,
  runtimeVariables: [...CLAUDE_PLUGIN_VARIABLES, 'CLAUDE_SESSION_ID', 'CLAUDE_EFFORT'],
  reading: { addedOptions: { dynamic: ({ text }) => neededDynamic(text, NUMBERED_ARGUMENT, ['Claude Code']) } },
  write(context) {
    requireSuffix(context, 'Claude Code', '.md');
    reportCommands(context, ['Claude Code']);
    const settings = { ...descriptionSetting(context), ...settingsOf(context.options, options) };
    const takesArguments = isMeant(context, 'arguments') || 'argument-hint' in settings || 'arguments' in settings;
    const prompt = { ...context.prompt, segments: bodyOf(context, takesArguments) };
    return [withOptionalFrontmatter(yamlSegments(settings), { ...context, prompt })];
  },
};
