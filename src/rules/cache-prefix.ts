import { formatNumber } from '../base/wording.js';
import { firstPlaceholder, placeholdersIn, type Rule, tokensBefore, VOLATILE_PLACEHOLDERS } from '../compiler/index.js';

/** Most models cache nothing shorter. */
const LEAST_CACHED_TOKENS = 1024;

const LONG_TEXT = 'Be brief.\n'.repeat(400);

export const cachePrefix: Rule<'cache-prefix'> = {
  code: 'cache-prefix',
  severity: 'warning',
  summary: '`DATE`, `GIT_STATUS` or `KIMI_WORK_DIR_LS` stands ahead of 1,024 or more fixed tokens.',
  reason:
    'Providers cache an exact prefix of the prompt, so fixed text after a value that keeps changing is paid ' +
    'for in every request.',
  bad: [{ text: `Today is {{DATE}}.\n${LONG_TEXT}` }],
  good: [{ text: `${LONG_TEXT}Today is {{DATE}}.\n` }],
  checkAgent({ prompt, weights }, { count }, report) {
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
      at: segment.origin,
      message: `\`${segment.name}\` changes between requests, so the ${formatNumber(LEAST_CACHED_TOKENS)} or more fixed tokens after it are never cached`,
      help: 'move it to the end of the prompt',
    });
  },
};
