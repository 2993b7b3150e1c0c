import type { Target } from '../compiler/index.js';
import { compiledPromptOf, DataOrigins, generated, jsonSegments } from '../compiler/index.js';
import type { CompiledPrompt } from '../runtime/format.js';
import { pathOptions } from './shared/options.js';

/** Allowed for every agent, so that the flags from `promptc/environment` can be passed as they are. */
const ENVIRONMENT_FLAGS = ['has_git', 'has_agent_md', 'has_hooks'];

function valuesType({ placeholders }: CompiledPrompt): string {
  const types = Object.entries(placeholders).map(([name, { aliases, default: fallback }]) => {
    const names = [name, ...aliases];
    const all = `{ ${names.map((each) => `${each}?: string`).join('; ')} }`;
    return fallback === undefined ? `(${names.map((each) => `{ ${each}: string }`).join(' | ')})` : all;
  });
  return types.join(' &\n  ') || '{}';
}

function flagsType({ flags }: CompiledPrompt): string {
  const types = new Map(ENVIRONMENT_FLAGS.map((name) => [name, 'boolean']));
  for (const [name, flag] of Object.entries(flags)) {
    types.set(
      name,
      typeof flag.default === 'boolean' ? 'boolean' : flag.values.map((value) => JSON.stringify(value)).join(' | '),
    );
  }
  return `{\n${[...types].map(([name, type]) => `  ${JSON.stringify(name)}?: ${type};\n`).join('')}}`;
}

function declarationOf(prompt: CompiledPrompt): string {
  return `import type { Agent } from "promptc/runtime";

export type Values = ${valuesType(prompt)};

export type Flags = ${flagsType(prompt)};

declare const agent: Agent<Values, Flags>;
export default agent;
`;
}

export const moduleTarget: Target = {
  options: pathOptions,
  defaultPath: (agent) => `${agent}/prompt.json`,
  companions: ['.js', '.d.ts'],
  isRenderedLater: true,
  write(context) {
    const at = context.options.keyAt;
    const origins = new DataOrigins();
    const prompt = compiledPromptOf(context, origins);
    const json = jsonSegments(prompt, origins, at);
    return [
      [...json, generated('\n', at)],
      [generated('export default ', at), ...json, generated(';\n', at)],
      [generated(declarationOf(prompt), at)],
    ];
  },
};
