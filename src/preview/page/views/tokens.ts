import type { ExplainedAttachment } from '../../../report/explain/explain.js';
import type { AgentView } from '../../api.js';
import { type Child, h } from '../dom.js';
import { budgets, shares } from './charts.js';
import { categoryColors } from './colors.js';
import { overruns } from './overruns.js';
import { card, chip, fileLink, number, path, percent } from './widgets.js';

export function leftOut(agent: AgentView): Child {
  const items = agent.leftOut.map(({ file, reason }) => h('li', {}, path(file), h('div.note', {}, reason)));
  return items.length > 0 && card('Left out', h('ul.left-out', {}, items));
}

export function tokens(agent: AgentView): HTMLElement {
  const { blocks, tools, reminders, templates } = agent;
  const colorOf = categoryColors(agent);
  const largest = [...blocks, ...tools, ...reminders, ...templates].reduce(
    (most, item) => Math.max(most, item.tokens),
    0,
  );
  const row = (label: Child, category: string, count: number): HTMLElement => {
    const bar = h('div.bar', { style: `${colorOf(category)} width: ${percent(count, largest)};` });
    return h('tr', {}, h('th', { scope: 'row' }, label), h('td.bar-cell', {}, bar), number(count));
  };
  const table = (title: string, rows: readonly HTMLElement[]): Child =>
    rows.length > 0 && card(title, h('table.sizes', {}, h('tbody', {}, rows)));
  const attached = (items: readonly ExplainedAttachment[], category: string): HTMLElement[] =>
    items.map((item) => row([fileLink(item.file), ' ', !item.isActive && chip('off', 'off')], category, item.tokens));
  return h(
    'div.beside.sizes-view',
    {},
    overruns(agent),
    h(
      'div.stack',
      {},
      table(
        blocks.some(({ role }) => role) ? 'Texts' : 'Fragments',
        blocks.map((block) => row(fileLink(block.file), block.category, block.tokens)),
      ),
      table('Tools', attached(tools, 'tools')),
      table('Reminders', attached(reminders, '')),
      table('Templates', attached(templates, '')),
    ),
    h('aside.rail', {}, shares(agent), budgets(agent), leftOut(agent)),
  );
}
