import { formatNumber, plural } from '../../../base/wording.js';
import type { AgentView, Budget } from '../../api.js';
import { type Child, h } from '../dom.js';
import { categoryColors } from './colors.js';
import { card, chip, percent } from './widgets.js';

const TIGHT_SHARE = 0.9;

/** The prompt from start to end, a slice for each fragment, over a rule as long as its cacheable prefix. */
export function shares(agent: AgentView): HTMLElement {
  const { blocks, tokens, cacheablePrefix } = agent;
  const colorOf = categoryColors(agent);
  const totals = new Map<string, number>();
  for (const block of blocks) totals.set(block.category, (totals.get(block.category) ?? 0) + block.tokens);
  const slices = blocks.map((block) =>
    h('span', {
      style: `${colorOf(block.category)} width: ${percent(block.tokens, tokens)};`,
      title: `${block.file}: ${plural(block.tokens, 'token')}`,
    }),
  );
  const legend = [...totals].map(([category, total]) =>
    h(
      'li',
      { style: colorOf(category) },
      h('span.label', {}, category),
      h('span.count', {}, formatNumber(total)),
      h('span.share', {}, `${Math.round((100 * total) / (tokens || 1))}%`),
    ),
  );
  const { endsAt } = cacheablePrefix;
  return card(
    'Token shares',
    h('div.shares', { role: 'img', 'aria-label': "Each fragment's share of the prompt" }, slices),
    h('div.prefix', { style: `width: ${percent(cacheablePrefix.tokens, tokens)};` }),
    h(
      'p.note',
      {},
      h('strong', {}, formatNumber(cacheablePrefix.tokens)),
      endsAt
        ? [' cacheable, up to ', h('mark.placeholder', { title: `${endsAt.file}:${endsAt.line}` }, endsAt.placeholder)]
        : ' cacheable: the whole prompt',
    ),
    h('ul.legend', {}, legend),
  );
}

function budgetBar({ category, limit, used, usedNow, reservedNow, worstCase }: Budget, color: string): HTMLElement {
  const summary = [
    `${formatNumber(usedNow)} of ${plural(limit, 'token')}`,
    reservedNow > 0 && `${formatNumber(reservedNow)} of them reserved`,
    used > usedNow && `at worst ${formatNumber(used)}${worstCase && ` (${worstCase})`}`,
  ]
    .filter(Boolean)
    .join('; ');
  const isOver = used > limit;
  const scale = Math.max(used, usedNow, limit);
  return h(
    'div.budget',
    {
      'data-key': category,
      'data-tight': used >= TIGHT_SHARE * limit,
      'data-over': usedNow > limit,
      style: color,
      title: summary,
    },
    h(
      'span.label',
      {},
      category,
      ' ',
      isOver && chip('error', `${formatNumber(used - limit)} over${usedNow < used ? ' at worst' : ''}`),
    ),
    h('span.count', {}, h('strong', {}, formatNumber(usedNow)), ` / ${formatNumber(limit)}`),
    h(
      'div.meter',
      { role: 'img', 'aria-label': summary },
      h('span.used', { style: `width: ${percent(usedNow - reservedNow, scale)};` }),
      h('span.reserved', { style: `width: ${percent(reservedNow, scale)};` }),
      h('span.worst', { style: `width: ${percent(used - usedNow, scale)};` }),
      isOver && h('span.excess', { style: `width: ${percent(used - limit, scale)};` }),
    ),
  );
}

export function budgets(agent: AgentView): Child {
  const colorOf = categoryColors(agent);
  const key = Object.entries({ used: 'text', reserved: 'reserved', worst: 'worst case' }).map(([kind, label]) =>
    h('span', {}, h(`i.${kind}`), label),
  );
  return (
    agent.budgets.length > 0 &&
    card(
      'Budgets',
      agent.budgets.map((budget) => budgetBar(budget, colorOf(budget.category))),
      h('p.key', {}, key),
      agent.tools.length > 0 && h('p.note', {}, 'The total includes tool definitions.'),
    )
  );
}
