import type { Rule } from '../compiler/index.js';
import { usedNames } from './shared/used-names.js';

export const varUnused: Rule<'var-unused'> = {
  code: 'var-unused',
  severity: 'warning',
  summary: 'No fragment uses a var.',
  reason: 'Changing its value changes no prompt, which is rarely what its author expects.',
  bad: [{ text: 'You work on Acme.\n', project: 'vars: { PRODUCT: Acme }' }],
  good: [{ text: 'You work on {{PRODUCT}}.\n', project: 'vars: { PRODUCT: Acme }' }],
  checkProject(whole, report) {
    const { declaredVars } = whole.project.manifest;
    const used = declaredVars.length ? usedNames(whole) : undefined;
    for (const { value, at } of declaredVars.filter((name) => !used?.has(name.value))) {
      report({
        at,
        message: `no fragment uses the var \`${value}\``,
        help: `write \`{{${value}}}\` where it belongs, or remove it`,
      });
    }
  },
};
