import { didYouMean } from '../base/suggest.js';
import { allowancesIn, type Rule } from '../compiler/index.js';

export const allowUnknown: Rule<'allow-unknown'> = {
  code: 'allow-unknown',
  severity: 'warning',
  summary: 'A note or frontmatter allows a code that is no warning.',
  reason:
    'A misspelt code allows nothing, and an error cannot be allowed. See ' +
    '[Allowing a warning](checks.md#allowing-a-warning).',
  bad: [{ text: '<!-- promptc: allow hiden-character -->\nBe kind.\n' }],
  good: [
    { text: '<!-- promptc: allow hidden-character -->\nBe kind.\u202e\n' },
    { text: '<!-- promptc: allow the model some room here -->\nBe kind.\n' },
  ],
  checkText(fragment, { warningCodes }, report) {
    for (const { name, code } of allowancesIn(fragment)) {
      if (warningCodes.includes(code)) continue;
      report({
        at: name.at,
        message: `there is no warning \`${code}\` to allow`,
        ...didYouMean(name, warningCodes, 'name the code of a warning; an error cannot be allowed'),
      });
    }
  },
};
