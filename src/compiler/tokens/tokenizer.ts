import { lineEndAt } from '../../base/source-file.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import type { TokenizerName } from '../model/tokenizer-name.js';
import { lastBoundary, nextBoundary } from './count-pieces.js';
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

const NOT_ASCII = /[\u0080-\uffff]/g;
const MOST_REMEMBERED_WORDS = 50_000;

const SPACE = 0x20;
const APOSTROPHE = 0x27;

/** Where a space and a lower-case word end, or 0 if the word patterns have to decide. Most words are of this kind. */
function endOfPlainWord(bytes: Uint8Array, start: number): number {
  if (bytes[start] !== SPACE) return 0;
  for (let end = start + 1; end < bytes.length; end++) {
    const byte = bytes[end] as number;
    if (byte < 0x61 || byte > 0x7a) return end > start + 1 && byte < 0x41 && byte !== APOSTROPHE ? end : 0;
  }
  return 0;
}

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
  const countAscii = (text: string): number => {
    const bytes = encoder.encode(text);
    const pattern = ASCII_WORDS[name];
    let count = 0;
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = endOfPlainWord(bytes, start);
      if (!end) {
        pattern.lastIndex = start;
        end = pattern.test(text) ? pattern.lastIndex : text.length;
      }
      count += table.rankOf(bytes, start, end) === NO_RANK ? countWord(text.slice(start, end)) : 1;
    }
    return count;
  };
  const countAny = (text: string): number =>
    text.match(loadWordPattern())?.reduce((count, word) => count + countWord(word), 0) ?? 0;
  // One dash or arrow should not send a whole prompt the slow way, so only the rest of its line goes there.
  return (text) => {
    let count = 0;
    for (let done = 0; done < text.length; ) {
      NOT_ASCII.lastIndex = done;
      const found = NOT_ASCII.exec(text)?.index;
      const start = found === undefined ? text.length : lastBoundary(text, found);
      if (start > done) count += countAscii(text.slice(done, start));
      done = nextBoundary(text, lineEndAt(text, found ?? start));
      if (done > start) count += countAny(text.slice(start, done));
    }
    return count;
  };
}
