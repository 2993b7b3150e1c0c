import type { Report } from '../../base/diagnostic.js';
import { suggest } from '../../base/suggest.js';
import { formatNumber, listOf, plural } from '../../base/wording.js';
import type { Attachment } from '../3-expand/attach.js';
import type { ExpandedFragment, MappedText } from '../3-expand/fragments.js';
import { assume, type Case, describeCase, NO_TARGET, TARGET, type When } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';
import type { AgentSpec } from '../model/manifest.js';
import { placeholdersIn } from '../tokens/prefix.js';

export const TOTAL = 'total';
export const TOOLS = 'tools';

export interface Cost {
  readonly label: string;
  readonly category: string;
  readonly when: When;
  /** With `reserved` included. */
  readonly weight: number;
  readonly reserved: number;
}

/** A budget, and the most that any target and any combination of flags uses of it. */
export interface BudgetUse {
  readonly category: string;
  readonly limit: number;
  readonly used: number;
  readonly reserved: number;
  readonly values: Case;
  readonly costs: readonly Cost[];
}

export function reservedFor({ segments }: MappedText): number {
  return placeholdersIn(segments).reduce((sum, { placeholder }) => sum + (placeholder.maxTokens ?? 0), 0);
}

/** What the fragments and the tools cost in one target. */
export function costsOf(
  weights: ReadonlyMap<ExpandedFragment, number>,
  tools: readonly Attachment[],
  target: string,
): Cost[] {
  const inTarget = new Map([[TARGET, target]]);
  const cost = (label: string, category: string, item: MappedText & { readonly when: When }, tokens: number): Cost => {
    const reserved = reservedFor(item);
    return {
      label,
      category,
      when: assume(item.when, inTarget),
      weight: tokens + reserved,
      reserved,
    };
  };
  return [
    ...[...weights].map(([fragment, tokens]) =>
      cost(fragment.listed.ref.path, fragment.listed.category, fragment, tokens),
    ),
    ...tools.map((tool) => cost(`tool ${tool.name}`, TOOLS, tool, tool.tokens)),
  ];
}

export function measureBudgets(
  agent: AgentSpec,
  costsByTarget: ReadonlyMap<string, readonly Cost[]>,
  space: FlagSpace,
): BudgetUse[] {
  return [...agent.budgets].map(([category, { value: limit }]) => {
    const uses = [...costsByTarget].map(([target, all]): BudgetUse => {
      const counted = all.filter((cost) => category === TOTAL || cost.category === category);
      const { weight, values } = space.heaviest(counted);
      const costs = counted.filter(({ when }) => space.holds(when, values));
      const reserved = costs.reduce((sum, cost) => sum + cost.reserved, 0);
      return {
        category,
        limit,
        used: weight,
        reserved,
        costs,
        values: target === NO_TARGET ? values : new Map([[TARGET, target], ...values]),
      };
    });
    return uses.reduce((worst, use) => (use.used > worst.used ? use : worst));
  });
}

export function checkBudgets(agent: AgentSpec, uses: readonly BudgetUse[], report: Report): void {
  for (const { category, limit, used, reserved, values, costs } of uses.filter((use) => use.used > use.limit)) {
    const largest = costs
      .toSorted((a, b) => b.weight - a.weight)
      .map(({ label, weight }) => `${label} (${formatNumber(weight)})`);
    const reservation = reserved ? `; ${formatNumber(reserved)} are reserved by \`maxTokens\`` : '';
    report({
      code: 'budget-exceeded',
      at: agent.budgets.get(category)?.at,
      message: `the ${category} budget of ${formatNumber(limit)} is exceeded: ${plural(used, 'token')}${describeCase(values)}${reservation}`,
      help: `the largest: ${listOf(largest, 5)}\ncut ${plural(used - limit, 'token')}, or raise the budget`,
    });
  }
}

/** A budget for a misspelt category would always be met. */
export function checkCategories(agent: AgentSpec, categories: ReadonlySet<string>, report: Report): void {
  for (const [category, { at }] of agent.budgets) {
    if (category === TOTAL || categories.has(category)) continue;
    const help = suggest(category, [TOTAL, ...categories], `the categories are ${listOf([...categories].sort())}`);
    report({ code: 'manifest-invalid', at, message: `no fragment in use has the category \`${category}\``, help });
  }
}
