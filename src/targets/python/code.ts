import type { CompiledPrompt } from '../../runtime/format.js';
import { type Parameter, signatureOf } from '../shared/signature.js';
import runtime from './runtime.py?raw';
import { quoted, TypedDicts } from './typed-dicts.js';

function definition(name: string, parameters: readonly string[], result: string): string {
  const all = [...parameters, 'flags: Flags | None = None', '*', 'count_tokens: CountTokens | None = None'];
  return `def ${name}(\n${all.map((parameter) => `    ${parameter},\n`).join('')}) -> ${result}:`;
}

function valuesParameter(type: string, values: readonly Parameter[]): string {
  return values.some(({ isRequired }) => isRequired) ? `values: ${type}` : `values: ${type} | None = None`;
}

/** One overload for each template, so that a name selects its own values. A lone overload is not allowed. */
function renderTemplate(templates: readonly (readonly string[])[]): string[] {
  const define = (parameters: readonly string[]): string =>
    definition('render_template', parameters, 'RenderedTemplate');
  const body = `
    """Renders one of the agent's templates, which needs only its own values."""
    return _render_template(_AGENT, name, values, flags, count_tokens)`;
  if (templates.length <= 1) return templates.map((parameters) => define(parameters) + body);
  return [
    ...templates.map((parameters) => `@overload\n${define(parameters)} ...`),
    define(['name: str', 'values: _Given = None']) + body,
  ];
}

/** The fixed runtime, then the agent's types and functions. They read the prompt from `_AGENT`. */
export function codeOf(prompt: CompiledPrompt): string {
  const { values, flags, templates } = signatureOf(prompt);
  const types = new TypedDicts();
  const render = `${definition('render', [valuesParameter(types.values(values), values)], 'RenderedPrompt')}
    """Renders the system prompt, tools and reminders for these values and flags."""
    return _render(_AGENT, values, flags, count_tokens)`;
  types.flags(flags);
  const templateParameters = [...templates].map(([name, own]) => [
    `name: Literal[${quoted(name)}]`,
    valuesParameter(types.values(own, name), own),
  ]);
  return [runtime.trimEnd(), ...types.declarations, render, ...renderTemplate(templateParameters)].join('\n\n\n');
}
