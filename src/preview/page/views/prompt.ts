import { plural } from '../../../base/wording.js';
import type { AgentView, Block } from '../../api.js';
import { h } from '../dom.js';
import { categoryColors } from './colors.js';
import { line, linesOf, sentences } from './text.js';
import { changeChip, empty, path, visible } from './widgets.js';

function margin({ file, tokens, reason, includes, change }: Block): HTMLElement {
  return h(
    'div.origin',
    {},
    path(file),
    h('div.note', {}, plural(tokens, 'token'), ' ', change && changeChip(change.kind, change.tokenDelta)),
    reason && h('div.reason', { title: reason }, reason),
    includes.map((included) => h('div.note', {}, 'includes ', visible(included))),
  );
}

export function prompt(agent: AgentView): HTMLElement {
  const { blocks, cacheablePrefix } = agent;
  if (!blocks.length) return empty('An empty prompt', 'No fragment is in with these flags and this target.');
  const colorOf = categoryColors(agent);
  const lines = blocks.map(({ runs }) => linesOf(runs));
  const firstOpen = lines.flat().find((runs) => runs.some(({ kind }) => kind === 'placeholder'));
  const prefixEnd = h('div.prefix-end', {
    'data-label': `The cacheable prefix ends in the next line: ${plural(cacheablePrefix.tokens, 'token')}`,
  });
  const sections = blocks.map((block, index) =>
    h(
      'section.block',
      { 'data-key': block.file, style: colorOf(block.category) },
      h('div.margin', {}, margin(block)),
      h(
        'div.lines',
        {},
        lines[index]?.map((runs, offset, all) => [
          runs === firstOpen && prefixEnd,
          line(runs, all[offset - 1], block.line + offset),
        ]),
      ),
    ),
  );
  return sentences('div.prompt', 'The prompt', sections);
}
