import { filePath, filledText, keyed, matching, named } from '../../base/yaml/shapes.js';
import type { Options } from '../../compiler/index.js';
import { extraOptions, listOption, pathOptions, textMapOption, textOption } from '../shared/options.js';

export const KIMI_CLI_VARIABLES = [
  'KIMI_NOW',
  'KIMI_WORK_DIR',
  'KIMI_WORK_DIR_LS',
  'KIMI_AGENTS_MD',
  'KIMI_SKILLS',
  'KIMI_ADDITIONAL_DIRS_INFO',
  'KIMI_OS',
  'KIMI_SHELL',
];

const toolList = listOption(matching(/^[\w.]+:\w+$/, 'a tool such as kimi_cli.tools.file:ReadFile'));

export const options: Options = {
  ...pathOptions,
  name: textOption,
  extend: textOption,
  tools: toolList,
  exclude_tools: toolList,
  allowed_tools: toolList,
  when_to_use: textOption,
  model: textOption,
  system_prompt_args: textMapOption,
  subagents: {
    schema: named(keyed({ path: filePath, description: filledText })),
    read: (agents) => Object.fromEntries(agents.entries.map((agent) => [agent.key, textMapOption.read?.(agent)])),
  },
  ...extraOptions,
};
