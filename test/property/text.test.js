import fc from 'fast-check';
import { compile } from 'promptc';
import { expect, test } from 'vitest';
import { blame } from '../../src/report/explain/blame.js';
import { MANIFEST } from '../support/project.js';
import { compileInternally, filesFor, ORACLES } from '../support/prompts.js';
import { settings, textOf } from '../support/property.js';

const MARKDOWN = [
  '\n',
  '\n\n',
  ' ',
  '\t',
  '# ',
  '- ',
  '> ',
  '*',
  '_',
  '`',
  '\\*',
  '<a>',
  '&amp;',
  '[x]',
  '===',
  '|',
  'word',
  'é',
  '😀',
  '\u00a0',
  '\u2028',
  '${x}',
  '{{CWD}}',
  '<<OS>>',
  '<!-- c -->',
];
const prose = textOf(MARKDOWN).map((text) => text.replaceAll('```', '`'));

test('text that asks for nothing comes out untouched, whatever its line ends and BOM', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(prose, { minLength: 1, maxLength: 4 }),
      textOf(MARKDOWN, 2),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom('', '\ufeff'),
      async (texts, separator, lineEnd, bom) => {
        const saved = texts.map((text) => bom + text.replaceAll('\n', lineEnd));
        const { agents } = await compile({ files: filesFor(saved, { trim: false, separator }) });
        expect(agents[0].text).toBe(texts.join(separator));
      },
    ),
    settings(500),
  );
});

test('the order in which files are listed changes nothing', async () => {
  const name = textOf(['a', 'B', 'b', '1', '02', '10', '-', 'é', '😀', '\uff5e', 'x/'], 4).map(
    (stem) => `sources/${stem}f.md`,
  );
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(fc.tuple(name, prose), { selector: ([path]) => path, minLength: 1 }),
      async (entries) => {
        const compileIn = (order) =>
          compile({
            files: {
              [MANIFEST]: 'agents: { a: { fragments: "**/*.md", targets: module } }',
              ...Object.fromEntries(order),
            },
          });
        const [first, second] = [await compileIn(entries), await compileIn(entries.toReversed())];
        expect(first.ok).toBe(true);
        expect(JSON.stringify(second)).toBe(JSON.stringify(first));
      },
    ),
    settings(100),
  );
});

test("token counts equal gpt-tokenizer's, however fragments meet", async () => {
  const pieces = [
    ' ',
    '  ',
    '\n',
    '\n\n',
    '\t',
    '/',
    '//',
    '.',
    "'s",
    "'LL",
    "'",
    'word',
    ' word',
    'WORD',
    'Word',
    '12',
    '3456',
    '文',
    'é',
    'ſ',
    '\u0301',
    '😀',
    '\u0085',
    '\u00a0',
    '\x0b',
    '\x1c',
    '<|endoftext|>',
  ];
  const text = fc.oneof(
    textOf(pieces, 12),
    textOf(pieces, 40),
    fc.string({ unit: 'grapheme' }),
    fc.string().map((ascii) => ascii.replace(/[`~<{-]/g, '')),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(text, { minLength: 1, maxLength: 5 }),
      textOf(pieces, 2),
      fc.boolean(),
      fc.constantFrom(...Object.keys(ORACLES)),
      async (texts, separator, trim, tokenizer) => {
        const { ok, agents } = await compile({ files: filesFor(texts, { trim, separator }, { tokenizer }) });
        fc.pre(ok);
        expect(agents[0].tokens).toBe(ORACLES[tokenizer](agents[0].text));
      },
    ),
    settings(1500),
  );
});

test("every output line's blame points at source text that produced it", () => {
  const plain = [
    '\n',
    '\n\n',
    ' ',
    'one',
    'two',
    '# h\n',
    '{{V}}',
    '<<CWD>>',
    ' \\{{OS}}',
    '<!-- promptc: n -->',
    '\n<!-- promptc: a\nb -->\n',
  ];
  const withFrontmatter = (pieces) =>
    fc.tuple(fc.constantFrom('', '---\nname: x\n---\n'), textOf(pieces, 12)).map((both) => both.join(''));
  const sources = fc.tuple(
    withFrontmatter([...plain, '{file:2.md}', '{file:3.md}']),
    withFrontmatter(plain),
    withFrontmatter([...plain, '{file:3.md}']),
    withFrontmatter(plain),
  );
  fc.assert(
    fc.property(sources, textOf(['v', '\n', ' '], 4), fc.boolean(), fc.nat(1), (texts, value, trim, headingOffset) => {
      const fragments = [
        { path: '0.md', headingOffset },
        { path: '1.md', title: 'Title' },
      ];
      const files = filesFor(texts, { fragments, trim, separator: '\n~\n' }, { vars: { V: value } });
      const { prompt } = compileInternally(files).agents[0];
      const textFrom = ({ file, line, column }) => files[file].split('\n')[line - 1].slice(column - 1);
      for (const [index, expected] of prompt.text.match(/[^\n]*\n|[^\n]+/g)?.entries() ?? []) {
        const { origins } = blame(prompt, index + 1);
        expect(origins.map(({ text }) => text).join('')).toBe(expected.replace('\n', ''));
        for (const origin of origins) {
          if (origin.kind === 'separator') expect(['', '~']).toContain(origin.text);
          else if (origin.kind === 'var')
            expect([textFrom(origin).slice(0, 5), textFrom(origin.definedAt), value]).toEqual([
              '{{V}}',
              expect.stringContaining(JSON.stringify(value)),
              expect.stringContaining(origin.text),
            ]);
          else if (origin.kind === 'generated')
            expect(textFrom(origin)).toMatch(origin.file === MANIFEST ? /^"Title"/ : /^#|^[ >]+\{file:/);
          else expect(origin.text ? textFrom(origin).slice(0, origin.text.length) : textFrom(origin)).toBe(origin.text);
          for (const [depth, place] of origin.includedAt.entries()) {
            expect(textFrom(place)).toMatch(
              new RegExp(`^{file:${(origin.includedAt[depth - 1] ?? origin).file.replace('sources/', '')}}`),
            );
          }
        }
      }
    }),
    settings(500),
  );
});
