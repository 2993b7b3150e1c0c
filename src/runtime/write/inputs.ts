import type { AnyFlags, AnyValues, RenderOptions, TextFilters } from '../agent.js';
import { type CountTokens, checkedCounter } from '../estimate-tokens.js';
import type { Value } from '../expr/data.js';
import type { CompiledPrompt, FlagValue, PlaceholderDefinition } from '../format.js';
import { own } from '../own.js';
import { resolveFlags } from '../resolve-flags.js';
import { truncate } from '../truncate.js';
import { checkedValue } from '../values.js';

const UNDECLARED: PlaceholderDefinition = { aliases: [] };

/** What the caller gave to one call. A value is checked when it is first read, so one that no branch uses cannot fail. */
export class Inputs {
  readonly agent: CompiledPrompt;
  readonly flags: ReadonlyMap<string, FlagValue>;
  readonly #given: AnyValues;
  readonly #givenFlags: AnyFlags;
  readonly #filters: TextFilters;
  readonly #values = new Map<string, Value>();
  readonly #count: CountTokens;
  #counts: Map<string, number> | undefined;

  constructor(agent: CompiledPrompt, options: RenderOptions<AnyValues>) {
    this.agent = agent;
    this.#given = options.values ?? {};
    this.#givenFlags = options.flags ?? {};
    this.flags = resolveFlags(agent, this.#givenFlags, this.#given);
    this.#count = checkedCounter(options.countTokens);
    this.#filters = options.filters ?? {};
    const lacking = agent.filters?.filter((name) => typeof own(this.#filters, name) !== 'function');
    if (lacking?.length)
      throw new Error(`Agent "${agent.name}" needs a function in filters for ${lacking.join(', ')}.`);
  }

  definitionOf(placeholder: string): PlaceholderDefinition {
    return own(this.agent.placeholders, placeholder) ?? UNDECLARED;
  }

  /** The caller's value, or undefined if it is not given. */
  given(placeholder: string): Value {
    let value = this.#values.get(placeholder);
    if (value === undefined) {
      value = this.#firstGiven(placeholder);
      this.#values.set(placeholder, value);
    }
    return value;
  }

  #firstGiven(placeholder: string): Value {
    const definition = this.definitionOf(placeholder);
    const allowsNull = definition.default === undefined && (definition.optional || definition.type === 'any');
    for (const name of [placeholder, ...definition.aliases]) {
      const value = own(this.#given, name);
      if (value === null && allowsNull) return null;
      if (value !== undefined && value !== null) return checkedValue(name, value, definition);
    }
    return undefined;
  }

  flagAsGiven(name: string): string | undefined {
    const text = own(this.#givenFlags, name) ?? own(this.#given, name);
    return typeof text === 'string' ? text : undefined;
  }

  filter(name: string, text: string): string {
    const result: unknown = own(this.#filters, name)?.(text);
    if (typeof result !== 'string') throw new TypeError(`The filter ${name} must return a string.`);
    return result;
  }

  /** Each attempt at a list's length counts much of the same text again. */
  countTokens(text: string): number {
    this.#counts ??= new Map();
    const count = this.#counts.get(text) ?? this.#count(text);
    this.#counts.set(text, count);
    return count;
  }

  cut(text: string, maxTokens: number): string {
    return truncate(text, maxTokens, (part) => this.countTokens(part));
  }
}
