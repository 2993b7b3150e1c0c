import type { Source } from '../../api.js';
import { h } from '../dom.js';
import { sourceLink, visible } from './widgets.js';

const HINT = 'Click a sentence to see where it was written, or tab to the text and use the arrow keys.';

/** Where the chosen sentence was written, with links that open the editor there. */
export function sourceBar(sentence: HTMLElement | undefined): HTMLElement {
  const stored = sentence?.isConnected && sentence.dataset.source;
  const source: Source | undefined = stored ? JSON.parse(stored) : undefined;
  return h(
    'div.source-bar',
    { role: 'region', 'aria-label': 'Source of the chosen sentence', 'aria-live': 'polite' },
    source
      ? [
          h('q', {}, visible(sentence?.textContent?.trim() ?? '')),
          sourceLink(source),
          source.includedAt.map((site) => h('span.note', {}, 'included at ', sourceLink(site))),
          source.definedAt && h('span.note', {}, 'defined at ', sourceLink(source.definedAt)),
        ]
      : h('span.note', {}, HINT),
  );
}
