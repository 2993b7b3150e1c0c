import { didYouMean } from '../base/suggest.js';
import { allowancesIn } from '../compiler/index.js';
import type { Rule } from '../compiler/model.js';

export const allowUnknown: Rule<'allow-unknown'> = {
  code: 'allow-unknown',
  severity: 'warning',
  summary: 'A note or frontmatter allows a code that cannot be allowed.',
  reason:
    'A misspelt code allows nothing, and most errors cannot be allowed. See ' +
    '[Allowing a warning](checks.md#allowing-a-warning).',
  bad: [{ text: '<!-- promptc: allow hiden-character -->\nBe kind.\n' }],
  good: [
    { text: '<!-- promptc: allow hidden-character -->\nBe kind.\u202e\n' },
    { text: '<!-- promptc: allow the model some room here -->\nBe kind.\n' },
  ],
  checkText(fragment, project, report) {
    for (const { name, code } of allowancesIn(fragment)) {
      const { allowableCodes } = project;
      if (allowableCodes.includes(code)) continue;
      report({
        at: name.at,
        message: `there is no warning \`${code}\` to allow`,
        ...didYouMean(name, allowableCodes, 'name the code of a warning; an error cannot be allowed'),
      });
    }
  },
};
