import type { CountTokens } from '../../runtime/estimate-tokens.js';
import type { ExpandedFragment } from '../model/agent.js';
import type { Prompt } from '../model/output.js';
import type { PlaceholderSegment } from '../model/segments.js';
import { lastBoundary } from './count-pieces.js';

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

/** How many of the prompt's tokens are fixed by its text before `offset`, whatever follows. */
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
