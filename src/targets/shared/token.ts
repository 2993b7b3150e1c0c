import type { Range } from '../../base/source-file.js';

/**
 * A run of an original, by what its runtime makes of it. `text` is how a fragment writes it. `logic` is a tag,
 * a comment or an expression.
 */
export type Token = { readonly text: string } & (
  | { readonly kind: 'text' | 'logic' }
  | { readonly kind: 'placeholder'; readonly name: string }
  | { readonly kind: 'var'; readonly name: string; readonly value: string }
);

export interface Found extends Range {
  readonly token: Token;
}

/** `found` is in order. One that overlaps the one before it is dropped. */
export function withTextBetween(text: string, found: readonly Found[]): Token[] {
  const tokens: Token[] = [];
  let copied = 0;
  for (const { start, end, token } of found) {
    if (start < copied) continue;
    tokens.push({ kind: 'text', text: text.slice(copied, start) }, token);
    copied = end;
  }
  return [...tokens, { kind: 'text', text: text.slice(copied) }];
}

export function filledText(tokens: readonly Token[]): string {
  return tokens.map((token) => (token.kind === 'var' ? token.value : token.text)).join('');
}
