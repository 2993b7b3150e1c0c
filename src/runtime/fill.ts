import type { AnyValues, RenderOptions } from './agent.js';
import { checkedCounter } from './estimate-tokens.js';
import type { CompiledPrompt } from './format.js';
import { resolveFlags } from './resolve-flags.js';
import { longestFit, truncate } from './truncate.js';
import { definitionOf, type Item, remembering, valueReader } from './values.js';
import { type Write, writer } from './write.js';

export interface Truncation {
  readonly placeholder: string;
  /** The size of the value as it was given. For a list, the size of the first loop that did not fit. */
  readonly tokens: number;
  readonly maxTokens: number;
  /** For a list, the number of items that are left. */
  readonly kept?: number;
  /** For a list, the number of items taken from its end. */
  readonly dropped?: number;
}

/** Ends an attempt at a loop that does not fit. */
class LoopTooLong {
  readonly cut: Truncation;
  constructor(cut: Truncation) {
    this.cut = cut;
  }
}

/** Runs `compose` with ever shorter lists until every loop fits. Throws one error that names all missing values. */
export function fill<Result>(
  agent: CompiledPrompt,
  options: RenderOptions<AnyValues>,
  compose: (write: Write) => Result,
): Result & { readonly truncated: readonly Truncation[] } {
  const flags = resolveFlags(agent, options.flags ?? {}, options.values ?? {});
  const read = valueReader(agent, options.values ?? {});
  const countTokens = remembering(checkedCounter(options.countTokens));
  const allItems = (list: string): readonly Item[] => (read(list) ?? []) as readonly Item[];
  const shortLists = new Map<string, { readonly items: readonly Item[]; readonly cut: Truncation }>();
  const itemsOf = (list: string): readonly Item[] => shortLists.get(list)?.items ?? allItems(list);

  function cutOf(placeholder: string, text: string): Truncation | undefined {
    const { maxTokens } = definitionOf(agent, placeholder);
    if (maxTokens === undefined) return undefined;
    const tokens = countTokens(text);
    return tokens > maxTokens ? { placeholder, tokens, maxTokens } : undefined;
  }

  const gapOf = remembering((name): { readonly text?: string; readonly cut?: Truncation } => {
    const value = read(name);
    if (typeof value !== 'string') return { text: definitionOf(agent, name).default };
    const cut = cutOf(name, value);
    return { text: cut ? truncate(value, cut.maxTokens, countTokens) : value, cut };
  });

  function attempt(): LoopTooLong | { readonly result: Result; readonly printed: readonly string[] } {
    const printed = new Set<string>();
    const print = (name: string): string => {
      printed.add(name);
      return gapOf(name).text ?? '';
    };
    const onLoop = (list: string, text: string): void => {
      const cut = text && cutOf(list, text);
      if (cut) throw new LoopTooLong(cut);
    };
    try {
      return { result: compose(writer({ agent, flags, read, print, itemsOf, onLoop })), printed: [...printed] };
    } catch (error) {
      if (error instanceof LoopTooLong) return error;
      throw error;
    }
  }

  function shorten(overrun: Truncation): void {
    const list = overrun.placeholder;
    const all = allItems(list);
    const first = shortLists.get(list)?.cut ?? overrun;
    const keep = (kept: number): void => {
      shortLists.set(list, { items: all.slice(0, kept), cut: { ...first, kept, dropped: all.length - kept } });
    };
    const fits = (count: number): boolean => {
      keep(count);
      const outcome = attempt();
      // Another list that is too long has its turn next.
      return !(outcome instanceof LoopTooLong && outcome.cut.placeholder === list);
    };
    keep(longestFit(itemsOf(list).length - 1, fits));
  }

  let outcome = attempt();
  for (; outcome instanceof LoopTooLong; outcome = attempt()) shorten(outcome.cut);

  const missing = outcome.printed.filter((name) => gapOf(name).text === undefined);
  if (missing.length > 0) {
    const names = missing.map((name) => {
      const { aliases } = definitionOf(agent, name);
      return aliases.length > 0 ? `${name} (or ${aliases.join(', ')})` : name;
    });
    throw new Error(`Agent "${agent.name}" needs a value for ${names.join(', ')}.`);
  }
  const cuts = [...outcome.printed.map(gapOf), ...shortLists.values()];
  return { ...outcome.result, truncated: cuts.flatMap(({ cut }) => cut ?? []) };
}
