import { formatNumber } from '../base/wording.js';
import { firstPlaceholder, tokensBefore } from '../compiler/index.js';
import { ofKind, placeholdersIn, type Rule, type Segment } from '../compiler/model.js';
import { VOLATILE_PLACEHOLDERS } from '../compiler/syntax.js';

/** Most models cache nothing shorter. */
const LEAST_CACHED_TOKENS = 1024;

const LONG_TEXT = 'Be brief.\n'.repeat(400);

type PlaceholderSegment = Extract<Segment, { kind: 'placeholder' }>;

const isVolatile = ({ placeholder }: PlaceholderSegment): boolean => VOLATILE_PLACEHOLDERS.has(placeholder.name);

export const cachePrefix: Rule<'cache-prefix'> = {
  code: 'cache-prefix',
  severity: 'warning',
  summary: '`DATE`, `GIT_STATUS` or `KIMI_WORK_DIR_LS` stands ahead of 1,024 or more fixed tokens.',
  reason:
    'Providers cache an exact prefix of the prompt, so fixed text after a value that keeps changing is paid ' +
    "for in every request. A tool's description counts as ahead of the whole system prompt.",
  bad: [
    { text: `Today is {{DATE}}.\n${LONG_TEXT}` },
    {
      text: LONG_TEXT,
      project: 'tools: { search: search.md }',
      agent: 'tools: [search]',
      files: { 'sources/search.md': 'Searches the web. Today is {{DATE}}.\n' },
    },
  ],
  good: [{ text: `${LONG_TEXT}Today is {{DATE}}.\n` }],
  checkAgent({ prompt, weights, tokens, attachments, space }, { count }, report) {
    const reportIfAhead = (
      { name, origin }: PlaceholderSegment,
      later: readonly Segment[],
      laterTokens: number,
    ): void => {
      const fixedTokens = laterTokens - placeholdersIn(later).reduce((sum, { text }) => sum + count(text), 0);
      if (fixedTokens < LEAST_CACHED_TOKENS) return;
      report({
        at: origin,
        message: `\`${name}\` changes between requests, so the ${formatNumber(LEAST_CACHED_TOKENS)} or more fixed tokens after it are never cached`,
        help: 'move it to the end of the system prompt',
      });
    };

    const offered = ofKind('tool', attachments).filter(({ when }) => space.holds(when));
    for (const [index, tool] of offered.entries()) {
      const [inTool] = placeholdersIn(tool.segments).filter(isVolatile);
      const laterTokens = offered.slice(index + 1).reduce((sum, later) => sum + later.tokens, tokens);
      if (inTool) reportIfAhead(inTool, prompt.segments, laterTokens);
    }
    const first = firstPlaceholder(prompt, isVolatile);
    if (!first) return;
    const later = prompt.segments.slice(prompt.segments.indexOf(first.segment));
    reportIfAhead(first.segment, later, tokens - tokensBefore(first.offset, prompt, weights, count));
  },
};
