import type { CompiledPrompt } from '../../runtime/format.js';
import { type Parameter, signatureOf } from '../shared/signature.js';
import requests from './requests.py?raw';
import { runtimeFor } from './runtime-parts.js';
import { quoted, TypedDicts } from './typed-dicts.js';

/** The parameters that all the functions end with, and the call that takes them in. */
interface Options {
  readonly parameters: readonly string[];
  readonly inputs: string;
}

function definition(name: string, parameters: readonly string[], options: Options, result: string): string {
  const all = [...parameters, ...options.parameters];
  return `def ${name}(\n${all.map((parameter) => `    ${parameter},\n`).join('')}) -> ${result}:`;
}

function valuesParameter(type: string, values: readonly Parameter[]): string {
  return values.some(({ isRequired }) => isRequired) ? `values: ${type}` : `values: ${type} | None = None`;
}

/** One overload for each template, so that a name selects its own values. A lone overload is not allowed. */
function renderTemplate(templates: readonly (readonly string[])[], options: Options): string[] {
  const define = (parameters: readonly string[]): string =>
    definition('render_template', parameters, options, 'RenderedTemplate');
  const body = `
    """Renders one of the agent's templates, which needs only its own values."""
    return _render_template(${options.inputs}, name)`;
  if (templates.length <= 1) return templates.map((parameters) => define(parameters) + body);
  return [
    ...templates.map((parameters) => `@overload\n${define(parameters)} ...`),
    define(['name: str', 'values: _Given = None']) + body,
  ];
}

/** The runtime, then the agent's types and functions. They read the prompt from `_AGENT`. */
export function codeOf(prompt: CompiledPrompt): string {
  const { values, flags, templates } = signatureOf(prompt);
  const types = new TypedDicts();
  const filters = prompt.filters && `filters: ${types.filters(prompt.filters)}`;
  const options = {
    parameters: [
      'flags: Flags | None = None',
      '*',
      ...(filters ? [filters] : []),
      'count_tokens: CountTokens | None = None',
    ],
    inputs: `_Inputs(_AGENT, values, flags, count_tokens, ${filters ? 'filters' : 'None'})`,
  };
  const render = `${definition('render', [valuesParameter(types.values(values), values)], options, 'RenderedPrompt')}
    """Renders the system prompt, messages, tools and reminders for these values and flags."""
    return _render(${options.inputs})`;
  types.flags(flags);
  const templateParameters = [...templates].map(([name, own]) => [
    `name: Literal[${quoted(name)}]`,
    valuesParameter(types.values(own, name), own),
  ]);
  const own = [...types.declarations, render, ...renderTemplate(templateParameters, options), requests.trimEnd()].join(
    '\n\n\n',
  );
  return `${runtimeFor(prompt, own)}\n\n\n${own}`;
}
