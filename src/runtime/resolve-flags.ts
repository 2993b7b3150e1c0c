import type { AnyFlags, AnyValues } from './agent.js';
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

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');

/** A flag that the caller set in vain would take its default, and the wrong branch would be sent. */
function refuseUnread(agent: CompiledPrompt, flags: AnyFlags, values: AnyValues): void {
  if (Symbol.iterator in flags || Symbol.iterator in values)
    throw new TypeError('Each of flags and values must be a plain object. For a Map, use Object.fromEntries.');
  for (const flag of Object.keys(agent.flags)) {
    const isRespelling = (name: string): boolean => !own(agent.flags, name) && lettersOf(name) === lettersOf(flag);
    // Values are often shared between agents, so one of them may be another agent's placeholder.
    const isSet = (own(flags, flag) ?? own(values, flag)) !== undefined;
    const strays = isSet ? [] : Object.keys(values).filter((name) => !isPlaceholder(agent, name));
    const respelt = [...Object.keys(flags), ...strays].find(isRespelling);
    if (respelt) throw new Error(`Agent "${agent.name}" has no flag ${respelt}. Did you mean ${flag}?`);
  }
}

function isPlaceholder({ placeholders }: CompiledPrompt, name: string): boolean {
  return Object.entries(placeholders).some(([key, { aliases }]) => key === name || aliases.includes(name));
}

/** A flag may stand among the values too, unless an older prompt has a placeholder of that name. */
function givenValue(agent: CompiledPrompt, name: string, flags: AnyFlags, values: AnyValues): unknown {
  const asFlag = own(flags, name) ?? undefined;
  const asValue = own(agent.placeholders, name) ? undefined : (own(values, name) ?? undefined);
  if (asFlag !== undefined && typeof asValue === typeof asFlag && asFlag !== asValue)
    throw new Error(`Flag ${name} of agent "${agent.name}" has one value in flags and another in values.`);
  return asFlag ?? asValue;
}

export function resolveFlags(agent: CompiledPrompt, given: AnyFlags, values: AnyValues): Map<string, FlagValue> {
  refuseUnread(agent, given, values);
  const flags = new Map<string, FlagValue>();
  for (const [name, definition] of Object.entries(agent.flags)) {
    const value = givenValue(agent, name, given, values) ?? definition.default;
    const declared = declaredValue(definition.values, value as FlagValue);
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
