import { filePath, filledText, keyed, matching, named, required } from '../../base/yaml/shapes.js';
import type { Options } from '../../compiler/model.js';
import { described, extraOptions, listOption, pathOptions, textMapOption, textOption } from '../shared/options.js';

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
  name: described("The name in the agent file. Default: the agent's name.", textOption),
  extend: described('The agent file that it builds on, or `default`.', textOption),
  tools: described('Its tools, such as kimi_cli.tools.file:ReadFile.', toolList),
  exclude_tools: described('Inherited tools that it does not get.', toolList),
  allowed_tools: described('The only tools that it may use.', toolList),
  when_to_use: described('Tells the main agent when to call it. Read only for a sub-agent.', textOption),
  model: described('The model. Read only for a sub-agent.', textOption),
  system_prompt_args: described("Values for the prompt's Jinja variables, by name.", textMapOption),
  subagents: described('The agents that it may call, by name, each with a path and a description.', {
    schema: named(
      keyed({
        path: required(filePath, "The sub-agent's YAML file."),
        description: required(filledText, 'When to call it.'),
      }),
    ),
    read: (agents) => Object.fromEntries(agents.entries.map((agent) => [agent.key, textMapOption.read?.(agent)])),
  }),
  ...extraOptions,
};
