import { posix } from 'node:path';
import type { Field } from '../../base/yaml/field.js';
import { filePath, filledText, keyed, matching, named } from '../../base/yaml/shapes.js';
import type { Options, Target } from '../../compiler/index.js';
import { nameOf } from '../shared/checks.js';
import { extraOptions, listOption, pathOptions, settingsOf, textMapOption, textOption } from '../shared/options.js';
import { byDefault, mapOfSettings, type Settings, yamlSegments } from '../shared/settings-text.js';
import { checkTags, tagsIn, toJinja } from './jinja.js';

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

const options: Options = {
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

function variablesOf(given: Field): string[] {
  return [...KIMI_CLI_VARIABLES, ...given.entriesOf('system_prompt_args').map(({ key }) => key)];
}

export const kimiCli: Target = {
  options,
  defaultPath: (agent) => `.kimi/agents/${agent}.yaml`,
  companions: ['.md'],
  runsJinja: true,
  variable({ name, aliases }, given) {
    const own = variablesOf(given).find((variable) => variable === name || aliases.includes(variable));
    return own && `\${${own}}`;
  },
  write(context) {
    const { agent, prompt, path, report } = context;
    const tags = tagsIn(prompt.segments);
    checkTags(tags, [...variablesOf(context.options), ...agent.vars.keys()], report);
    const namedInTags = new Set(tags.flatMap(({ names }) => names));
    const { system_prompt_args: given, ...settings } = settingsOf(context.options, options);
    const at = context.options.keyAt;
    const written = context.options.get('system_prompt_args');
    const args: Settings = Object.fromEntries([
      ...[...agent.vars].filter(([name]) => namedInTags.has(name)),
      ...Object.entries(given?.value ?? {}).map(([name, value]) => [
        name,
        { value, at: written?.get(name)?.at ?? given?.at },
      ]),
    ]);
    const definition = {
      // Kimi requires tools, so an agent that lists none takes the default agent's.
      ...(settings.tools?.value ? {} : { extend: byDefault('default', at) }),
      name: nameOf(context),
      system_prompt_path: byDefault(`./${posix.parse(path).name}.md`, at),
      ...(Object.keys(args).length ? { system_prompt_args: mapOfSettings(args, at) } : {}),
      ...settings,
    };
    const file = { version: byDefault(1, at), agent: mapOfSettings(definition, at) };
    return [yamlSegments(file), toJinja(prompt.segments, at)];
  },
};
