import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyTextEdits } from '../../src/base/apply-edits.js';
import { decodeSource } from '../../src/base/decode.js';
import { editsToReach } from '../../src/base/text-edit.js';

const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a BOM': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

const sourceOf = (bytes) => decodeSource('a.md', bytes, expect.unreachable);

function edited(bytes, ...edits) {
  const source = sourceOf(bytes);
  return applyTextEdits(
    bytes,
    edits.map(([start, end, text]) => ({ at: { source, start, end }, text })),
  );
}

test.each(Object.entries(ENCODINGS))('%s gives UTF-8, and new lines end like their line', (name, encode) => {
  const before = encode('é😀\r\ntwo\nthree\r\nlast');
  const after = edited(before, [14, 18, 'x\ny'], [0, 1, 'a\nb'], [4, 7, '2\r\n2']);
  expect(after).toEqual(ENCODINGS[name.replace(/16.E/, '8')]('a\r\nb😀\r\n2\n2\nthree\r\nx\r\ny'));
});

test('insertions at one place keep their order, and come before a replacement there', () => {
  expect(edited(Buffer.from('abc'), [1, 2, 'B'], [1, 1, '1'], [1, 1, '2'], [2, 2, '3']).toString()).toBe('a12B3c');
});

test.each([
  [
    [0, 2, 'x'],
    [1, 3, 'y'],
  ],
  [
    [0, 3, 'x'],
    [1, 1, 'y'],
  ],
  [
    [0, 1, 'x'],
    [0, 1, 'x'],
  ],
])('the edits %j and %j are refused', (first, second) => {
  expect(() => edited(Buffer.from('abc'), first, second)).toThrow('two edits change the same text');
});

test('an edit of other content, past the end or inside a character is refused', () => {
  const stale = { at: { source: sourceOf(Buffer.from('old')), start: 0, end: 1 }, text: '' };
  expect(() => applyTextEdits(Buffer.from('new'), [stale])).toThrow('a.md was changed while promptc was running');
  expect(() => edited(Buffer.from('a'), [0, 2, ''])).toThrow(RangeError);
  expect(() => edited(Buffer.from('😀'), [1, 1, 'x'])).toThrow(RangeError);
});

test('any file can be edited into any text, and decodes to it', () => {
  const text = (...ends) => fc.string({ unit: fc.constantFrom('a', 'b', 'é', '😀', ...ends) });
  const encoding = fc.constantFrom(...Object.values(ENCODINGS));
  fc.assert(
    fc.property(text('\n', '\r', '\r\n'), text('\n'), encoding, (saved, wanted, encode) => {
      const bytes = encode(saved);
      expect(sourceOf(applyTextEdits(bytes, editsToReach(sourceOf(bytes), wanted))).text).toBe(wanted);
    }),
    { numRuns: 1000 },
  );
});
