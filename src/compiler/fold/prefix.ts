import { lastBoundary } from '../tokens/count-pieces.js';
import type { CountTokens } from '../tokens/tokenizer.js';
import type { Prompt } from './fold.js';
import type { Part } from './parts.js';
import type { Segment } from './segments.js';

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
  weights: ReadonlyMap<Part, number>,
  count: CountTokens,
): number {
  let tokens = 0;
  for (const { part, start, text } of prompt.pieces) {
    if (start + text.length > offset) return tokens + count(text.slice(0, lastBoundary(text, offset - start)));
    tokens += weights.get(part) ?? 0;
  }
  return tokens;
}
