import { plural } from '../../../base/wording.js';
import { type Child, h } from '../dom.js';
import type { Loaded } from '../load.js';
import { agentPage } from './agent.js';
import { changes } from './changes.js';
import { problems } from './problems.js';
import { sidebar } from './sidebar.js';
import { usage } from './usage.js';
import { empty } from './widgets.js';

/** State that belongs neither to the build nor to the address. */
export interface Transient {
  readonly trouble: string | undefined;
  readonly copyOutcome: string | undefined;
}

function status(loaded: Loaded | undefined, { trouble }: Transient): HTMLElement {
  const state = loaded?.overview.state ?? 'building';
  const text = trouble ?? { building: 'Building', ok: 'Live', failed: 'Build failed' }[state];
  return h('span.status', { role: 'status', 'data-state': trouble ? 'trouble' : state }, text);
}

function projectPage(title: string, summary: string, content: Child): Child {
  return [
    h('header.head', {}, h('div.title', {}, h('div.naming', {}, h('h1', {}, title), h('p', {}, summary)))),
    h('div.content', { tabindex: 0 }, content),
  ];
}

function page(loaded: Loaded, transient: Transient): Child {
  const { overview, place, agent } = loaded;
  if (overview.state === 'building') return empty('Building', 'The prompts appear when the first build ends.');
  if (overview.state === 'failed' && !overview.agents.length)
    return empty('No good build yet', 'Mend the problems below and save. The prompts then appear here.');
  if (agent) return agentPage(loaded, agent, transient.copyOutcome);
  if (loaded.usage) return projectPage('Fragments', 'Who uses what, the most shared first', usage(loaded.usage, place));
  if (loaded.view === 'changes' && loaded.changes) {
    const summary = `${plural(loaded.changes.agents.total, 'agent')} changed since watching began`;
    return projectPage('Changes', summary, changes(loaded.changes));
  }
  return empty(`No agent ${place.get('agent') ?? 'yet'}`, 'Choose one from the list, or add it to the manifest.');
}

export function app(loaded: Loaded | undefined, transient: Transient): Child {
  return [
    h(
      'header.top',
      {},
      h('img', { src: 'icon.svg', alt: '', width: 20, height: 20 }),
      h('strong', {}, 'promptc'),
      h('span.project', {}, loaded?.overview.project),
      status(loaded, transient),
    ),
    loaded && [sidebar(loaded), h('main', {}, page(loaded, transient), problems(loaded))],
  ];
}
