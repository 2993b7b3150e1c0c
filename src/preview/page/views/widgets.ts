import type { FilePosition } from '../../../base/source-file.js';
import { UNPRINTABLE } from '../../../base/unprintable.js';
import { formatDelta, formatNumber } from '../../../base/wording.js';
import type { Slice } from '../../api.js';
import { type Child, h } from '../dom.js';
import { editorHref } from '../editor.js';
import { hrefTo } from '../place.js';

const MOST_NAMED = 6;
const AROUND_UNPRINTABLE = new RegExp(`(${UNPRINTABLE.source})`, 'u');

/** Users' text, with the characters that would hide in it or reorder it spelt out. */
export function visible(text: string): Child {
  return text.split(AROUND_UNPRINTABLE).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return h('span.invisible', {}, `U+${piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`);
  });
}

/** A path whose folder recedes behind its file name. */
export function path(file: string): HTMLElement {
  const nameStart = file.lastIndexOf('/') + 1;
  const folder = h('span.folder', {}, visible(file.slice(0, nameStart)));
  return h('span.path', { title: file }, folder, h('span.name', {}, visible(file.slice(nameStart))));
}

export function sourceLink(position: FilePosition, label = `${position.file}:${position.line}`): HTMLElement {
  return h('a.source-link', { href: editorHref(position) }, path(label));
}

export function fileLink(file: string): HTMLElement {
  return sourceLink({ file, line: 1, column: 1 }, file);
}

/** The first few names, and the rest behind "and 12 more". */
export function nameList(names: readonly string[]): Child {
  const rest = names.slice(MOST_NAMED);
  return [
    visible(names.slice(0, MOST_NAMED).join(', ')),
    rest.length > 0 && [
      ' ',
      h('details.more', {}, h('summary', {}, `and ${formatNumber(rest.length)} more`), visible(rest.join(', '))),
    ],
  ];
}

/** The last copy, for as long as its button tells how it went. */
export interface Copied {
  /** Empty for the prompt. */
  readonly path: string;
  readonly outcome: string;
}

export function copyButton(selector: string, file: string, label: string, copied: Copied | undefined): HTMLElement {
  const attributes = { type: 'button', 'data-copy': file, 'aria-live': 'polite' };
  return h(selector, attributes, copied?.path === file ? copied.outcome : label);
}

export function chip(kind: string, text: string): HTMLElement {
  return h('span.chip', { 'data-kind': kind }, text);
}

/** A change in tokens says more than the bare fact of a change. */
export function changeChip(kind: string, tokenDelta: number): HTMLElement {
  return chip(kind, kind === 'changed' ? formatDelta(tokenDelta) : kind);
}

export function number(value: number): HTMLElement {
  return h('td.number', {}, formatNumber(value));
}

export function percent(part: number, whole: number): string {
  return `${whole ? (100 * part) / whole : 0}%`;
}

export function empty(title: string, explanation: string): HTMLElement {
  return h('div.empty', {}, h('h2', {}, title), h('p', {}, explanation));
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return h('section.card', { 'data-key': title }, h('h2', {}, title), children);
}

export function search(name: string, label: string, value: string | null): HTMLElement {
  return h('input', {
    type: 'search',
    name,
    value: value ?? '',
    placeholder: label,
    'aria-label': label,
    autocomplete: 'off',
  });
}

/** Links to the slices on either side. `key` holds the slice's start in the address. */
export function pager(noun: string, key: string, { items, start, size, total }: Slice<unknown>): Child {
  const link = (label: string, sign: string, to: number): HTMLElement => {
    const exists = to >= 0 && to < total;
    const href = hrefTo({ [key]: String(exists ? to : start) });
    return h('a.button', { href, 'aria-label': `${label} ${noun}`, 'aria-disabled': String(!exists) }, sign);
  };
  const range = `${formatNumber(start + 1)}–${formatNumber(start + items.length)} of ${formatNumber(total)} ${noun}`;
  return (
    total > size &&
    h('div.pager', { 'data-key': key }, range, link('Previous', '‹', start - size), link('Next', '›', start + size))
  );
}
