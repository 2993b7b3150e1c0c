import fc from 'fast-check';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { expect, test } from 'vitest';
import { InlineReader } from '../../src/base/markdown/links.js';
import { askOnce } from '../../src/base/memo.js';
import { settings, textOf } from '../support/property.js';

const parser = unified()
  .use(remarkParse)
  .data('micromarkExtensions', [{ disable: { null: ['htmlFlow'] } }]);

function urlsIn(node) {
  return [...(node.children ?? []).flatMap(urlsIn), ...(node.url === undefined ? [] : [node.url])];
}

const destination = textOf(['a', 'a', 'b', '.md', '(', ')', '\\)', '&#97;', '#', '?', ' ', '<', '>', '[', '\n'], 4);
const piece = fc.oneof(
  destination.map((written) => `[x](${written})`),
  destination.map((written) => `[![x](b)](${written} "t")`),
  destination.map((written) => `[x]: ${written}\n`),
  fc.constantFrom('\n', '\n\n', '> ', '- ', '# ', '`', '\\', ' ', '    ', '```\n'),
);

test('links are found as remark-parse finds them in the whole text, though few blocks are parsed', () => {
  const isWanted = (path) => path.includes('a');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const text = pieces.join('');
      const found = new InlineReader(text, askOnce).links(({ path }) => isWanted(path));
      const expected = urlsIn(parser.parse(text)).map((url) => url.replace(/[#?].*/s, ''));
      expect(found.map(({ path }) => path)).toEqual(expected.filter(isWanted));
    }),
    settings(2000),
  );
});
