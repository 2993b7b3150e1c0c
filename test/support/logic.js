import fc from 'fast-check';

/** Declares the names that generated templates use. With `flags` given, they are decided when building. */
export function manifestFor(agent, flags) {
  const flag = (name, declaration) => ({ ...declaration, ...(flags ? { default: flags[name] } : { runtime: true }) });
  return JSON.stringify({
    vars: { PRODUCT: 'Acme', EMPTY: '', LANGS: ['Go', 'Rust'] },
    flags: { a: flag('a'), b: flag('b'), model: flag('model', { values: ['m1', 'm2', 'm3'] }) },
    placeholders: { NOTE: {}, NOTES: { list: true }, SKILLS: { list: ['name', 'path?'] } },
    agents: { a: agent },
  });
}

export const VARS = { PRODUCT: 'Acme', EMPTY: '', LANGS: ['Go', 'Rust'] };

const word = fc.constantFrom('x', 'Windows', 'é "q"', '', '{{OS}}');

export const inputs = fc.record({
  flags: fc.record({ a: fc.boolean(), b: fc.boolean(), model: fc.constantFrom('m1', 'm2', 'm3') }),
  values: fc.record(
    {
      OS: word,
      CWD: word,
      NOTE: word,
      NOTES: fc.array(word, { maxLength: 3 }),
      SKILLS: fc.array(fc.record({ name: word, path: word }, { requiredKeys: ['name'] }), { maxLength: 3 }),
    },
    { requiredKeys: ['OS', 'CWD'] },
  ),
});

const TESTS = [
  ...['a', 'b', 'model == "m2"', "model != 'm1'", 'model in ["m1", "m3"]', 'model not in ["m2"]', 'EMPTY', 'PRODUCT'],
  ...['OS', 'CWD', 'OS == "Windows"', 'OS in ["x", ""]', '"x" != CWD', '"Go" in LANGS', 'EMPTY is defined'],
];
const LIST_TESTS = [
  'NOTE',
  'NOTE is defined',
  'NOTE is not defined',
  'NOTES',
  'SKILLS',
  '"x" in NOTES',
  '"x" not in NOTES',
];
const LOOPS = [
  { head: 'lang in LANGS', prints: ['{{lang}}'], tests: ['lang == "Go"'] },
  { head: 'note in NOTES', prints: ['{{ note }}'], tests: ['note', 'note == "x"'] },
  {
    head: 'skill in SKILLS',
    prints: ['{{skill.name}}', '{{ skill.path }}'],
    tests: ['skill.path', 'skill.path is defined'],
  },
];

/** The ways to write a tag that mean the same here and in Jinja with `trim_blocks` and `lstrip_blocks`. */
const tagStyle = fc.constantFrom(
  ...[
    ['\n{% ', ' %}\n'],
    ['\n{% ', ' %}\n'],
    ['\n  {%', '%}\n'],
    ['{%+ ', ' +%}'],
    ['w{% ', ' %}w'],
  ],
  ...[
    ['{%- ', ' -%}'],
    ['{%- ', ' +%}'],
    ['{%+ ', ' -%}'],
  ],
);
const tag = (words) => fc.tuple(tagStyle, words).map(([[open, close], inside]) => open + inside + close);
const joined = (...parts) => fc.tuple(...parts).map((all) => all.join(''));
const maybe = (part) => fc.oneof(fc.constant(''), part);

function testOf(simple) {
  const one = fc.constantFrom(...simple);
  return fc.oneof(
    { weight: 3, arbitrary: one },
    one.map((test) => `not ${test}`),
    fc.tuple(one, one, one).map(([x, y, z]) => `${x} or ${y} and not ${z}`),
    fc.tuple(one, one, one).map(([x, y, z]) => `not (${x} or ${y}) and ${z}`),
  );
}

/** Templates with nested logic. `pieces` is more text to draw on, and without `hasLists` only Kimi's values are used. */
export function templates({ hasLists = true, pieces = [] } = {}) {
  const bodyOf = (depth, prints, tests) => {
    const text = fc.constantFrom('word', ' ', '\n', '\n\n', '- item\n', '$ ', ...pieces, ...prints);
    if (!depth) return fc.array(text, { maxLength: 3 }).map((parts) => parts.join(''));
    const inner = bodyOf(depth - 1, prints, tests);
    const test = testOf(tests);
    const choice = joined(
      tag(test.map((words) => `if ${words}`)),
      inner,
      maybe(joined(tag(test.map((words) => `elif ${words}`)), inner)),
      maybe(joined(tag(fc.constant('else')), inner)),
      tag(fc.constant('endif')),
    );
    const loops = LOOPS.slice(0, hasLists ? undefined : 1).map((loop) =>
      joined(
        tag(fc.constant(`for ${loop.head}`)),
        bodyOf(depth - 1, [...prints, ...loop.prints], [...tests, ...loop.tests, 'loop.first', 'loop.last']),
        tag(fc.constant('endfor')),
      ),
    );
    return fc
      .array(fc.oneof(text, text, choice, choice, fc.oneof(...loops)), { maxLength: 4 })
      .map((parts) => parts.join(''));
  };
  return bodyOf(3, ['{{OS}}', '{{ PRODUCT }}'], hasLists ? [...TESTS, ...LIST_TESTS] : TESTS);
}
