import { formatNumber } from '../../../base/wording.js';
import type { AgentView } from '../../api.js';
import { type Child, h } from '../dom.js';
import { hasFailed, type Loaded } from '../load.js';
import { AGENT_VIEWS, hrefToView } from '../place.js';
import { changes } from './changes.js';
import { budgets, shares } from './charts.js';
import { files } from './files.js';
import { overruns } from './overruns.js';
import { prompt } from './prompt.js';
import { switches } from './switches.js';
import { leftOut, tokens } from './tokens.js';
import { valuesPanel } from './values.js';
import { type Copied, chip, copyButton } from './widgets.js';

const TAB_LABELS = { prompt: 'Prompt', tokens: 'Tokens', diff: 'Diff', files: 'Files' };

function content(loaded: Loaded, agent: AgentView, copied: Copied | undefined): Child {
  if (loaded.changes) return changes(loaded.changes);
  if (loaded.files) return files(loaded.files, hasFailed(loaded.overview) ? ', since the build failed' : '', copied);
  if (loaded.view === 'tokens') return tokens(agent);
  return h(
    'div.beside.prompt-view',
    {},
    h('div.stack', {}, valuesPanel(agent), overruns(agent), prompt(agent)),
    h('aside.rail', {}, shares(agent), budgets(agent), leftOut(agent)),
  );
}

function stateChip({ overview }: Loaded): Child {
  if (overview.state === 'stale') return chip('error', 'out of date');
  return overview.state === 'failed' && chip('error', 'not built');
}

export function agentPage(loaded: Loaded, agent: AgentView, copied: Copied | undefined, sourceBar: Child): Child {
  const { view, overview } = loaded;
  const tabs = AGENT_VIEWS.map((each) =>
    h('a', { href: hrefToView(each), 'aria-current': each === view && 'page' }, TAB_LABELS[each]),
  );
  const isOtherCount = overview.agents.some(({ name, tokens }) => name === agent.agent && tokens !== agent.tokens);
  return [
    h(
      'header.head',
      {},
      h(
        'div.title',
        {},
        h('div.naming', {}, h('h1', {}, agent.agent), h('p', { title: agent.description }, agent.description)),
        stateChip(loaded),
        h(
          'span.total',
          { title: `Counted with ${agent.tokenizer}` },
          h('strong', {}, formatNumber(agent.tokens)),
          isOtherCount ? ' tokens as shown' : ' tokens',
        ),
        // Each file has its own button, since the prompt alone lacks the file's escapes.
        view !== 'files' &&
          agent.values.state !== 'refused' &&
          copyButton('button.button.copy', '', 'Copy prompt', copied),
      ),
      h('nav.tabs', { 'aria-label': 'Views' }, tabs),
    ),
    // The diff covers every fragment that the agent can reach, so no switch bears on it.
    view !== 'diff' && switches(agent, view === 'files'),
    h('div.content', { tabindex: 0 }, content(loaded, agent, copied)),
    (view === 'prompt' || view === 'files') && sourceBar,
  ];
}
