import type { AnyFlags } from './agent.js';
import type { CompiledPrompt, FlagValue } from './format.js';
import { own } from './own.js';

/** The declared value that a given one counts as: the one that equals it, else the first glob that matches. */
export function declaredValue(values: readonly FlagValue[], given: FlagValue): FlagValue | undefined {
  if (values.includes(given)) return given;
  return values.find((glob) => typeof glob === 'string' && typeof given === 'string' && matches(glob, given));
}

function matches(glob: string, text: string): boolean {
  const pattern = glob
    .replace(/[$()+.[\\\]^{|}]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replace(/\?/g, '.');
  return new RegExp(`^${pattern}$`, 'su').test(text);
}

export function resolveFlags(agent: CompiledPrompt, given: AnyFlags): Map<string, FlagValue> {
  const flags = new Map<string, FlagValue>();
  for (const [name, definition] of Object.entries(agent.flags)) {
    const value = own(given, name) ?? definition.default;
    const declared = declaredValue(definition.values, value);
    if (declared === undefined) {
      const allowed = definition.values.map((choice) => JSON.stringify(choice)).join(', ');
      throw new Error(
        `Flag ${name} of agent "${agent.name}" cannot be ${JSON.stringify(value)}. Use one of: ${allowed}.`,
      );
    }
    flags.set(name, declared);
  }
  return flags;
}
