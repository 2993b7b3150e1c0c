import type { Rule } from '../compiler/model.js';
import { unusedAmong } from './shared/used-names.js';

export const placeholderUnused: Rule<'placeholder-unused'> = {
  code: 'placeholder-unused',
  severity: 'warning',
  summary: 'No text writes, tests or loops over a declared placeholder.',
  reason: 'Its value never reaches the model. Often the text still has the name from before a rename.',
  bad: [{ text: 'Work on the ticket.\n', project: 'placeholders: { TICKET: {} }' }],
  good: [{ text: 'Work on {{TICKET}}.\n', project: 'placeholders: { TICKET: {} }' }],
  checkProject(whole, report) {
    for (const { value, at } of unusedAmong(whole.project.manifest.placeholderNames, whole)) {
      report({
        at,
        message: `no text uses the placeholder \`${value}\``,
        help: `write \`{{${value}}}\` where it belongs, or remove it`,
      });
    }
  },
};
