import { plural } from '../../../base/wording.js';
import type { AgentView, Block, Run } from '../../api.js';
import { type Child, h } from '../dom.js';
import { categoryColors } from './colors.js';
import { changeChip, empty, path, visible } from './widgets.js';

function linesOf(runs: readonly Run[]): Run[][] {
  const lines: Run[][] = [[]];
  for (const run of runs) {
    const isCopied = run.kind === 'text' || run.kind === 'jinja';
    run.text.split('\n').forEach((text, index) => {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ ...run, text, ...(isCopied && { line: (run.line ?? 1) + index }) });
    });
  }
  return lines.at(-1)?.length ? lines : lines.slice(0, -1);
}

function marked({ kind, text, name }: Run): Child {
  if (kind === 'placeholder') return h('mark.placeholder', { title: `${name}: filled at run time` }, text);
  if (kind === 'var') return h('span.var', { title: `${name}: filled at build time` }, visible(text));
  return kind === 'jinja' ? h('span.jinja', {}, visible(text)) : visible(text);
}

function textOf(runs: readonly Run[] = []): string {
  return runs.map(({ text }) => text).join('');
}

function line(runs: readonly Run[], above: readonly Run[] | undefined, lineNumber: number): HTMLElement {
  const text = textOf(runs);
  const origin = runs.find(({ file }) => file);
  return h(
    'div.line',
    // Keyed by its text, a line stays the same node when others are added above it, and the browser holds it in place.
    { 'data-key': text || `below ${textOf(above)}`, 'data-heading': /^#{1,6} /.test(text) },
    h('span.line-number', { 'data-line': lineNumber, title: origin && `${origin.file}:${origin.line}` }),
    h('span.text', {}, text ? runs.map(marked) : h('br')),
  );
}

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
  return h('div.prompt', {}, sections);
}
