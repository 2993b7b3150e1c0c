import fc from 'fast-check';
import { readable } from '../../src/runtime/readable.js';
import { branch, compiled, gap, item, loop } from '../runtime/compiled.js';
import { textOf } from './property.js';

// Quotes test the embedding. The rest are characters that Python and JavaScript class or count differently.
const PIECES = [
  ...[
    '\n',
    '\n',
    '\n\n',
    ' ',
    '\t',
    'a',
    'word ',
    'Xyz',
    'HTTP',
    'bcdfg',
    '12345',
    '...',
    '[',
    '\\',
    "'",
    "'''",
    '"""',
  ],
  ...['\r', '\0', '\f', '\x1c', '\x85', '\xa0', '\u2028', '\ufeff', 'é', '٣', '中', '😀', '😀😀😀', '\ud83d', '{x}'],
];
const CHOICES = ['', 'a', 'b'];
const MODELS = ['claude', 'gpt-*', 'gpt-5', 'o?', '[a].*'];
const FIELDS = [{ name: 'name' }, { name: 'path', optional: true }];
const LISTS = ['NOTES', 'SKILLS'];

const oneOf = (choices) => fc.constantFrom(...choices);
const listOf = (element, maxLength) => fc.array(element, { maxLength, size: 'max' });
const maybe = (value, freq = 2) => fc.option(value, { nil: undefined, freq });
const literal = fc.oneof(textOf(PIECES, 4), oneOf(['\n', ' \n', '\n\n']));
const value = fc.oneof(oneOf(CHOICES), textOf(PIECES, 6), textOf(PIECES, 60));
const compared = fc.subarray([null, ...CHOICES], { minLength: 1 });

/** `scope` maps the name of each enclosing loop's item to its list. */
function itemsIn(scope) {
  return Object.entries(scope).flatMap(([name, list]) =>
    list === 'NOTES' ? [item(name)] : FIELDS.map((field) => item(name, field.name)),
  );
}

function conditionIn(scope) {
  const loops = Object.keys(scope);
  const references = [...['A', 'B', ...LISTS].map(gap), ...itemsIn(scope), ...loops.map((name) => item(name))];
  const test = fc.oneof(
    fc.constant({ flag: 'on', in: [true] }),
    fc.subarray(MODELS).map((values) => ({ flag: 'model', in: values })),
    fc.tuple(oneOf(references), compared).map(([reference, values]) => ({ ...reference, in: values })),
    fc.record({ list: oneOf(LISTS), has: oneOf(CHOICES) }),
    ...loops.map((name) => oneOf(['first', 'last']).map((is) => ({ loop: name, is }))),
  );
  const negated = fc.record({ not: test });
  return fc.oneof(test, negated, fc.record({ all: listOf(negated, 2) }), fc.record({ any: listOf(test, 3) }));
}

function templateIn(scope, depth) {
  const leaves = [literal, literal, oneOf([gap('A'), gap('B'), ...itemsIn(scope)])];
  if (depth === 0) return listOf(fc.oneof(...leaves), 4);
  const inner = templateIn(scope, depth - 1);
  const branches = fc.tuple(conditionIn(scope), inner, maybe(inner)).map((parts) => branch(...parts));
  const loops = fc
    .tuple(oneOf(['x', 'y']), oneOf(LISTS))
    .chain(([name, list]) => templateIn({ ...scope, [name]: list }, depth - 1).map((text) => loop(name, list, text)));
  return listOf(fc.oneof(...leaves, branches, loops), 4);
}

const entry = (fields) =>
  fc.record({
    when: fc.oneof(fc.constant(undefined), maybe(conditionIn({}))),
    trim: maybe(fc.constant(true), 3),
    ...fields,
  });
const template = templateIn({}, 3);
const placeholder = (fields, limit) =>
  fc.record({ aliases: fc.constant([]), maxTokens: maybe(fc.integer({ min: 1, max: limit }), 3), ...fields });
const named = (name, key) => entry({ name: fc.constant(name), [key]: template });

/** A prompt.json with one template, named `task`. */
export const generatedPrompt = fc
  .record({
    placeholders: fc.record({
      A: placeholder({ aliases: fc.constant(['ALIAS']) }, 60),
      B: placeholder({ default: maybe(value, 5) }, 60),
      NOTES: placeholder({ list: fc.constant(true) }, 80),
      SKILLS: placeholder({ list: fc.constant(FIELDS) }, 80),
    }),
    separator: oneOf(['\n\n', '', '\n--\n']),
    ending: oneOf(['\n', '']),
    sections: listOf(entry({ section: fc.constant('any'), text: template, cacheBreak: oneOf([...Array(7), true]) }), 4),
    tools: listOf(
      named('bash', 'description').map((tool) => ({ ...tool, schema: { type: 'object' } })),
      1,
    ),
    reminders: listOf(named('stall', 'text'), 1),
    templates: fc.tuple(named('task', 'text')),
    messages: listOf(entry({ role: oneOf(['user', 'assistant']), text: template }), 2),
  })
  .map(({ messages, ...fields }) => {
    const flags = { on: { default: true, values: [true, false] }, model: { default: 'claude', values: MODELS } };
    const upgraded = (parts) => readable(JSON.parse(JSON.stringify(compiled(parts))));
    // The texts are generated in format 2, which had no messages, so those are upgraded as templates.
    return { ...upgraded({ flags, ...fields }), messages: upgraded({ templates: messages }).templates };
  });

/** What a caller may pass to such a prompt, as `renderInPython` takes it. */
export const generatedCase = fc.record({
  values: fc.record({
    A: maybe(value, 4),
    ALIAS: maybe(value, 4),
    B: fc.option(value),
    NOTES: maybe(listOf(value, 6), 6),
    SKILLS: maybe(listOf(fc.record({ name: value, path: maybe(value) }), 6), 6),
  }),
  flags: fc.record({ on: maybe(fc.boolean()), model: maybe(oneOf(['gpt-5', 'gpt-\n', 'gpt-', 'o😀', '[a].b'])) }),
  template: oneOf([undefined, undefined, undefined, 'task']),
  counter: oneOf([undefined, undefined, 'words']),
});
