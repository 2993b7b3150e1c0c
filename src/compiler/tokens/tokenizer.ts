import type { CountTokens } from '../../runtime/estimate-tokens.js';
import type { TokenizerName } from '../model/tokenizer-name.js';
import { countMerged } from './merge.js';
import { NO_RANK, type RankTable } from './rank-table.js';

const CONTRACTION = "'(?:[sSdDmMtT]|[lL][lL]|[vV][eE]|[rR][eE])";

/** The tokenizers' word patterns cut down to ASCII, where they are much quicker to compile and to run. */
const ASCII_WORDS: Record<TokenizerName, RegExp> = {
  o200k_base: new RegExp(
    String.raw`[^\r\nA-Za-z\d]?(?:[A-Z]*[a-z]+|[A-Z]+)(?:${CONTRACTION})?|\d{1,3}| ?[^\sA-Za-z\d]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+`,
    'y',
  ),
  cl100k_base: new RegExp(
    String.raw`${CONTRACTION}|[^\r\nA-Za-z\d]?[A-Za-z]+|\d{1,3}| ?[^\sA-Za-z\d]+[\r\n]*|\s+$|\s*[\r\n]|\s+(?!\S)|\s`,
    'y',
  ),
};

const MOST_REMEMBERED_WORDS = 50_000;

/** Counts as gpt-tokenizer does, with special tokens read as text. */
export function createTokenizer(name: TokenizerName, table: RankTable, loadWordPattern: () => RegExp): CountTokens {
  const encoder = new TextEncoder();
  const scratch = new Uint8Array(1024);
  const known = new Map<string, number>();
  const countWord = (word: string): number => {
    const remembered = known.get(word);
    if (remembered) return remembered;
    const bytes = word.length * 3 <= scratch.length ? scratch : new Uint8Array(word.length * 3);
    const count = countMerged(bytes, encoder.encodeInto(word, bytes).written, table);
    if (known.size >= MOST_REMEMBERED_WORDS) known.clear();
    // V8 keeps a longer substring as a view, which would keep its whole file alive while watching.
    if (word.length <= 12) known.set(word, count);
    return count;
  };
  // In ASCII an offset in the text is one in its bytes, so a word that is one token needs no string of its own.
  const countAscii = (text: string, bytes: Uint8Array): number => {
    const pattern = ASCII_WORDS[name];
    let count = 0;
    pattern.lastIndex = 0;
    for (let start = 0; pattern.test(text); start = pattern.lastIndex) {
      const end = pattern.lastIndex;
      count += table.rankOf(bytes, start, end) === NO_RANK ? countWord(text.slice(start, end)) : 1;
    }
    return count;
  };
  return (text) => {
    const bytes = encoder.encode(text);
    if (bytes.length === text.length) return countAscii(text, bytes);
    return text.match(loadWordPattern())?.reduce((count, word) => count + countWord(word), 0) ?? 0;
  };
}
