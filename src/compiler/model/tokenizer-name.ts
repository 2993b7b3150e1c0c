export const TOKENIZER_NAMES = ['o200k_base', 'cl100k_base'] as const;

export type TokenizerName = (typeof TOKENIZER_NAMES)[number];
