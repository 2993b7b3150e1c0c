import { formatNumber, listOf, plural } from '../base/wording.js';
import { describeCase, type Rule } from '../compiler/model.js';

export const budgetExceeded: Rule<'budget-exceeded'> = {
  code: 'budget-exceeded',
  severity: 'error',
  summary: 'A prompt or a category is over its budget in some case.',
  reason:
    "A budget holds for the worst combination of flags and targets, with each placeholder's `maxTokens` " +
    'reserved. See [Budgets](checks.md#budgets).',
  bad: [{ text: 'Read the code before you change it.\n', agent: 'budget: 5' }],
  good: [{ text: 'Read the code before you change it.\n', agent: 'budget: 50' }],
  checkAgent({ budgets }, _project, report) {
    for (const { placeholder, isLoop, at } of budgets.flatMap(({ unbounded }) => unbounded)) {
      const name = placeholder?.name;
      const subject = name ? `${isLoop ? 'this loop over ' : ''}\`${name}\`` : 'this loop';
      report({
        at,
        message: `nothing bounds ${subject}, so the budget cannot be checked`,
        help: name
          ? `under \`placeholders\`, write \`${name}: { maxTokens: … }\`; ${isLoop ? 'items past it are dropped' : 'a longer value is cut'} at run time`
          : 'loop over a placeholder that has a `maxTokens`',
      });
    }
    for (const { category, at, limit, used, reserved, values, costs } of budgets.filter(
      (use) => use.used > use.limit,
    )) {
      const largest = costs
        .toSorted((a, b) => b.weight - a.weight)
        .map(({ label, weight }) => `${label} (${formatNumber(weight)})`);
      const reservation = reserved ? `; ${formatNumber(reserved)} are reserved for values` : '';
      report({
        at,
        message: `the ${category} budget of ${formatNumber(limit)} is exceeded: ${plural(used, 'token')}${describeCase(values)}${reservation}`,
        help: `the largest: ${listOf(largest, 5)}\ncut ${plural(used - limit, 'token')}, or raise the budget`,
      });
    }
  },
};
