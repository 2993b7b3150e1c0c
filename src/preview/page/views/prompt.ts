import { plural } from '../../../base/wording.js';
import type { AgentView, Block, Run } from '../../api.js';
import { h } from '../dom.js';
import { categoryColors } from './colors.js';
import { logicAbove } from './logic.js';
import { line, linesOf, sentences } from './text.js';
import { changeChip, chip, empty, path, visible } from './widgets.js';

function margin({ file, tokens, reason, includes, change, role }: Block): HTMLElement {
  return h(
    'div.origin',
    {},
    role && chip('changed', role),
    path(file),
    h('div.note', {}, plural(tokens, 'token'), ' ', change && changeChip(change.kind, change.tokenDelta)),
    reason && h('div.reason', { title: reason }, reason),
    includes.map((included) => h('div.note', {}, 'includes ', visible(included))),
  );
}

/** The prefix's length tells the block, and its source the line. One that the manifest ends stops between blocks. */
function lineOfPrefixEnd({ blocks, cacheablePrefix }: AgentView, linesByBlock: readonly Run[][][]): Run[] | undefined {
  const { tokens, endsAt } = cacheablePrefix;
  if (!endsAt || blocks[0]?.role) return undefined;
  let passed = 0;
  const index = blocks.findIndex((block) => {
    passed += block.tokens;
    return passed > tokens;
  });
  const lines = linesByBlock[index] ?? [];
  const from = (first: number): Run[] | undefined =>
    lines.find((runs) => runs.some(({ source }) => source?.file === endsAt.file && source.line >= first));
  return from(endsAt.line) ?? (from(1) ? lines.at(-1) : lines[0]);
}

export function prompt(agent: AgentView): HTMLElement {
  const { blocks, cacheablePrefix } = agent;
  if (!blocks.length) return empty('An empty prompt', 'No fragment is in with these flags and this target.');
  const colorOf = categoryColors(agent);
  const lines = blocks.map(({ runs }) => linesOf(runs));
  const firstUncached = lineOfPrefixEnd(agent, lines);
  const prefixEnd = h('div.prefix-end', {
    'data-label': `Cacheable up to ${cacheablePrefix.endsAt?.placeholder}: ${plural(cacheablePrefix.tokens, 'token')}`,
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
          runs === firstUncached && prefixEnd,
          logicAbove(block, offset),
          line(runs, all[offset - 1], block.line + offset),
        ]),
        logicAbove(block, lines[index]?.length ?? 0, true),
      ),
    ),
  );
  return sentences('div.prompt', 'The prompt', sections);
}
