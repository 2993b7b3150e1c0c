import type { Rule } from '../compiler/model.js';
import { unusedAmong } from './shared/used-names.js';

export const flagUnused: Rule<'flag-unused'> = {
  code: 'flag-unused',
  severity: 'warning',
  summary: 'No condition or tag tests a flag.',
  reason: 'Switching it changes no prompt. Often the text that it was meant to guard goes to every agent.',
  bad: [{ text: 'Commit each step.\n', project: 'flags: { has_git: true }' }],
  good: [{ text: 'Work in steps.{% if has_git %} Commit each.{% endif %}\n', project: 'flags: { has_git: true }' }],
  checkProject(whole, report) {
    for (const { value, at } of unusedAmong(whole.project.manifest.flagNames, whole)) {
      report({
        at,
        message: `nothing tests the flag \`${value}\``,
        help: 'test it in a `when` or in an `{% if %}`, or remove it',
      });
    }
  },
};
