import { formatNumber, plural } from '../../../base/wording.js';
import type { AgentSummary } from '../../api.js';
import { type Child, h } from '../dom.js';
import type { Loaded } from '../load.js';
import { hrefToView, isAgentView, type View } from '../place.js';
import { changeChip, chip, search } from './widgets.js';

/** With `isCurrent` false, no agent is known to be free of problems. */
function health({ errors, warnings }: AgentSummary, isCurrent: boolean): HTMLElement {
  const dot = (kind: string, label: string): HTMLElement =>
    h('span.health', { 'data-kind': kind, role: 'img', 'aria-label': label, title: label });
  if (errors) return dot('error', plural(errors, 'error'));
  if (!isCurrent) return dot('unknown', 'not fully checked');
  return warnings ? dot('warning', plural(warnings, 'warning')) : dot('ok', 'no problems');
}

function agentSummary(agent: AgentSummary, isCurrent: boolean): Child {
  const { name, status, tokens, tokenDelta } = agent;
  return [
    health(agent, isCurrent),
    h('span.label', {}, name),
    h(
      'span.figures',
      {},
      status !== 'unchanged' && changeChip(status, tokenDelta),
      tokens !== undefined && h('span.count', { title: 'Tokens with the default flags' }, formatNumber(tokens)),
    ),
  ];
}

export function sidebar({ overview, place, view }: Loaded, isConnected: boolean): HTMLElement {
  const isCurrent = isConnected && !overview.waitingFor && !overview.hasProjectError;
  const filter = place.get('find')?.toLowerCase() ?? '';
  const agents = overview.agents.filter(({ name }) => name.toLowerCase().includes(filter));
  const chosen = agents.find(({ name }) => name === place.get('agent'));
  const changed = overview.agents.filter(({ status }) => status !== 'unchanged').length + overview.removedAgents.length;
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
      agentSummary(agent, isCurrent),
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
