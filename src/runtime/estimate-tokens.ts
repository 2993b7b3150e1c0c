export type CountTokens = (text: string) => number;

// No number of characters to a token is safe: English has five, Zulu three, a hash two, and Amharic a half. So a text
// is counted in pieces, and a piece is cheap only where the text shows that a tokenizer is likely to know it.

/** A word, up to three digits, a little white space, a short run of one punctuation mark, or any one character. */
const PIECE = / ?([A-Z]?[a-z]+|[A-Z]+(?![a-z]))|[0-9]{1,3}|\n{1,2}| {2,8}| ?([!-/:-@[-`{-~])\2{0,2}|./gsu;

/** Each is one token, and marks the next few words as English or code. */
const COMMON_WORDS = new Set(
  `the and of for with that this you your are from not have will which should when what use was has can all any but
  its they their been each must only more into const return function import export class self true false null string
  name type value error file data`.split(/\s+/),
);
const WORDS_IN_REACH = 16;

/** Capitals, a run of consonants, or a long or vowelless string, as in keys and hashes. */
const NO_WORD = /[A-Z]{2}|[b-df-hj-np-tv-xz]{5}|.{17}|^[^aeiouyAEIOUY]+$/;
const NOT_ENGLISH = /[aiouj]$/;

/** By the first code point after it, what a character of each range costs. A rare one costs its bytes in UTF-8. */
const CHARACTER_COSTS = [
  [0x80, 1],
  [0xc0, 2],
  [0x180, 1.5], // accented Latin letters
  [0x370, 2],
  [0x700, 1], // Greek, Cyrillic, Armenian, Hebrew and Arabic
  [0x800, 2],
  [0x900, 3],
  [0xe80, 1.5], // the scripts of India, and Thai
  [0x2010, 3],
  [0x2028, 1.5], // dashes and quotation marks
  [0x3000, 3],
  [0x3100, 1.5], // kana
  [0x4e00, 3],
  [0xa000, 1.5], // Chinese
  [0xac00, 3],
  [0xd7a4, 1.5], // Korean
  [0x10000, 3],
] as const;

/** Errs on the high side, since a count that is too low overruns a budget. */
export function estimateTokens(text: string): number {
  let tenths = 0;
  let inReach = 0;
  for (const [piece, word] of text.matchAll(PIECE)) {
    if (!word) {
      const code = piece.codePointAt(0) ?? 0;
      tenths += 10 * (CHARACTER_COSTS.find(([end]) => code < end)?.[1] ?? 4);
    } else if (NO_WORD.test(word)) tenths += 7 * word.length + 3;
    else if (COMMON_WORDS.has(word.toLowerCase())) {
      tenths += 10;
      inReach = WORDS_IN_REACH;
    } else if (inReach-- > 0 && !NOT_ENGLISH.test(word)) tenths += Math.max(10, 2 * word.length);
    else tenths += 5 * word.length + 5;
  }
  return Math.ceil(tenths / 10);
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
