import type { Rule } from '../compiler/model.js';
import { unusedAmong } from './shared/used-names.js';

export const varUnused: Rule<'var-unused'> = {
  code: 'var-unused',
  severity: 'warning',
  summary: 'No fragment or setting uses a var.',
  reason: 'Changing its value changes no prompt.',
  bad: [{ text: 'You work on Acme.\n', project: 'vars: { PRODUCT: Acme }' }],
  good: [{ text: 'You work on {{PRODUCT}}.\n', project: 'vars: { PRODUCT: Acme }' }],
  checkProject(whole, report) {
    for (const { value, at } of unusedAmong(whole.project.manifest.declaredVars, whole)) {
      report({
        at,
        message: `no fragment uses the var \`${value}\``,
        help: `write \`{{${value}}}\` where it belongs, or remove it`,
      });
    }
  },
};
