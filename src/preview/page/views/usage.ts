import type { Usage, UsageRow, Use } from '../../api.js';
import { type Child, h } from '../dom.js';
import { hrefToView, type Place } from '../place.js';
import { chip, empty, number, pager, path, search } from './widgets.js';

/** With more agents than this, their names stand upright. */
const MOST_LEVEL_HEADINGS = 6;

const MEANINGS: Readonly<Record<Use, string>> = { always: 'always', conditional: 'by flag or target' };

function dot(use: Use): HTMLElement {
  return h('span.use', { 'data-kind': use, role: 'img', 'aria-label': MEANINGS[use] });
}

function row({ file, users, uses }: UsageRow): HTMLElement {
  return h(
    'tr',
    { 'data-key': file },
    h('th', { scope: 'row' }, path(file)),
    users ? number(users) : h('td.number', {}, chip('warning', 'unused')),
    uses.map((use) => h('td', {}, use && dot(use))),
  );
}

export function usage({ agents, rows }: Usage, place: Place): Child {
  const columns = agents.items.map((name) =>
    h(
      'th.agent',
      { scope: 'col', 'data-key': name },
      h('a', { href: hrefToView('prompt', { agent: name }), title: name }, name),
    ),
  );
  const head = h('tr', {}, h('th', { scope: 'col' }, 'File'), h('th.number', { scope: 'col' }, 'Agents'), columns);
  return h(
    'div.usage',
    {},
    h(
      'div.toolbar',
      {},
      search('file', 'Filter files', place.get('file')),
      h(
        'p.key',
        {},
        h('span', {}, dot('always'), MEANINGS.always),
        h('span', {}, dot('conditional'), MEANINGS.conditional),
      ),
      pager('files', 'row', rows),
      pager('agents', 'column', agents),
    ),
    rows.total
      ? h(
          'div.panel',
          { tabindex: 0 },
          h(
            'table.matrix',
            { 'data-crowded': columns.length > MOST_LEVEL_HEADINGS },
            h('thead', {}, head),
            h('tbody', {}, rows.items.map(row)),
          ),
        )
      : empty('No file matches', 'The filter looks for its text anywhere in a path.'),
  );
}
