import { expect, test } from 'vitest';
import { compileInternally, filesFor } from '../support/prompts.js';

test("all of an agent's fragments count toward its limit on pieces", () => {
  const { problems } = compileInternally(filesFor(Array(8001).fill('{{OS}}'.repeat(100))));
  expect(problems.diagnostics()).toMatchObject([{ code: 'limit-exceeded', file: 'sources/8000.md', column: 1 }]);
});
