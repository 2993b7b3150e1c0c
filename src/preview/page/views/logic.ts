// What stands between a prompt's lines to explain its branches. None of it is part of the prompt.
import type { Block, BranchNote } from '../../api.js';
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

/** The notes that stand above one of a block's lines. With `isEnd`, also those that would come later. */
export function logicAbove({ branches }: Block, index: number, isEnd = false): Child {
  const isHere = ({ line }: { readonly line: number }): boolean => line === index || (isEnd && line > index);
  return branches.filter(isHere).map(branchNote);
}
