import type { Located } from '../../base/source-file.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import { boundOf } from '../1-parse/manifest/built-ins.js';
import type { AgentText, Attachment, ExpandedFragment } from '../model/agent.js';
import type { BudgetUse, Cost, Unbounded } from '../model/built-agent.js';
import { all, assume, type When } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';
import { type Conditional, withConditions } from '../model/logic.js';
import type { AgentSpec, TextKind } from '../model/manifest.js';
import { type MappedText, mappedText, placeholdersIn, type Segment } from '../model/segments.js';
import { NO_TARGET, TARGET } from '../model/subjects.js';

export const TOTAL = 'total';
/** These go with every request, so the total counts them. Each kind is a category too, as `tools` or `messages`. */
export const SENT_KINDS: readonly TextKind[] = ['tool', 'message'];

const categoryOfTemplate = (name: string): string => `template ${name}`;

export function reservedFor({ segments }: MappedText): number {
  let reserved = 0;
  for (const segment of segments) {
    if (segment.kind === 'placeholder') reserved += segment.placeholder.maxTokens ?? 0;
    if (segment.kind === 'expression') reserved += segment.maxTokens ?? 0;
  }
  return reserved;
}

type Share = Omit<Cost, 'label' | 'category'>;

interface CostedTarget {
  readonly name: string;
  /** Whether a program fills in its placeholders, so that each value counts against the budget. */
  readonly isFilled: boolean;
}

type Reserve = (text: MappedText) => Pick<Cost, 'reserved' | 'unbounded'>;

/** A default is never cut, so it can be longer than `maxTokens`. */
function reserveFor({ isFilled }: CostedTarget, count: CountTokens): Reserve {
  return (text) => {
    if (!isFilled) return { reserved: reservedFor(text), unbounded: [] };
    let reserved = 0;
    const unbounded: Unbounded[] = [];
    for (const { placeholder, origin } of placeholdersIn(text.segments)) {
      const bound = boundOf(placeholder);
      if (bound === undefined) unbounded.push({ placeholder, isLoop: false, at: origin });
      reserved += Math.max(bound ?? 0, placeholder.default ? count(placeholder.default) : 0);
    }
    for (const segment of text.segments.filter((each) => each.kind === 'expression')) {
      reserved += segment.reserved;
      for (const placeholder of segment.unbounded) unbounded.push({ placeholder, isLoop: false, at: segment.origin });
    }
    return { reserved, unbounded };
  };
}

/** Each stretch between two tags is counted on its own, so the sum can be a few tokens off. A loop costs its `maxTokens`. */
function sharesOfBranches(segments: readonly Segment[], when: When, count: CountTokens, reserve: Reserve): Share[] {
  const shares: Share[] = [];
  let run: Conditional[] = [];
  const endRun = (): void => {
    const text = mappedText(run.map(({ segment }) => segment));
    const { reserved, unbounded } = reserve(text);
    if (run[0])
      shares.push({ when: all([when, run[0].when]), weight: count(text.text) + reserved, reserved, unbounded });
    run = [];
  };
  for (const each of withConditions(segments).filter(({ loops }) => !loops.length)) {
    const { segment } = each;
    if (segment.kind !== 'tag') run.push(each);
    else endRun();
    if (segment.kind !== 'tag' || !segment.loop) continue;
    const maxTokens = segment.loop.list?.maxTokens ?? 0;
    shares.push({
      when: all([when, each.when, segment.when]),
      weight: maxTokens,
      reserved: maxTokens,
      unbounded: maxTokens ? [] : [{ placeholder: segment.loop.list, isLoop: true, at: segment.origin }],
    });
  }
  endRun();
  return shares;
}

/** What the fragments and the attachments cost in one target. */
export function costsOf(
  weights: ReadonlyMap<ExpandedFragment, number>,
  { agent, attachments }: AgentText,
  target: CostedTarget,
  count: CountTokens,
): Cost[] {
  const inTarget = new Map([[TARGET, target.name]]);
  const reserve = reserveFor(target, count);
  const costs = (
    label: string,
    category: string,
    item: ExpandedFragment | Attachment,
    tokens: number,
    beside: () => number,
  ): Cost[] => {
    const { reserved, unbounded } = reserve(item);
    const shares = item.template
      ? [
          ...sharesOfBranches(item.template.segments, item.when, count, reserve),
          { when: item.when, weight: beside(), reserved: 0, unbounded: [] },
        ]
      : [{ when: item.when, weight: tokens + reserved, reserved, unbounded }];
    return shares.map((share) => ({
      label,
      category,
      when: assume(share.when, inTarget),
      weight: share.weight,
      reserved: share.reserved,
      unbounded: share.unbounded,
    }));
  };
  return [
    ...[...weights].flatMap(([fragment, tokens]) =>
      costs(fragment.listed.ref.path, fragment.listed.category, fragment, tokens, () => count(agent.separator)),
    ),
    ...attachments.flatMap((each) => {
      const { kind, name, tokens, text, declared } = each;
      if (!SENT_KINDS.includes(kind) && !declared.spec.budget) return [];
      const label = kind === 'tool' ? `tool ${name}` : declared.ref.path;
      const category = SENT_KINDS.includes(kind) ? `${kind}s` : categoryOfTemplate(name);
      return costs(label, category, each, tokens, () => tokens - count(text));
    }),
  ];
}

/** One cost for each fragment or tool, however many branches it has. */
function byLabel(costs: readonly Cost[]): Cost[] {
  const merged = new Map<string, Cost>();
  for (const cost of costs) {
    const other = merged.get(cost.label);
    merged.set(
      cost.label,
      other ? { ...cost, weight: other.weight + cost.weight, reserved: other.reserved + cost.reserved } : cost,
    );
  }
  return [...merged.values()];
}

/** The agent's own budgets by category, and those of its templates. */
export function budgetsOf({ budgets, references }: AgentSpec): Map<string, Located<number>> {
  const ofTemplates = references.flatMap(({ spec: { name, budget } }) =>
    budget ? [[categoryOfTemplate(name), budget] as const] : [],
  );
  return new Map([...budgets, ...ofTemplates]);
}

export function measureBudgets(
  agent: AgentSpec,
  costsByTarget: ReadonlyMap<string, readonly Cost[]>,
  space: FlagSpace,
): BudgetUse[] {
  const apart = new Set(agent.references.map(({ spec }) => spec.budget && categoryOfTemplate(spec.name)));
  return [...budgetsOf(agent)].map(([category, { value: limit, at }]) => {
    const uses = [...costsByTarget].map(([target, every]): BudgetUse => {
      const counted = every.filter((cost) =>
        category === TOTAL ? !apart.has(cost.category) : cost.category === category,
      );
      const { weight, values } = space.heaviest(counted);
      const costs = byLabel(counted.filter(({ when }) => space.holds(when, values)));
      const reserved = costs.reduce((sum, cost) => sum + cost.reserved, 0);
      return {
        category,
        at,
        limit,
        used: weight,
        reserved,
        costs,
        unbounded: counted.flatMap((cost) => (cost.unbounded.length && space.satisfy(cost.when) ? cost.unbounded : [])),
        values: target === NO_TARGET ? values : new Map([[TARGET, target], ...values]),
      };
    });
    const worst = uses.reduce((most, use) => (use.used > most.used ? use : most));
    return { ...worst, unbounded: uses.flatMap(({ unbounded }) => unbounded) };
  });
}
