import fc from 'fast-check';
import { compile } from 'promptc';
import { expect, test } from 'vitest';
import { filesFor } from '../support/prompts.js';
import { settings } from '../support/property.js';

const FLAGS = ['x', 'y', 'z'];
const names = fc.subarray(FLAGS, { maxLength: 2 });
const section = fc.constantFrom('a', 'b', 'c', 'other');
const fragment = fc.record({
  section,
  heading: fc.constantFrom('', '# a\n', '# b\n', '## b\n', '<c>\n'),
  words: fc.nat(6),
  when: names,
  unless: names,
  replace: fc.boolean(),
});
const sections = fc.tuple(...['a', 'b', 'c'].map((name) => fc.constantFrom(name, `${name}?`, `${name}?`)));

test('checking run-time flags finds just what building each combination finds', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fragment, { minLength: 1, maxLength: 5 }),
      sections,
      fc.nat(25),
      async (parts, rules, budget) => {
        const texts = parts.map(
          (part) => `---\nsection: ${part.section}\n---\n${part.heading}${'word '.repeat(part.words)}end\n\n`,
        );
        const fragments = parts.map(({ when, unless, replace }, index) => ({
          path: `${index}.md`,
          when,
          unless,
          ...(replace && index && { replace: `${index - 1}.md` }),
        }));
        const codesWith = async (flagOf) => {
          const flags = Object.fromEntries(FLAGS.map((name, index) => [name, flagOf(index)]));
          const { diagnostics } = await compile({
            files: filesFor(
              texts,
              { fragments, sections: rules, budget, trim: false, separator: '' },
              { flags, rules: { 'prompt-empty': 'off', 'text-unreachable': 'off' } },
            ),
          });
          return diagnostics.map(({ code }) => code);
        };
        const combinations = await Promise.all(
          [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => codesWith((index) => Boolean((bits >> index) & 1))),
        );
        const [all, atOnce] = [new Set(combinations.flat()), new Set(await codesWith(() => ({ runtime: true })))];
        // A section that starts twice has no one place, so its order may come to light only once that is mended.
        if (all.has('section-duplicate')) for (const codes of [all, atOnce]) codes.delete('section-order');
        expect(atOnce).toEqual(all);
      },
    ),
    settings(300),
  );
});
