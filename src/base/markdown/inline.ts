import type { Nodes, Root } from 'mdast';
import remarkParse from 'remark-parse';
import { type Processor, unified } from 'unified';
import { type Ask, askOnce, type Query } from '../memo.js';
import type { Range } from '../source-file.js';

/** The inline Markdown that promptc cares about. A link or an image comes before the nodes in its text. */
export interface InlineNode extends Range {
  readonly type: 'inlineCode' | 'html' | 'link' | 'image' | 'definition';
  readonly url?: string;
}

const WANTED: readonly string[] = ['inlineCode', 'html', 'link', 'image', 'definition'];

/** The outline has found the blocks already. Emphasis moves none of the wanted nodes, and is the slowest part. */
const DISABLED = [
  ...['blockQuote', 'codeFenced', 'codeIndented', 'headingAtx', 'htmlFlow', 'list', 'setextUnderline'],
  ...['thematicBreak', 'attention'],
];

/** remark-parse is superlinear, so a longer paragraph is read in stretches, each of whole lines if it can be. */
const STRETCH = 16 * 1024;
const LONGEST_STRETCH = 128 * 1024;

let parser: Processor<Root> | undefined;

const INLINE_NODES: Query<string, readonly InlineNode[]> = {
  storedAs: 'inline',
  compute(text) {
    parser ??= unified()
      .use(remarkParse)
      .data('micromarkExtensions', [{ disable: { null: DISABLED } }]);
    const found: InlineNode[] = [];
    const visit = (node: Nodes): void => {
      const range = { start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 };
      if (WANTED.includes(node.type))
        found.push({ type: node.type as InlineNode['type'], ...range, ...('url' in node && { url: node.url }) });
      if ('children' in node) node.children.forEach(visit);
    };
    // The marks of a quote are no part of its text, and the parser would not count a leading byte order mark.
    // A line of nothing but such marks is text after all, or it would have ended the block.
    const blanked = text
      .replace(/(?<=\n)[ \t>]+(?=([^\n]?))/g, (marks, next) => (next ? ' ' : '.').repeat(marks.length))
      .replace(/^\ufeff/, '.');
    visit(parser.parse(blanked));
    return found;
  },
};

/** A paragraph or a heading as the ranges that are parsed one by one. Nearly always that is one. */
export function stretchesOf(text: string, block: Range): Range[] {
  const stretches: Range[] = [];
  for (let { start } = block; start < block.end; start = stretches.at(-1)?.end ?? block.end) {
    const most = Math.min(block.end, start + LONGEST_STRETCH);
    const lineEnd = text.slice(start + STRETCH, most).indexOf('\n');
    stretches.push({ start, end: lineEnd === -1 ? most : start + STRETCH + lineEnd });
  }
  return stretches;
}

/** The inline nodes of a paragraph or a heading, as remark-parse reads them. They are kept by the block's content. */
export function inlineNodesIn(text: string, block: Range, ask: Ask = askOnce): InlineNode[] {
  return stretchesOf(text, block).flatMap(({ start, end }) =>
    ask(INLINE_NODES, text.slice(start, end)).map((node) => ({
      ...node,
      start: start + node.start,
      end: start + node.end,
    })),
  );
}
