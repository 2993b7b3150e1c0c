import type { PromptJson } from './agent.js';
import { type CompiledPrompt, FORMAT_VERSION } from './format.js';

/** Catches the wrong file and the wrong release. The rest of the shape is the compiler's promise. */
export function assertReadable(agent: PromptJson): asserts agent is CompiledPrompt {
  if (agent?.version > FORMAT_VERSION) {
    throw new Error(
      `This prompt has format version ${agent.version}, but this promptc/runtime reads only up to version ` +
        `${FORMAT_VERSION}. Upgrade promptc.`,
    );
  }
  if (!Number.isInteger(agent?.version) || !Array.isArray(agent.sections)) {
    throw new TypeError('Expected a compiled prompt: the default export of prompt.js, or the parsed prompt.json.');
  }
}
