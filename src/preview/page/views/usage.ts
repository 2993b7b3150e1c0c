import type { Usage, UsageRow, Use } from '../../api.js';
import { type Child, h } from '../dom.js';
import type { Loaded } from '../load.js';
import { hrefToView } from '../place.js';
import { chip, empty, fileLink, number, pager, search } from './widgets.js';

/** With more agents than this, their names stand upright. */
const MOST_LEVEL_HEADINGS = 6;

const MEANINGS: Readonly<Record<Use, string>> = { always: 'always', conditional: 'on a condition' };

function dot(use: Use): HTMLElement {
  return h('span.use', { 'data-kind': use, role: 'img', 'aria-label': MEANINGS[use] });
}

function row({ file, users, uses }: UsageRow, isComplete: boolean): HTMLElement {
  return h(
    'tr',
    { 'data-key': file },
    h('th', { scope: 'row' }, fileLink(file)),
    users ? number(users) : h('td.number', {}, isComplete ? chip('warning', 'unused') : chip('unknown', 'unknown')),
    uses.map((use) => h('td', {}, use && dot(use))),
  );
}

export function usage({ agents, rows, isComplete }: Usage, { place, overview }: Loaded): Child {
  const watched = new Set(overview.agents.map(({ name }) => name));
  const columns = agents.items.map((name) =>
    h(
      'th.agent',
      { scope: 'col', 'data-key': name },
      watched.has(name)
        ? h('a', { href: hrefToView('prompt', { agent: name }), title: name }, name)
        : h('span', { title: `${name} is not being watched` }, name),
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
            h(
              'tbody',
              {},
              rows.items.map((each) => row(each, isComplete)),
            ),
          ),
        )
      : empty('No file matches', 'The filter looks for its text anywhere in a path.'),
  );
}
