import type { PromptJson } from './agent.js';
import { type CompiledPrompt, FORMAT_VERSION } from './format.js';
import { upgraded } from './older-formats.js';

const upgrades = new WeakMap<PromptJson, CompiledPrompt>();

/** The prompt in the newest format. It catches the wrong file and the wrong release; the rest is the compiler's promise. */
export function readable(agent: PromptJson): CompiledPrompt {
  if (agent?.version > FORMAT_VERSION) {
    throw new Error(
      `This prompt has format version ${agent.version}, but this promptc/runtime reads only up to version ` +
        `${FORMAT_VERSION}. Upgrade promptc.`,
    );
  }
  if (!Number.isInteger(agent?.version) || !Array.isArray(agent.sections)) {
    throw new TypeError('Expected a compiled prompt: the default export of prompt.js, or the parsed prompt.json.');
  }
  if (agent.version === FORMAT_VERSION) return agent as CompiledPrompt;
  const prompt = upgrades.get(agent) ?? upgraded(agent as CompiledPrompt);
  upgrades.set(agent, prompt);
  return prompt;
}
