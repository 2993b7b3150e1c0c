import type { CountTokens } from './estimate-tokens.js';

const MARKER = '[truncated]';
const SHORT_MARKER = '…';

/** Keeps as much of an overlong value as fits in `maxTokens` together with the marker. */
export function truncate(value: string, maxTokens: number, countTokens: CountTokens): string {
  const fits = (text: string): boolean => countTokens(text) <= maxTokens;
  if (!fits(MARKER)) return SHORT_MARKER;

  const lines = value.split('\n');
  const firstLines = (count: number): string => lines.slice(0, count).join('\n');
  const lineCount = longestFit(lines.length - 1, (count) => fits(`${firstLines(count)}\n${MARKER}`));
  const wholeLines = lineCount > 0 ? `${firstLines(lineCount)}\n` : '';
  const unusedTokens = maxTokens - countTokens(wholeLines + MARKER);
  if (lineCount > 0 && unusedTokens <= countTokens(wholeLines)) return wholeLines + MARKER;

  // Whole lines leave most of the room empty. The next is a long one, such as minified JSON, and its start is of use.
  const line = lines[lineCount] ?? '';
  const cutAt = (length: number): string => wholeLines + line.slice(0, length).replace(/[\ud800-\udbff]$/, '') + MARKER;
  return cutAt(longestFit(line.length, (length) => fits(cutAt(length))));
}

/** Doubles and then bisects, so that a slow tokenizer never sees much more text than is kept. */
export function longestFit(maxSize: number, fits: (size: number) => boolean): number {
  let fitting = 0;
  let tooLarge = maxSize + 1;
  while (tooLarge - fitting > 1) {
    const size = Math.min(fitting * 2 + 1, Math.floor((fitting + tooLarge) / 2));
    if (fits(size)) fitting = size;
    else tooLarge = size;
  }
  return fitting;
}
