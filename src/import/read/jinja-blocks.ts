import type { Range } from '../../base/source-file.js';
import { lexTemplate } from '../../compiler/syntax.js';
import { KIMI_JINJA } from '../../targets/kimi-cli/read-template.js';

/** The stretches of a Kimi CLI prompt that must stay in one fragment: each outermost block, and each tag outside those. */
export function jinjaBlocks(text: string): Range[] {
  const openByKeyword = new Map<string, number[]>();
  const blocks: Range[] = [];
  let isInRaw = false;
  for (const piece of lexTemplate(text, KIMI_JINJA).filter(({ kind }) => kind !== 'print' && kind !== 'unclosed')) {
    let keyword = piece.kind === 'tag' ? (piece.lexed.tokens[0]?.text ?? '') : '';
    if (piece.kind === 'raw') {
      keyword = isInRaw ? 'endraw' : 'raw';
      isInRaw = !isInRaw;
    }
    const start = (keyword.startsWith('end') ? openByKeyword.get(keyword.slice(3))?.pop() : undefined) ?? piece.start;
    const open = openByKeyword.get(keyword) ?? [];
    open.push(piece.start);
    openByKeyword.set(keyword, open);
    let first = start;
    let last = piece.end + Number(text[piece.marks.end - 3] === '-');
    // What `set` names is known to the end of its own fragment only.
    if (keyword === 'set') last = text.length;
    while ((blocks.at(-1)?.end ?? 0) > start) {
      const inner = blocks.pop() ?? piece;
      [first, last] = [Math.min(first, inner.start), Math.max(last, inner.end)];
    }
    blocks.push({ start: first, end: last });
  }
  return blocks;
}
