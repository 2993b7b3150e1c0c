import { formatNumber, plural } from '../../../base/wording.js';
import type { AgentSummary } from '../../api.js';
import { type Child, h } from '../dom.js';
import type { Loaded } from '../load.js';
import { hrefToView, isAgentView, type View } from '../place.js';
import { changeChip, chip, search } from './widgets.js';

function agentSummary({ name, status, tokens, tokenDelta, errors, warnings }: AgentSummary): Child {
  const health = errors ? 'error' : warnings ? 'warning' : 'ok';
  const label = { error: plural(errors, 'error'), warning: plural(warnings, 'warning'), ok: 'no problems' }[health];
  return [
    h('span.health', { 'data-kind': health, role: 'img', 'aria-label': label, title: label }),
    h('span.label', { title: name }, name),
    status !== 'unchanged' && changeChip(status, tokenDelta),
    status !== 'removed' && h('span.count', { title: 'Tokens' }, formatNumber(tokens)),
  ];
}

export function sidebar({ overview, place, view }: Loaded): HTMLElement {
  const filter = place.get('find')?.toLowerCase() ?? '';
  const agents = overview.agents.filter(({ name }) => name.toLowerCase().includes(filter));
  const chosen = agents.find(({ name }) => name === place.get('agent'));
  const changed = overview.agents.filter(({ status }) => status !== 'unchanged').length;
  const projectLink = (to: View, label: string, badge?: Child): HTMLElement =>
    h('a.link', { href: hrefToView(to), 'aria-current': view === to && 'page' }, h('span.label', {}, label), badge);
  const agentLink = (agent: AgentSummary): HTMLElement =>
    h(
      'a.link',
      {
        'data-key': agent.name,
        href: hrefToView(isAgentView(view) ? view : 'prompt', { agent: agent.name }),
        'aria-current': agent === chosen && isAgentView(view) && 'page',
        // The list is one stop for Tab, however long it is.
        tabindex: agent === (chosen ?? agents[0]) ? 0 : -1,
      },
      agentSummary(agent),
    );
  return h(
    'aside.sidebar',
    {},
    h(
      'nav.links',
      { 'aria-label': 'Project' },
      projectLink('changes', 'Changes', changed > 0 && chip('changed', plural(changed, 'agent'))),
      projectLink('fragments', 'Fragments'),
    ),
    h(
      'nav.agents',
      { 'aria-label': 'Agents' },
      h('h2', {}, h('span', {}, plural(overview.agents.length, 'agent')), h('span', {}, 'Tokens')),
      search('find', 'Filter agents', place.get('find')),
      h('div.links', {}, agents.map(agentLink), filter && !agents.length && h('p.note', {}, 'No agent matches.')),
    ),
  );
}
