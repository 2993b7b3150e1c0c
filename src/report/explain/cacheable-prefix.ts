import { positionAt, type Span } from '../../base/source-file.js';
import { tokensBefore } from '../../compiler/index.js';
import {
  allSegmentsOf,
  assume,
  type BuiltAgent,
  decide,
  exprIn,
  flagsIn,
  placeholderTestedAs,
  type Segment,
  type When,
  whenOf,
} from '../../compiler/model.js';
import { placeholdersReadBy } from '../../compiler/syntax.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';

export interface CacheablePrefix {
  readonly tokens: number;
  /** `placeholder` is `cacheBreak` if the manifest ends it. */
  readonly endsAt?: { readonly placeholder: string; readonly file: string; readonly line: number };
}

interface End {
  readonly offset: number;
  readonly name: string;
  readonly at: Span;
}

function firstValueIn(when: When): string | undefined {
  return flagsIn(when).map(placeholderTestedAs).find(Boolean);
}

function firstValueOf(segment: Segment): string | undefined {
  const expr = exprIn(segment);
  return expr ? placeholdersReadBy(expr)[0] : segment.kind === 'tag' ? firstValueIn(segment.when) : undefined;
}

/** The last `cacheBreak`, or else the first place where a value is written or tested. */
function endOf({ fragments, prompt, space }: BuiltAgent): End | undefined {
  const flags = new Map([...space.defaults].filter(([name]) => typeof name === 'string'));
  const lengths = new Map(prompt.placed.map(({ fragment, text }) => [fragment, text.length]));
  let start = 0;
  let byValue: End | undefined;
  let byBreak: End | undefined;
  for (const fragment of fragments) {
    const { entry, clauses } = fragment.listed;
    const when = assume(whenOf(clauses), flags);
    const tested = firstValueIn(when);
    if (tested) byValue ??= { offset: start, name: tested, at: entry.path.at };
    let offset = start;
    for (const segment of byValue || !when ? [] : decide(allSegmentsOf(fragment), flags)) {
      const name = segment.kind === 'placeholder' ? segment.name : firstValueOf(segment);
      if (name && segment.origin) byValue ??= { offset, name, at: segment.origin };
      offset += segment.text.length;
    }
    start += lengths.get(fragment) ?? 0;
    if (entry.isCacheBreak) byBreak = { offset: start, name: 'cacheBreak', at: entry.path.at };
  }
  return byBreak ?? byValue;
}

export function cacheablePrefix(built: BuiltAgent, count: CountTokens): CacheablePrefix {
  const end = endOf(built);
  if (!end) return { tokens: built.tokens };
  const { source, start } = end.at;
  const endsAt = { placeholder: end.name, file: source.path, line: positionAt(source, start).line };
  return { tokens: tokensBefore(end.offset, built.prompt, built.weights, count), endsAt };
}
