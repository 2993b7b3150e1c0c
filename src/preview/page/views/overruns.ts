import { formatNumber, plural } from '../../../base/wording.js';
import type { AgentView, Budget, BudgetItem } from '../../api.js';
import { type Child, h } from '../dom.js';
import { hrefToFlags } from '../place.js';
import { fileLink, percent } from './widgets.js';

const MOST_LISTED = 4;

function candidate({ file, tokens, reserved }: BudgetItem, largest: number): HTMLElement {
  return h(
    'li',
    {},
    h('span', {}, fileLink(file), reserved > 0 && h('span.note', {}, ` ${formatNumber(reserved)} reserved`)),
    h('div.bar', { style: `width: ${percent(tokens, largest)};` }),
    h('span.number', {}, formatNumber(tokens)),
  );
}

function overrun({ category, limit, used, usedNow, worstCase, worstSwitches, toCut }: Budget): HTMLElement {
  const items = toCut.map((item) => candidate(item, toCut[0]?.tokens ?? 0));
  const rest = items.slice(MOST_LISTED);
  return h(
    'section.card.overrun',
    { 'data-key': category },
    h('h2', {}, `Cut ${plural(used - limit, 'token')} to fit the ${category} budget`),
    h(
      'p.note',
      {},
      `It takes ${formatNumber(used)} of ${formatNumber(limit)}${worstCase && ` when ${worstCase}`}. `,
      usedNow < used && [h('a', { href: hrefToFlags({ target: '', ...worstSwitches }) }, 'Show that case'), '. '],
      'The largest parts are:',
    ),
    h('ul', {}, items.slice(0, MOST_LISTED)),
    rest.length > 0 && h('details', {}, h('summary', {}, `and ${formatNumber(rest.length)} more`), h('ul', {}, rest)),
  );
}

/** For each exceeded budget, how much to cut and where. */
export function overruns({ budgets }: AgentView): Child {
  return budgets.filter(({ used, limit }) => used > limit).map(overrun);
}
