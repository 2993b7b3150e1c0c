import type { CountTokens } from '../../runtime/estimate-tokens.js';

const WHITESPACE = /[\s\x85]/;

/** Whether no token can span these two characters, in either tokenizer, whatever surrounds them. */
function isBoundary(before: string, after: string): boolean {
  if (before === '\n') return after !== '/' && !WHITESPACE.test(after);
  return after === ' ' && !WHITESPACE.test(before);
}

/** The last offset, up to `limit`, at which counts add up exactly. */
export function lastBoundary(text: string, limit = text.length - 1): number {
  let at = Math.min(limit, text.length - 1);
  while (at > 0 && !isBoundary(text.charAt(at - 1), text.charAt(at))) at--;
  return Math.max(at, 0);
}

/** The first offset, from `start` on, at which counts add up exactly. */
export function nextBoundary(text: string, start: number): number {
  let at = start;
  while (at < text.length && !isBoundary(text.charAt(at - 1), text.charAt(at))) at++;
  return at;
}

/** Each piece's share of the joined text's tokens. The shares add up exactly, and an unchanged piece is a cache hit. */
export function countPieces(pieces: readonly string[], count: CountTokens): number[] {
  let previous = '';
  return pieces.map((piece) => {
    if (!piece) return 0;
    const carried = isBoundary(previous.slice(-1), piece.charAt(0)) ? '' : previous.slice(lastBoundary(previous));
    previous = carried + piece;
    return count(previous) - (carried ? count(carried) : 0);
  });
}
