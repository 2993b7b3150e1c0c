import type { Attachment, BudgetUse, Cost, ExpandedFragment } from '../model/agent.js';
import { assume, NO_TARGET, TARGET, type When } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';
import type { AgentSpec } from '../model/manifest.js';
import { type MappedText, placeholdersIn } from '../model/segments.js';

export const TOTAL = 'total';
export const TOOLS = 'tools';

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
