import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseWithRuns, parseYaml } from '../../src/base/yaml/parse.js';
import { maskPlainRuns } from '../../src/base/yaml/plain-runs.js';
import { settings } from '../support/property.js';

const word = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom('a.md', 'core/*.md', 'tone?', '01-intro.md', 'nullable', '_x', 'no') },
  fc.constantFrom('true', 'NULL', '1', '1_000', '0x1f', '1e3', '.inf', '*a', '&a b', 'a: b', 'a # b', '"a"', '', '1-e'),
);
const words = fc.array(word, { minLength: 3, maxLength: 4 });
const indent = fc.constantFrom('', '  ', '  ', '    ');
const lines = fc.oneof(
  fc.tuple(indent, words).map(([spaces, items]) => items.map((item) => `${spaces}- ${item}`).join('\n')),
  fc.tuple(indent, fc.nat(9), words).map(([spaces, key, items]) => `${spaces}k${key}: [${items.join(', ')}]`),
  fc
    .tuple(
      indent,
      fc.constantFrom('a:', 'b: &a', 'c: |', 'd: "', '"', 'e: [', ']', 'f: *a', '- g:', 'more', '# c', '-'),
    )
    .map((line) => line.join('')),
);

test('masking runs of plain list items never changes how YAML is read', () => {
  let maskedAndValid = 0;
  fc.assert(
    fc.property(fc.array(lines, { maxLength: 5 }), (chosen) => {
      const text = chosen.join('\n');
      const expected = parseWithRuns(text);
      maskedAndValid += Number(Boolean(expected.root) && maskPlainRuns(text).runs.size > 0);
      expect(parseYaml(text)).toEqual(expected);
    }),
    settings(4000),
  );
  expect(maskedAndValid).toBeGreaterThan(100);
});
