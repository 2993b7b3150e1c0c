import type { Outline } from '../../../base/markdown/outline.js';
import { covers, type Range, type SourceFile } from '../../../base/source-file.js';
import { type BlockNode, createNode, type RootNode, type TreeNode } from '../../model/tree.js';

type OpenBlock = BlockNode & { readonly children: TreeNode[] };

function blocksOf(source: SourceFile, { headings, paragraphs, codeBlocks, indentedBlocks }: Outline): OpenBlock[] {
  const blocks: OpenBlock[] = paragraphs.map(({ start, end }) =>
    createNode(source, { type: 'paragraph', start, end, children: [] }),
  );
  for (const { start, end, depth } of headings)
    blocks.push(createNode(source, { type: 'heading', start, end, children: [], depth }));
  for (const { start, end } of codeBlocks)
    blocks.push(
      createNode(source, { type: 'code', start, end, children: [], isFenced: !covers(indentedBlocks, start) }),
    );
  return blocks.sort((a, b) => a.start - b.start);
}

/** To Markdown a tag on a line of its own carries a paragraph on. To the author it ends one. */
function splitAtTagLines(paragraphs: readonly Range[], tags: readonly Range[], text: string): Range[] {
  const lines = tags.filter(({ end }) => text[end - 1] === '\n');
  let next = 0;
  return paragraphs.flatMap(({ start, end }) => {
    const parts: Range[] = [];
    let from = start;
    for (let line = lines[next]; line && line.start < end; line = lines[++next]) {
      if (line.start - 1 > from) parts.push({ start: from, end: line.start - Number(text[line.start - 1] === '\n') });
      from = Math.max(from, line.end);
    }
    return from < end ? [...parts, { start: from, end }] : parts;
  });
}

/** Puts each node into the block that holds it, and each block into its branch. A node that crosses a block's edge stands beside it. */
class Nesting {
  readonly #blocks: readonly OpenBlock[];
  #next = 0;

  constructor(blocks: readonly OpenBlock[]) {
    this.#blocks = blocks;
  }

  childrenOf(own: readonly TreeNode[], end: number): TreeNode[] {
    const children: TreeNode[] = [];
    let block: OpenBlock | undefined;
    const takeBlocksBefore = (offset: number): void => {
      for (let each = this.#blocks[this.#next]; each && each.start < offset; each = this.#blocks[++this.#next]) {
        block = each;
        children.push(each);
      }
    };
    for (const node of own) {
      takeBlocksBefore(node.start + 1);
      const fits = node.type !== 'empty' && children.at(-1) === block;
      const holder = block && fits && node.end <= block.end ? block.children : children;
      holder.push(this.#withBlocks(node));
    }
    takeBlocksBefore(end);
    return children;
  }

  #withBlocks<Kind extends TreeNode>(node: Kind): Kind {
    if (node.type === 'if') for (const branch of node.children) this.#withBlocks(branch);
    if (!('tag' in node)) return node;
    return Object.assign(node, { children: this.childrenOf(node.children, node.end) });
  }
}

/** `own` are promptc's nodes, with the tags paired. */
export function buildTree(
  source: SourceFile,
  start: number,
  outline: Outline,
  own: readonly TreeNode[],
  tags: readonly Range[],
): RootNode {
  const paragraphs = tags.length ? splitAtTagLines(outline.paragraphs, tags, source.text) : outline.paragraphs;
  const end = source.text.length;
  const children = new Nesting(blocksOf(source, { ...outline, paragraphs })).childrenOf(own, end);
  return createNode(source, { type: 'root', start, end, children, openFence: outline.openFence });
}
