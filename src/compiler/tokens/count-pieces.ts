import type { CountWithGlue } from '../model/project.js';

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

/** A fragment's text, and the separator or the ending that follows it. */
interface Piece {
  readonly text: string;
  readonly glue: string;
}

/** What is left of a piece after its last boundary, unless it ends at one. */
function carriedOver({ text, glue }: Piece, nextCharacter: string): string {
  if (isBoundary((glue || text).slice(-1), nextCharacter)) return '';
  const whole = text + glue;
  return whole.slice(lastBoundary(whole));
}

/** Each piece's share of the joined text's tokens. The shares add up exactly, and an unchanged piece is a cache hit. */
export function countPieces(pieces: readonly Piece[], count: CountWithGlue): number[] {
  let previous: Piece = { text: '', glue: '' };
  return pieces.map(({ text, glue }) => {
    if (!text && !glue) return 0;
    const carried = carriedOver(previous, (text || glue).charAt(0));
    previous = { text: carried + text, glue };
    return count(previous.text, glue) - (carried ? count(carried, '') : 0);
  });
}
