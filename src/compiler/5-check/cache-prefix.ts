import type { Report } from '../../base/diagnostic.js';
import { formatNumber } from '../../base/wording.js';
import type { ExpandedFragment } from '../3-expand/fragments.js';
import type { Prompt } from '../4-emit/fold.js';
import { VOLATILE_PLACEHOLDERS } from '../model/built-ins.js';
import { firstPlaceholder, placeholdersIn, tokensBefore } from '../tokens/prefix.js';
import type { CountTokens } from '../tokens/tokenizer.js';

/** Providers cache nothing shorter. */
const LEAST_CACHED_TOKENS = 1024;

/** Caches match an exact prefix, so fixed text after a changing value is paid for in every request. */
export function checkCachePrefix(
  prompt: Prompt,
  weights: ReadonlyMap<ExpandedFragment, number>,
  count: CountTokens,
  report: Report,
): void {
  const volatile = firstPlaceholder(prompt, ({ placeholder }) => VOLATILE_PLACEHOLDERS.has(placeholder.name));
  if (!volatile) return;
  const { segment, offset } = volatile;
  const later = placeholdersIn(prompt.segments.slice(prompt.segments.indexOf(segment)));
  const fixedTokens =
    tokensBefore(prompt.text.length, prompt, weights, count) -
    tokensBefore(offset, prompt, weights, count) -
    later.reduce((sum, { text }) => sum + count(text), 0);
  if (fixedTokens < LEAST_CACHED_TOKENS) return;
  report({
    code: 'cache-prefix',
    at: segment.origin,
    message: `\`${segment.name}\` changes between requests, so the ${formatNumber(LEAST_CACHED_TOKENS)} or more fixed tokens after it are never cached`,
    help: 'move it to the end of the prompt',
  });
}
