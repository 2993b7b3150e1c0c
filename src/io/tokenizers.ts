import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { remembered } from '../base/collections.js';
import { createTokenizer, RankTable } from '../compiler/index.js';
import type { TokenizerName } from '../compiler/model.js';
import type { CountTokens } from '../runtime/estimate-tokens.js';
import { packagePath } from './package-files.js';

const loaded = new Map<TokenizerName, CountTokens>();

/** The tables and word patterns are gpt-tokenizer's, repacked by the package's build. */
export function loadTokenizer(name: TokenizerName): CountTokens {
  return remembered(loaded, name, () => {
    let patterns: Record<TokenizerName, RegExp> | undefined;
    const loadWordPattern = (): RegExp => {
      const path = packagePath('lib/data/word-patterns.cjs');
      patterns ??= createRequire(path)(path) as Record<TokenizerName, RegExp>;
      return patterns[name];
    };
    return createTokenizer(name, new RankTable(readFileSync(packagePath(`lib/data/${name}.ranks`))), loadWordPattern);
  });
}
