import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/runtime/estimate-tokens.js';
import { HARD_TEXTS } from '../support/hard-texts.js';
import { ORACLES } from '../support/prompts.js';

const bytes = Buffer.concat(Array.from({ length: 40 }, (_, index) => createHash('sha256').update(`${index}`).digest()));
const MACHINE_TEXTS = {
  base64: bytes.toString('base64'),
  hex: bytes.toString('hex'),
  letters: String.fromCharCode(...bytes.map((byte) => 97 + (byte % 26))),
  numbers: bytes.join(', '),
  keys: bytes.toString('base64url').replace(/.{24}/g, 'the key is $&\n'),
};

test.each(Object.entries({ ...HARD_TEXTS, ...MACHINE_TEXTS }))(
  'the estimate is not below the true count of %s',
  (_name, text) => {
    expect(estimateTokens(text)).toBeGreaterThanOrEqual(ORACLES.o200k_base(text));
  },
);

test('it stays near the true count of English', () => {
  const text = 'Read the code before you change it, and say which tests you have run for each of the files.\n'.repeat(
    20,
  );
  expect(estimateTokens(text) / ORACLES.o200k_base(text)).toBeLessThan(1.25);
});
