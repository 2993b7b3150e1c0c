// What stands between a prompt's lines to explain its branches and loops. None of it is part of the prompt.
import { plural } from '../../../base/wording.js';
import { type Block, type BranchNote, type LoopSample, SAMPLE_PREFIX } from '../../api.js';
import { type Child, h } from '../dom.js';
import { editorHref } from '../editor.js';
import { chip, visible } from './widgets.js';

const CHIP_KINDS = { on: 'ok', off: 'off', varies: 'changed' };

function branchNote({ tag, source, state, reason }: BranchNote): HTMLElement {
  return h(
    'div.branch',
    { 'data-key': tag, 'data-state': state },
    chip(CHIP_KINDS[state], state),
    h('a.tag', { href: editorHref(source), title: `${source.file}:${source.line}`, tabindex: -1 }, visible(tag)),
    h('span.note', {}, visible(reason)),
  );
}

function loopSample({ list, fields, typed, examples, text, dropped }: LoopSample): HTMLElement {
  const form = fields.length ? `one a line, as ${fields.join(' | ')}` : 'one a line';
  const input = {
    name: SAMPLE_PREFIX + list,
    placeholder: examples,
    spellcheck: 'false',
    rows: Math.max(2, typed.split('\n').length),
  };
  return h(
    'div.sample',
    { 'data-key': list },
    h('label', {}, h('span.note', {}, `Sample items for ${list}, ${form}`), h('textarea', input, typed)),
    h('pre', { 'aria-label': `The loop over ${list}, with those items` }, visible(text)),
    dropped > 0 && chip('warning', `${plural(dropped, 'item')} dropped to fit maxTokens`),
  );
}

/** The notes that stand above one of a block's lines. With `isEnd`, also those that would come later. */
export function logicAbove({ samples, branches }: Block, index: number, isEnd = false): Child {
  const isHere = ({ line }: { readonly line: number }): boolean => line === index || (isEnd && line > index);
  return [samples.filter(isHere).map(loopSample), branches.filter(isHere).map(branchNote)];
}
