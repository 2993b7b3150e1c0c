import { posix } from 'node:path';
import type { Field } from '../../base/yaml/field.js';
import { labelOf, type Placeholder } from '../../compiler/index.js';
import { nameOf } from '../shared/checks.js';
import { settingsOf } from '../shared/options.js';
import type { RuntimeTarget } from '../shared/reading.js';
import { byDefault, mapOfSettings, type Settings, yamlSegments } from '../shared/settings-text.js';
import { kimiCliFacts } from './facts.js';
import { checkTags, tagsIn, toJinja } from './jinja.js';
import { withJinjaTags } from './logic.js';
import { KIMI_CLI_VARIABLES, options } from './options.js';
import { kimiAgentFormat } from './read-agent.js';

function variablesOf(given: Field): string[] {
  return [...KIMI_CLI_VARIABLES, ...given.entriesOf('system_prompt_args').map(({ key }) => key)];
}

function ownVariable(placeholder: Placeholder | undefined, given: Field): string | undefined {
  return variablesOf(given).find(
    (variable) => variable === placeholder?.name || placeholder?.aliases.includes(variable),
  );
}

export const kimiCli: RuntimeTarget = {
  options,
  defaultPath: (agent) => `.kimi/agents/${agent}.yaml`,
  facts: kimiCliFacts,
  companions: ['.md'],
  comments: ['hash', 'jinja'],
  dataFormat: { language: 'yaml', settingsKey: 'agent' },
  runsJinja: true,
  variable(placeholder, given) {
    const own = ownVariable(placeholder, given);
    return own && `\${${own}}`;
  },
  reading: { place: /\.kimi\/.+\.ya?ml/, fileName: /\.ya?ml$/i, format: kimiAgentFormat },
  write(context) {
    const { agent, manifest, branches, path, report } = context;
    const tags = tagsIn(branches);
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
    const variableOf = (tested: string): string =>
      ownVariable(manifest.placeholders.get(labelOf(tested)), context.options) ?? '';
    return [yamlSegments(file), toJinja(withJinjaTags(branches, variableOf), at)];
  },
};
