import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { compile } from 'promptc';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/runtime/estimate-tokens.js';
import { CORPUS, corpusFiles, DBT, WITH_TAGS } from '../support/corpus.js';
import { fastOutline, remarkOutline } from '../support/outlines.js';
import { filesFor, ORACLES } from '../support/prompts.js';
import { settings } from '../support/property.js';

const texts = new Map(corpusFiles().map((path) => [path, readFileSync(join(CORPUS, path), 'utf8')]));
const bodyOf = (text) => text.replace(/^---\n[\s\S]*?\n---\n/, '');

/** Every diagnostic that the corpus raises. Each is model-labelled as right, after a look at its source line. */
const EXPECTED = {
  'cursor-rules/cursorrules-cursor-ai-nextjs-14-tailwind-seo-setup.mdc': ['warning fence-unclosed 131'],
  'cursor-rules/cypress-integration-testing-cursorrules-prompt-file.mdc': ['warning fence-unclosed 119'],
  'cursor-rules/flutter-riverpod-cursorrules-prompt-file.mdc': ['warning placeholder-undeclared 13'],
  'cursor-rules/go-temporal-dsl-prompt-file.mdc': ['warning prompt-empty 1'],
  'cursor-rules/jest-unit-testing-cursorrules-prompt-file.mdc': ['warning fence-unclosed 78'],
  'cursor-rules/nextjs15-react19-vercelai-tailwind-cursorrules-prompt-file.mdc': ['warning fence-unclosed 77'],
  'cursor-rules/playwright-defect-tracking-cursorrules-prompt-file.mdc': ['warning fence-unclosed 53'],
  'cursor-rules/playwright-integration-testing-cursorrules-prompt-file.mdc': ['warning fence-unclosed 114'],
  'cursor-rules/python-flask-json-guide-cursorrules-prompt-file.mdc': ['warning fence-unclosed 10'],
  [DBT]: [
    ...[90, 100, 101, 104, 112].map((line) => `warning template-foreign ${line}`),
    'error tag-invalid 113',
    'warning placeholder-undeclared 114',
    'error tag-invalid 151',
    'error flag-unknown 152',
    'warning template-foreign 152',
    'warning template-foreign 152',
    'warning placeholder-undeclared 168',
    'error tag-invalid 168',
    'error tag-invalid 168',
    'warning template-foreign 171',
    'warning template-foreign 171',
  ],
  'cursor-rules/sveltekit-typescript-guide-cursorrules-prompt-file.mdc': ['warning fence-unclosed 21'],
  'cursor-rules/vitest-unit-testing-cursorrules-prompt-file.mdc': ['warning fence-unclosed 80'],
  'kimi-cli/system.md': [
    'error placeholder-unknown 5',
    'error placeholder-unsupported 71',
    'error placeholder-unsupported 90',
  ],
};
/** What a user would list under `literal` to settle the one error. */
const LITERAL = ['ROLE_ADDITIONAL'];

test('the diagnostics are the known ones', async () => {
  const found = {};
  for (const [path, text] of texts) {
    const { diagnostics } = await compile({ files: filesFor([text]) });
    if (diagnostics.length) found[path] = diagnostics.map(({ severity, code, line }) => `${severity} ${code} ${line}`);
  }
  expect(found).toEqual(EXPECTED);
});

test.each(Object.keys(ORACLES))('each body comes out byte for byte, with its exact count in %s', async (tokenizer) => {
  expect(texts.size).toBeGreaterThan(400);
  for (const [path, text] of [...texts].filter(([name]) => !WITH_TAGS.includes(name))) {
    const { agents } = await compile({ files: filesFor([text], { trim: false }, { tokenizer, literal: LITERAL }) });
    expect([path, agents[0]?.text, agents[0]?.tokens]).toEqual([path, bodyOf(text), ORACLES[tokenizer](bodyOf(text))]);
  }
});

test('random folds have exact counts', async () => {
  const chosen = fc.array(fc.noBias(fc.constantFrom(...texts.values())), { minLength: 2, maxLength: 8 });
  const separator = fc.constantFrom('\n\n', '\n', '', ' ', '\n\n====\n\n', '/');
  await fc.assert(
    fc.asyncProperty(chosen, separator, fc.boolean(), async (fragments, glue, trim) => {
      const { ok, agents } = await compile({
        files: filesFor(fragments, { trim, separator: glue }, { literal: LITERAL }),
      });
      fc.pre(ok);
      expect(agents[0].tokens).toBe(ORACLES.o200k_base(agents[0].text));
    }),
    settings(300),
  );
});

test('the fast outline equals the full parse', () => {
  for (const [path, text] of texts)
    expect([path, fastOutline(bodyOf(text))]).toEqual([path, remarkOutline(bodyOf(text))]);
});

test("the runtime's estimate is as cautious as docs/runtime.md says", () => {
  const ratios = [...texts.values()]
    .map((text) => estimateTokens(text) / ORACLES.o200k_base(text))
    .sort((a, b) => a - b);
  const figures = [ratios[0], ratios[ratios.length >> 1], ratios.at(-1)];
  expect(figures.map((ratio) => ratio.toFixed(2))).toEqual(['1.13', '1.46', '2.70']);
});
