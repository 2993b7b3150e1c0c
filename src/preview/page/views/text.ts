// The lines of a prompt or a file, in which each sentence knows its source.
import type { FilePosition } from '../../../base/source-file.js';
import type { Run, Source } from '../../api.js';
import { type Child, h } from '../dom.js';
import { visible } from './widgets.js';

const FILLED_WHEN: Partial<Record<Run['kind'], string>> = {
  placeholder: 'run time',
  expression: 'run time',
  var: 'build time',
};

export function textOf(runs: readonly Run[] = []): string {
  return runs.map(({ text }) => text).join('');
}

export function linesOf(runs: readonly Run[]): Run[][] {
  const lines: Run[][] = [[]];
  for (const run of runs) {
    if (run.text === '\n') lines.push([]);
    else lines.at(-1)?.push(run);
  }
  return lines.at(-1)?.length ? lines : lines.slice(0, -1);
}

function tooltip({ kind, name }: Run, source: Source): string {
  const spell = ({ file, line }: FilePosition): string => `${file}:${line}`;
  return [
    ...(name ? [`${name}: filled at ${FILLED_WHEN[kind]}`] : []),
    spell(source),
    ...source.includedAt.map((site) => `included at ${spell(site)}`),
  ].join('\n');
}

function sentence(run: Run): Child {
  const { kind, text, source } = run;
  if (!source) return visible(text);
  const attributes = { tabindex: -1, title: tooltip(run, source), 'data-source': JSON.stringify(source) };
  return h(
    kind === 'placeholder' ? 'mark.sentence.placeholder' : `span.sentence.is-${kind}`,
    attributes,
    visible(text),
  );
}

export function line(runs: readonly Run[], above: readonly Run[] | undefined, lineNumber: number): HTMLElement {
  const text = textOf(runs);
  return h(
    'div.line',
    // Keyed by its text, a line stays the same node when others are added above it, and can be held in place.
    { 'data-key': text || `below ${textOf(above)}`, 'data-heading': /^#{1,6} /.test(text) },
    h('span.line-number', { 'data-line': lineNumber }),
    h('span.text', {}, text ? runs.map(sentence) : h('br')),
  );
}

/** The text is one stop for Tab, and the arrow keys go through its sentences. */
export function sentences(selector: string, label: string, ...children: Child[]): HTMLElement {
  return h(`${selector}.sentences`, { tabindex: 0, role: 'group', 'aria-label': label }, children);
}
