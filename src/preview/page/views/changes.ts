import { formatDelta, plural } from '../../../base/wording.js';
import type { Edit, WordRun } from '../../../snapshot/result.js';
import type { Changes } from '../../api.js';
import { type Child, h } from '../dom.js';
import { hrefToView } from '../place.js';
import { changeChip, chip, empty, nameList, number, pager, sourceLink, visible } from './widgets.js';

function words({ kind, text }: WordRun): Child {
  return kind === 'same' ? visible(text) : h(kind === 'added' ? 'ins' : 'del', {}, visible(text));
}

function edit({ file, line, heading, tokenDelta, agents, words: runs }: Edit): HTMLElement {
  return h(
    'article.panel',
    { 'data-key': file },
    h(
      'header',
      {},
      sourceLink({ file, line, column: 1 }),
      heading && h('span.note', {}, visible(heading)),
      chip('changed', `${formatDelta(tokenDelta)} ${Math.abs(tokenDelta) === 1 ? 'token' : 'tokens'}`),
    ),
    h('pre', {}, runs.map(words)),
    h('footer.note', {}, `Reaches ${plural(agents.length, 'agent')}: `, nameList(agents)),
  );
}

function agentRow(agent: Changes['agents']['items'][number]): HTMLElement {
  const { name, status, tokens, previousTokens, unchangedTokens } = agent;
  const fragments = agent.changes.map(({ kind, section }) => `${section} ${kind}`);
  return h(
    'tr',
    { 'data-key': name },
    h(
      'th',
      { scope: 'row' },
      status === 'removed' ? name : h('a', { href: hrefToView('prompt', { agent: name }) }, name),
    ),
    h('td.note', {}, fragments.length ? nameList(fragments) : 'settings changed'),
    number(tokens),
    h('td.number', {}, changeChip(status, tokens - previousTokens)),
    number(unchangedTokens),
  );
}

export function changes({ agents, edits }: Changes): HTMLElement {
  if (!agents.total) return empty('Nothing has changed', 'Edits since watching began appear here, word by word.');
  const headings = [
    ['Agent', 'Fragments'].map((label) => h('th', { scope: 'col' }, label)),
    ['Tokens', 'Change', 'Same prefix'].map((label) => h('th.number', { scope: 'col' }, label)),
  ];
  return h(
    'div.stack',
    {},
    edits.items.map(edit),
    pager('edits', 'edit', edits),
    h(
      'div.panel',
      {},
      h('table.deltas', {}, h('thead', {}, h('tr', {}, headings)), h('tbody', {}, agents.items.map(agentRow))),
    ),
    pager('agents', 'row', agents),
  );
}
