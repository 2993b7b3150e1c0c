import type { Root } from 'mdast';
import remarkParse from 'remark-parse';
import { type Processor, unified } from 'unified';
import type { Fragment } from '../model/fragment.js';

/** HTML blocks are off, as in the outline: `<rules>` is a line of text, and the heading below it is a heading. */
export function markdownParser(): Processor<Root> {
  return unified()
    .use(remarkParse)
    .data('micromarkExtensions', [{ disable: { null: ['htmlFlow'] } }]);
}

/** A fragment's full mdast. Its positions count in the file, frontmatter included. */
export function treeOf(
  { source, bodyStart }: Fragment,
  parser: Pick<Processor<Root>, 'parse'> = markdownParser(),
): Root {
  const head = source.text.slice(0, bodyStart);
  const tree = parser.parse(head.replace(/[^\n]/g, ' ') + source.text.slice(bodyStart));
  const lines = head.trimEnd().split('\n');
  if (head) {
    const end = { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1, offset: head.trimEnd().length };
    const value = head.trim().split('\n').slice(1, -1).join('\n');
    tree.children.unshift({ type: 'yaml', value, position: { start: { line: 1, column: 1, offset: 0 }, end } });
  }
  return tree;
}
