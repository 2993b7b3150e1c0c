import type { CountTokens } from './estimate-tokens.js';
import type { CompiledPrompt, FlagValue } from './format.js';

/** A value of the type `any`. `render` checks that it is JSON. */
export type AnyValue = string | number | boolean | null | object;
export type TextValues = { readonly [name: string]: string | undefined };
export type AnyValues = { readonly [name: string]: AnyValue | undefined };
export type TextFilters<Name extends string = string> = { readonly [name in Name]: (text: string) => string };
export type AnyTemplates = { readonly [name: string]: AnyValues };
export type AnyFlags = { readonly [name: string]: FlagValue | undefined };

declare const names: unique symbol;

/** Carries an agent's placeholder and flag names to the type checker. The member does not exist at run time. */
export interface Named<Values, Flags, Templates = unknown, Filters extends string = string> {
  readonly [names]?: {
    readonly values: Values;
    readonly flags: Flags;
    readonly templates?: Templates;
    readonly filters?: Filters;
  };
}

/**
 * The export of prompt.js: the content of prompt.json, typed with the values and flags that it takes. `Templates` maps
 * the name of each template to its values, and `Filters` names the application's own filters.
 */
export interface Agent<Values = AnyValues, Flags = AnyFlags, Templates = AnyTemplates, Filters extends string = string>
  extends CompiledPrompt,
    Named<Values, Flags, Templates, Filters> {}

/** The type of an imported JSON file gives each object the keys of its siblings, so it is no `CompiledPrompt`. */
export interface PromptJson {
  readonly version: number;
  readonly name: string;
  readonly sections: readonly unknown[];
}

/**
 * Refuses a stray name in an object literal even when `T` is empty (the optional member does that), yet accepts a
 * whole environment that shares no name with `T` (`object` does that).
 */
type Checked<T> = T & object & { readonly [names]?: never };

/** A flag may be given among the values. */
type WithFlags<Values, Flags> = string extends keyof Flags ? Values : Values & Flags;

type NeedsFilters<Filters extends string> = string extends Filters ? false : true;

export type RenderOptions<Values = TextValues, Flags = AnyFlags, Filters extends string = string> = {
  readonly flags?: Checked<Flags>;
  /** Measures values against their `maxTokens`. The default is a cautious estimate. */
  readonly countTokens?: CountTokens;
} & (NeedsFilters<Filters> extends true
  ? { readonly filters: TextFilters<Filters> }
  : { readonly filters?: TextFilters }) &
  (Record<never, never> extends Values
    ? { readonly values?: Checked<WithFlags<Values, Flags>> }
    : { readonly values: Checked<WithFlags<Values, Flags>> });

export type RenderArguments<Values, Flags, Filters extends string> = [Record<never, never>, false] extends [
  Values,
  NeedsFilters<Filters>,
]
  ? [options?: RenderOptions<Values, Flags, Filters>]
  : [options: RenderOptions<Values, Flags, Filters>];
