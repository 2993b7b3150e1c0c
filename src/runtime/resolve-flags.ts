import type { AnyFlags } from './agent.js';
import type { CompiledPrompt, FlagValue } from './format.js';
import { own } from './own.js';

export function resolveFlags(agent: CompiledPrompt, given: AnyFlags): Map<string, FlagValue> {
  const flags = new Map<string, FlagValue>();
  for (const [name, definition] of Object.entries(agent.flags)) {
    const value = own(given, name) ?? definition.default;
    if (!definition.values.includes(value)) {
      const allowed = definition.values.map((choice) => JSON.stringify(choice)).join(', ');
      throw new Error(
        `Flag ${name} of agent "${agent.name}" cannot be ${JSON.stringify(value)}. Use one of: ${allowed}.`,
      );
    }
    flags.set(name, value);
  }
  return flags;
}
