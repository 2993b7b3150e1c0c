import { deepStrictEqual, ok } from 'node:assert';
import fc from 'fast-check';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { textOf as sourceText } from '../../src/base/source-file.js';
import { DataOrigins, jsonSegments } from '../../src/compiler/index.js';
import { SourceMap } from '../../src/compiler/model.js';
import { TARGETS } from '../../src/targets/index.js';
import { MANIFEST } from '../support/project.js';
import { compileInternally, filesFor } from '../support/prompts.js';
import { settings, textOf } from '../support/property.js';

const AWKWARD = [
  'a',
  ' ',
  '\n',
  '\n\n',
  '\t',
  '"',
  '\\',
  '$',
  '{',
  '%',
  '#',
  '${x}',
  '{%',
  '---',
  ': ',
  'é',
  '😀',
  '\u2028',
];
const awkward = textOf(AWKWARD, 6);
const prose = (...more) => textOf([...AWKWARD, '# ', ' {{V}}', ' {{CWD}}', ' {{NOTE}}', ...more], 12);
const join = (segments) => segments.map(({ text }) => text).join('');

const extra = fc.dictionary(
  fc.oneof(fc.constantFrom('7', ': x', 'k'.repeat(1100)), awkward),
  fc.oneof(awkward, fc.nat(), fc.array(awkward, { maxLength: 2 }), fc.record({ inner: fc.array(awkward) })),
  { maxKeys: 3 },
);

function projectFor(name) {
  return fc
    .tuple(prose(' {file:part.md}'), prose(' {file:part.md}'), prose(), awkward, awkward, awkward, extra)
    .map(([first, second, part, value, description, separator, given]) => {
      const { options } = TARGETS.get(name);
      const own = { ...(options.extra && { extra: given }), ...(options.managed && { managed: true }) };
      const agent = { description: `D${description}`, separator, targets: { [name]: own } };
      const placeholders = { NOTE: { default: value } };
      return { ...filesFor([first, second], agent, { vars: { V: value }, placeholders }), 'sources/part.md': part };
    });
}

function assertTrueOrigin(segment) {
  ok(segment.kind === 'separator' || segment.origin);
  if (segment.kind === 'text') deepStrictEqual(segment.text, sourceText(segment.origin));
  if (segment.kind === 'escape') segment.replaced.forEach(assertTrueOrigin);
  if (segment.kind === 'setting') deepStrictEqual(segment.origin.source.path, MANIFEST);
}

function assertLookupsAgree({ segments, content }) {
  const map = new SourceMap(segments);
  let start = 0;
  for (const { text, origin, includedAt = [], kind } of segments) {
    const end = start + text.length;
    for (const span of origin && text ? [origin, ...includedAt] : []) {
      ok(map.rangesOf(span).some((range) => range.start <= start && end <= range.end));
    }
    if (kind === 'text' && text) {
      // One character of a source leads only to copies of itself, or to escapes of it.
      const character = { ...origin, end: origin.start + 1 };
      for (const range of map.rangesOf(character)) {
        for (const found of map.slice(range.start, range.end)) {
          if (found.kind === 'text') deepStrictEqual(found.origin, character);
          else if (found.kind === 'generated') ok(sourceText(found.origin).includes(found.text), 'an indent, repeated');
          else ok(found.kind === 'escape' && join(found.replaced).includes(text[0]), content);
        }
      }
    }
    start = end;
  }
}

test.each([...TARGETS.keys()])('every byte that %s writes has a true origin', (name) => {
  let checked = 0;
  fc.assert(
    fc.property(projectFor(name), (files) => {
      for (const output of compileInternally(files).agents[0]?.outputs ?? []) {
        checked++;
        deepStrictEqual(join(output.segments), output.content);
        output.segments.forEach(assertTrueOrigin);
        assertLookupsAgree(output);
        if (TARGETS.get(name).isRenderedLater) continue; // Their settings are JSON.
        const parseSetting = output.path.endsWith('.toml') ? parseToml : parse;
        for (const { text, key } of output.segments.filter(({ kind }) => kind === 'setting'))
          deepStrictEqual(Object.keys(parseSetting(text)), [key.at(-1)]);
      }
    }),
    settings(100),
  );
  expect(checked).toBeGreaterThan(150);
});

test("undoing Kimi's escapes gives the prompt", () => {
  fc.assert(
    fc.property(projectFor('kimi-cli'), (files) => {
      const { segments, prompt } = compileInternally(files).agents[0].outputs.at(-1);
      deepStrictEqual(join(segments.flatMap((segment) => segment.replaced ?? segment)), prompt.text);
    }),
    settings(200),
  );
});

test('JSON with origins is what JSON.stringify writes', () => {
  const at = { source: { path: 'a', text: '' }, start: 0, end: 0 };
  const pieces = fc.array(textOf([...AWKWARD, '\0', '\x1f', '\x7f', '\ud83d', '\ude00', '[', ']', '!'], 4));
  fc.assert(
    fc.property(fc.jsonValue(), pieces, (value, texts) => {
      const origins = new DataOrigins();
      const segments = texts.map((text) => ({ kind: 'generated', text, origin: at }));
      const data = { value, absent: undefined, text: texts.join(''), setting: value };
      origins.add(data, { text: { segments }, setting: { setting: at } });
      deepStrictEqual(join(jsonSegments(data, origins, at)), JSON.stringify(data, undefined, 2));
    }),
    settings(500),
  );
});
