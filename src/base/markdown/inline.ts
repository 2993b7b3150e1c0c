import type { Nodes, Root } from 'mdast';
import type { Handle } from 'mdast-util-from-markdown';
import remarkParse from 'remark-parse';
import { type Processor, unified } from 'unified';
import { type Ask, askOnce, type Query } from '../memo.js';
import type { Range } from '../source-file.js';

/** The inline Markdown that promptc cares about. A link or an image comes before the nodes in its text. */
export interface InlineNode extends Range {
  readonly type: 'inlineCode' | 'html' | 'link' | 'image' | 'definition';
  /** Of a link, an image or a definition: where its address is written, inside any angle brackets, and what it says. */
  readonly destination?: Range & { readonly url: string };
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
/** Its time grows with the square of the number of these marks, so a stretch holds few enough of them. */
const MOST_MARKS = /^(?:[^[\]`<]*[[\]`<]){600}/;

/** mdast has no position for a destination, so it is taken from the parser's token. */
const destinations = new WeakMap<object, Range>();

let parser: Processor<Root> | undefined;

function createParser(): Processor<Root> {
  const noteDestination: Handle = function (token) {
    const brackets = Number(this.sliceSerialize(token).startsWith('<'));
    destinations.set(this.stack.at(-1) ?? {}, {
      start: token.start.offset + brackets,
      end: token.end.offset - brackets,
    });
  };
  return unified()
    .use(remarkParse)
    .data('micromarkExtensions', [{ disable: { null: DISABLED } }])
    .data('fromMarkdownExtensions', [
      { enter: { resourceDestination: noteDestination, definitionDestination: noteDestination } },
    ]);
}

function destinationOf(node: Nodes): Pick<InlineNode, 'destination'> {
  const range = destinations.get(node);
  // Without GitHub's extensions, a footnote of one word would pass for a definition.
  const isFootnote = node.type === 'definition' && node.identifier.startsWith('^');
  return range && 'url' in node && !isFootnote ? { destination: { ...range, url: node.url } } : {};
}

const INLINE_NODES: Query<string, readonly InlineNode[]> = {
  storedAs: 'inline',
  compute(text) {
    parser ??= createParser();
    const found: InlineNode[] = [];
    const visit = (node: Nodes): void => {
      const range = { start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 };
      if (WANTED.includes(node.type))
        found.push({ type: node.type as InlineNode['type'], ...range, ...destinationOf(node) });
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

/** At the last line end, or else at the last space outside a code span, so that no link or span is cut in two. */
function bestCutIn(crowded: string): number {
  const lineEnd = crowded.lastIndexOf('\n');
  if (lineEnd > 0) return lineEnd;
  const space = crowded.replace(/(`+)[^`]*(?:\1|$)|\[[^\]]*\]?/g, (span) => '.'.repeat(span.length)).lastIndexOf(' ');
  return space > crowded.length / 2 ? space : crowded.length;
}

/** A paragraph or a heading as the ranges that are parsed one by one. Nearly always that is one. */
export function stretchesOf(text: string, block: Range): Range[] {
  const stretches: Range[] = [];
  for (let { start } = block; start < block.end; start = stretches.at(-1)?.end ?? block.end) {
    const most = Math.min(block.end, start + LONGEST_STRETCH);
    const lineEnd = text.slice(start + STRETCH, most).indexOf('\n');
    const end = lineEnd === -1 ? most : start + STRETCH + lineEnd;
    const [crowded] = MOST_MARKS.exec(text.slice(start, end)) ?? [];
    stretches.push({ start, end: crowded ? start + bestCutIn(crowded) : end });
  }
  return stretches;
}

function moved<Item extends Range>(item: Item, by: number): Item {
  return { ...item, start: item.start + by, end: item.end + by };
}

/** The inline nodes of a paragraph or a heading, as remark-parse reads them. They are kept by the block's content. */
export function inlineNodesIn(text: string, block: Range, ask: Ask = askOnce): InlineNode[] {
  return stretchesOf(text, block).flatMap(({ start, end }) =>
    ask(INLINE_NODES, text.slice(start, end)).map((node) => ({
      ...moved(node, start),
      ...(node.destination && { destination: moved(node.destination, start) }),
    })),
  );
}
