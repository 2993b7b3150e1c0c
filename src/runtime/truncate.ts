import type { CountTokens } from './estimate-tokens.js';

const MARKER = '[truncated]';
const SHORT_MARKER = '…';

/** Keeps as much of an overlong value as fits in `maxTokens` together with the marker. */
export function truncate(value: string, maxTokens: number, countTokens: CountTokens): string {
  const fits = (text: string): boolean => countTokens(text) <= maxTokens;
  if (!fits(MARKER)) return SHORT_MARKER;

  const lines = value.split('\n');
  const wholeLines = longestFit(lines.length - 1, (count) => `${lines.slice(0, count).join('\n')}\n${MARKER}`, fits);
  if (wholeLines !== undefined) return wholeLines;

  // Minified JSON is one long line, and its start is worth more than a bare marker.
  const line = lines[0] ?? '';
  const startOfLine = (length: number): string => line.slice(0, length).replace(/[\ud800-\udbff]$/, '');
  return longestFit(line.length, (length) => `${startOfLine(length)}${MARKER}`, fits) ?? MARKER;
}

/** Doubles and then bisects, so that a slow tokenizer never sees much more text than is kept. */
function longestFit(
  maxSize: number,
  textOfSize: (size: number) => string,
  fits: (text: string) => boolean,
): string | undefined {
  let fitting = 0;
  let tooLarge = maxSize + 1;
  while (tooLarge - fitting > 1) {
    const size = Math.min(fitting * 2 + 1, Math.floor((fitting + tooLarge) / 2));
    if (fits(textOfSize(size))) fitting = size;
    else tooLarge = size;
  }
  return fitting > 0 ? textOfSize(fitting) : undefined;
}
