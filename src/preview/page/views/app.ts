import { plural } from '../../../base/wording.js';
import { type Child, h } from '../dom.js';
import type { Loaded } from '../load.js';
import { agentPage } from './agent.js';
import { changes } from './changes.js';
import { problems } from './problems.js';
import { sidebar } from './sidebar.js';
import { usage } from './usage.js';
import { type Copied, empty } from './widgets.js';

/** State that belongs neither to the build nor to the address. */
export interface Transient {
  readonly trouble: string | undefined;
  readonly copied: Copied | undefined;
}

const STATES = { building: 'Building', ok: 'Live', failed: 'Build failed', stale: 'Build failed' };

function status(loaded: Loaded | undefined, { trouble }: Transient): HTMLElement {
  const state = loaded?.overview.state ?? 'building';
  const operation = loaded?.overview.waitingFor;
  const notice = trouble ?? (operation && `Waiting for git's ${operation}`);
  return h('span.status', { role: 'status', 'data-state': notice ? 'trouble' : state }, notice ?? STATES[state]);
}

function projectPage(title: string, summary: string, content: Child): Child {
  return [
    h('header.head', {}, h('div.title', {}, h('div.naming', {}, h('h1', {}, title), h('p', {}, summary)))),
    h('div.content', { tabindex: 0 }, content),
  ];
}

function missingAgent({ overview, place }: Loaded): HTMLElement {
  const name = place.get('agent') ?? '';
  if (overview.agents.some((agent) => agent.name === name))
    return empty(`${name} cannot be compiled`, 'Mend the problems below and save.');
  if (overview.removedAgents.includes(name))
    return empty(`${name} was removed or renamed`, 'Choose an agent from the list.');
  if (overview.hasProjectError) return empty('Nothing to show', 'Mend the problems below and save.');
  return empty(`No agent ${name || 'yet'}`, 'Choose one from the list, or add it to the manifest.');
}

function page(loaded: Loaded, transient: Transient, sourceBar: Child): Child {
  const { overview, agent } = loaded;
  if (overview.state === 'building') return empty('Building', 'The prompts appear when the first build ends.');
  if (overview.state === 'stale' && !overview.agents.length)
    return empty('The project cannot be read', 'Mend the problems below and save. The prompts then appear here.');
  if (loaded.isUnanswered) return empty('Not connected', 'This view appears when the watcher answers again.');
  if (agent) return agentPage(loaded, agent, transient.copied, sourceBar);
  if (loaded.usage)
    return projectPage('Fragments', 'Who uses what, the most shared first', usage(loaded.usage, loaded));
  if (loaded.view === 'changes' && loaded.changes) {
    const summary = `${plural(loaded.changes.agents.total, 'agent')} changed since watching began`;
    return projectPage('Changes', summary, changes(loaded.changes));
  }
  return missingAgent(loaded);
}

export function app(loaded: Loaded | undefined, transient: Transient, sourceBar: Child): Child {
  return [
    h(
      'header.top',
      {},
      h('img', { src: 'icon.svg', alt: '', width: 20, height: 20 }),
      h('strong', {}, 'promptc'),
      h('span.project', {}, loaded?.overview.project),
      status(loaded, transient),
    ),
    loaded && [
      sidebar(loaded, !transient.trouble),
      h('main', {}, page(loaded, transient, sourceBar), problems(loaded)),
    ],
  ];
}
