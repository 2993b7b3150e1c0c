import type { ExpandedFragment } from '../3-expand/fragments.js';
import type { Prompt } from '../4-emit/fold.js';
import type { Segment } from '../model/segments.js';
import { lastBoundary } from './count-pieces.js';
import type { CountTokens } from './tokenizer.js';

export type PlaceholderSegment = Extract<Segment, { kind: 'placeholder' }>;

export function placeholdersIn(segments: readonly Segment[]): PlaceholderSegment[] {
  return segments.filter((segment) => segment.kind === 'placeholder');
}

/** The first run-time placeholder that passes `test`, and its offset in the prompt. */
export function firstPlaceholder(
  { segments }: Prompt,
  test: (segment: PlaceholderSegment) => boolean = () => true,
): { readonly segment: PlaceholderSegment; readonly offset: number } | undefined {
  let offset = 0;
  for (const segment of segments) {
    if (segment.kind === 'placeholder' && test(segment)) return { segment, offset };
    offset += segment.text.length;
  }
  return undefined;
}

/** How many of the prompt's tokens are settled by its text before `offset`, whatever follows. */
export function tokensBefore(
  offset: number,
  prompt: Prompt,
  weights: ReadonlyMap<ExpandedFragment, number>,
  count: CountTokens,
): number {
  let tokens = 0;
  for (const { fragment, start, text } of prompt.placed) {
    if (start + text.length > offset) return tokens + count(text.slice(0, lastBoundary(text, offset - start)));
    tokens += weights.get(fragment) ?? 0;
  }
  return tokens;
}
