import type { Outline } from '../../../base/markdown/outline.js';
import type { SourceFile } from '../../../base/source-file.js';
import { type BlockNode, createNode, type OwnNode, type RootNode, type TreeNode } from '../../model/tree.js';

type OpenBlock = BlockNode & { readonly children: TreeNode[] };

function blocksOf(source: SourceFile, { headings, paragraphs, codeBlocks, indentedBlocks }: Outline): OpenBlock[] {
  const indented = new Set(indentedBlocks);
  const blocks: OpenBlock[] = [
    ...paragraphs.map(({ start, end }) => createNode(source, { type: 'paragraph', start, end, children: [] })),
    ...headings.map(({ start, end, depth }) =>
      createNode(source, { type: 'heading', start, end, children: [], depth }),
    ),
    ...codeBlocks.map((block) =>
      createNode(source, {
        type: 'code',
        start: block.start,
        end: block.end,
        children: [],
        isFenced: !indented.has(block),
      }),
    ),
  ];
  return blocks.sort((a, b) => a.start - b.start);
}

/** Puts each of promptc's nodes into the block that holds it. One that crosses a block's edge stands beside it. */
export function buildTree(source: SourceFile, start: number, outline: Outline, own: readonly OwnNode[]): RootNode {
  const children: TreeNode[] = [];
  let next = 0;
  const takeBefore = (offset: number, parentOf: (node: OwnNode) => TreeNode[]): void => {
    for (let node = own[next]; node && node.start < offset; node = own[++next]) parentOf(node).push(node);
  };
  for (const block of blocksOf(source, outline)) {
    takeBefore(block.start, () => children);
    children.push(block);
    takeBefore(block.end, (node) => (node.end <= block.end ? block.children : children));
  }
  takeBefore(Number.POSITIVE_INFINITY, () => children);
  return createNode(source, { type: 'root', start, end: source.text.length, children, openFence: outline.openFence });
}
