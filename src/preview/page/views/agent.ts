import { formatNumber } from '../../../base/wording.js';
import type { AgentView, OutputFile } from '../../api.js';
import { type Child, h } from '../dom.js';
import type { Loaded } from '../load.js';
import { AGENT_VIEWS, hrefToView } from '../place.js';
import { changes } from './changes.js';
import { budgets, shares } from './charts.js';
import { prompt } from './prompt.js';
import { switches } from './switches.js';
import { leftOut, tokens } from './tokens.js';
import { chip, path, visible } from './widgets.js';

const TAB_LABELS = { prompt: 'Prompt', tokens: 'Tokens', diff: 'Diff', files: 'Files' };

function outputFile(file: OutputFile): HTMLElement {
  const note = file.isManaged && h('span.note', {}, 'only the block that promptc manages');
  return h(
    'article.panel',
    { 'data-key': file.path },
    h('header', {}, path(file.path), note),
    h('pre', {}, visible(file.content)),
  );
}

function content(loaded: Loaded, agent: AgentView): Child {
  if (loaded.changes) return changes(loaded.changes);
  if (loaded.files) return h('div.stack', {}, loaded.files.map(outputFile));
  if (loaded.view === 'tokens') return tokens(agent);
  return h('div.beside', {}, prompt(agent), h('aside.rail', {}, shares(agent), budgets(agent), leftOut(agent)));
}

export function agentPage(loaded: Loaded, agent: AgentView, copyOutcome: string | undefined): Child {
  const tabs = AGENT_VIEWS.map((view) =>
    h('a', { href: hrefToView(view), 'aria-current': view === loaded.view && 'page' }, TAB_LABELS[view]),
  );
  return [
    h(
      'header.head',
      {},
      h(
        'div.title',
        {},
        h('div.naming', {}, h('h1', {}, agent.agent), h('p', { title: agent.description }, agent.description)),
        loaded.overview.state === 'failed' && chip('error', 'last good build'),
        h(
          'span.total',
          { title: `Counted with ${agent.tokenizer}` },
          h('strong', {}, formatNumber(agent.tokens)),
          ' tokens',
        ),
        h('button.button.copy', { type: 'button', 'aria-live': 'polite' }, copyOutcome ?? 'Copy prompt'),
      ),
      h('nav.tabs', { 'aria-label': 'Views' }, tabs),
    ),
    // The diff covers every fragment that the agent can reach, so no switch bears on it.
    !loaded.changes && switches(agent),
    h('div.content', { tabindex: 0 }, content(loaded, agent)),
  ];
}
