export type CountTokens = (text: string) => number;

// A fixed number of characters per token is far too low for hashes, numbers and most scripts, so count short pieces.
const PIECE = new RegExp(
  [
    /(?<=\d)[A-Za-z]/, // a letter inside a hash
    / ?[b-df-hj-np-tv-xz]{2}(?=[b-df-hj-np-tv-xz]{2})/, // consonants that no word runs together
    / ?[A-Z]?[a-z]{1,6}/,
    / ?[A-Z]{1,2}/,
    /\d{1,3}/,
    /\n{1,2}| {2,8}/,
    / ?([!-/:-@[-`{-~])\1{0,2}/, // a punctuation mark, or a short run of one
    /./,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gs',
);

const FIRST_THREE_BYTE_CHARACTER = 0x800;

/** Errs on the high side, since a count that is too low overruns a budget. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  while (PIECE.test(text)) {
    tokens += text.charCodeAt(PIECE.lastIndex - 1) < FIRST_THREE_BYTE_CHARACTER ? 1 : 1.5;
  }
  return Math.ceil(tokens);
}

/** The caller's counter, or the estimate. A count that is no number would fail every comparison without a word. */
export function checkedCounter(countTokens?: CountTokens): CountTokens {
  if (!countTokens) return estimateTokens;
  return (text) => {
    const count: unknown = countTokens(text);
    if (typeof count === 'number' && count >= 0) return count;
    const found = typeof count === 'number' ? count : `a value of type ${typeof count}`;
    throw new TypeError(
      count instanceof Promise
        ? 'countTokens returned a promise. It must return a number, so it cannot be async.'
        : `countTokens must return a number, 0 or more, but it returned ${found}.`,
    );
  };
}
