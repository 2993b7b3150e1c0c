import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fastOutline, remarkOutline } from '../support/outlines.js';
import { settings, textOf } from '../support/property.js';

const prefix = textOf(['> ', '>', '- ', '* ', '1. ', '2) ', '10. ', '-', ' ', '  ', '   ', '    ', '\t'], 3);
const content = fc.oneof(
  fc.constantFrom(
    '',
    '',
    'text',
    '**text**',
    '*text',
    '```',
    '````',
    '~~~',
    '```js',
    '# a',
    '## b ##',
    '#',
    '####### c',
    '===',
    '---',
    '- - -',
    '***',
    '<rules>',
  ),
  textOf(['`', '``', 'word', ' ', '\\', '#', '-', '~~~', '```', '{{X}}'], 6),
);
const markdown = fc
  .array(fc.tuple(prefix, content), { maxLength: 10, size: 'max' })
  .map((lines) => lines.map((line) => line.join('')).join('\n'));

test('the fast outline finds the same headings and code as remark-parse', () => {
  fc.assert(
    fc.property(markdown, (text) => {
      expect(fastOutline(text)).toEqual(remarkOutline(text));
    }),
    { ...settings(4000), examples: [['-\n\n\t`\n10. #'], ['a ```\nword\n    > \n-```js']] },
  );
});
