import { posix } from 'node:path';
import type { Span } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import { defaultOf } from '../../compiler/index.js';
import type { Placeholder, TargetContext } from '../../compiler/model.js';
import { literalOf, nodesIn, spellExpr, substitute } from '../../compiler/syntax.js';
import type { Expr } from '../../runtime/expr/expr.js';
import { nameOf } from '../shared/checks.js';
import { settingsOf } from '../shared/options.js';
import type { RuntimeTarget } from '../shared/reading.js';
import { byDefault, mapOfSettings, type Settings, yamlSegments } from '../shared/settings-text.js';
import { kimiCliFacts } from './facts.js';
import { toJinja } from './jinja.js';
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

function inKimi(expr: Expr, at: Span, { agent, options: given, report }: TargetContext): Expr {
  if (nodesIn(expr).some((node) => 'each' in node || ('op' in node && node.op === 'filter'))) {
    const help = "filter the loop's list with `select`, and use none of your application's own filters";
    report({ code: 'target-invalid', at, message: `Kimi CLI's Jinja cannot test \`${spellExpr(expr)}\``, help });
  }
  return substitute(expr, (leaf) => {
    if (!('placeholder' in leaf)) return leaf;
    const placeholder = agent.placeholders.get(leaf.placeholder);
    const variable = ownVariable(placeholder, given);
    return variable ? { placeholder: variable } : literalOf(defaultOf(placeholder));
  });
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
    const { branches, path } = context;
    const { system_prompt_args: given, ...settings } = settingsOf(context.options, options);
    const at = context.options.keyAt;
    const written = context.options.get('system_prompt_args');
    const args: Settings = Object.fromEntries(
      Object.entries(given?.value ?? {}).map(([name, value]) => [
        name,
        { value, at: written?.get(name)?.at ?? given?.at ?? at },
      ]),
    );
    const definition = {
      // Kimi requires tools, so an agent that lists none takes the default agent's.
      ...(settings.tools?.value ? {} : { extend: byDefault('default', at) }),
      name: nameOf(context),
      system_prompt_path: byDefault(`./${posix.parse(path).name}.md`, at),
      ...(Object.keys(args).length ? { system_prompt_args: mapOfSettings(args, at) } : {}),
      ...settings,
    };
    const file = { version: byDefault(1, at), agent: mapOfSettings(definition, at) };
    return [yamlSegments(file), toJinja(branches, (expr, origin) => inKimi(expr, origin, context), at)];
  },
};
