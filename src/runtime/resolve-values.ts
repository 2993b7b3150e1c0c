import type { AnyValues } from './agent.js';
import type { CountTokens } from './estimate-tokens.js';
import type { CompiledPrompt, PlaceholderReference } from './format.js';
import { own } from './own.js';
import { truncate } from './truncate.js';

export interface Truncation {
  readonly placeholder: string;
  /** The size of the value as it was given. */
  readonly tokens: number;
  readonly maxTokens: number;
}

interface ResolvedValues {
  readonly values: ReadonlyMap<string, string>;
  readonly truncated: Truncation[];
}

/** Finds the text for every gap in `templates`, or throws one error that names all that are missing. */
export function resolveValues(
  agent: CompiledPrompt,
  templates: readonly (readonly (string | PlaceholderReference)[])[],
  given: AnyValues,
  countTokens: CountTokens,
): ResolvedValues {
  const needed = new Set(templates.flat().flatMap((part) => (typeof part === 'string' ? [] : part.placeholder)));
  const values = new Map<string, string>();
  const truncated: Truncation[] = [];
  const missing: string[] = [];

  const withinLimit = (placeholder: string, value: string, maxTokens: number | undefined): string => {
    if (maxTokens === undefined) return value;
    const tokens = countTokens(value);
    if (tokens <= maxTokens) return value;
    truncated.push({ placeholder, tokens, maxTokens });
    return truncate(value, maxTokens, countTokens);
  };

  for (const name of needed) {
    const { aliases = [], default: fallback, maxTokens } = own(agent.placeholders, name) ?? {};
    const value = firstGiven(given, [name, ...aliases]);
    if (value !== undefined) values.set(name, withinLimit(name, value, maxTokens));
    else if (fallback !== undefined) values.set(name, fallback);
    else missing.push(aliases.length > 0 ? `${name} (or ${aliases.join(', ')})` : name);
  }
  if (missing.length > 0) throw new Error(`Agent "${agent.name}" needs a value for ${missing.join(', ')}.`);
  return { values, truncated };
}

function firstGiven(given: AnyValues, names: readonly string[]): string | undefined {
  for (const name of names) {
    const value: unknown = own(given, name);
    if (typeof value === 'string') return value;
    // Converting would send "[object Promise]" to the model.
    if (value !== undefined && value !== null) {
      throw new TypeError(`The value for ${name} must be a string, but its type is ${typeof value}.`);
    }
  }
  return undefined;
}
