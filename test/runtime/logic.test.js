import { describe, expect, it } from 'vitest';
import { anthropicSystem, render, renderTemplate } from '../../src/runtime/index.js';
import { booleanFlag, branch, compiled, declared, gap, has, isOn, item, loop, section, trimmed } from './compiled.js';

const placeholders = {
  OS: declared({ aliases: ['SYSTEM'] }),
  SHELL: declared({ default: 'sh' }),
  NOTES: declared({ list: true }),
  SKILLS: declared({
    list: [{ name: 'name' }, { name: 'path', optional: true }, { name: 'toString', optional: true }],
  }),
  LOG: declared({ maxTokens: 12 }),
  SHORT: declared({ list: true, maxTokens: 12 }),
  SHORTER: declared({ list: true, maxTokens: 4 }),
};
const flags = { has_git: booleanFlag(true) };
const agentOf = (sections, fields) => compiled({ placeholders, flags, ending: '', sections, ...fields });
const run = (sections, values, more) =>
  render(agentOf(sections), { values, countTokens: (text) => text.length, ...more });
const textOf = (template, values) => run([section(template)], values).text;
const many = (length, text = 'a') => Array(length).fill(text);

describe('a test on a value', () => {
  it.each([
    [{ placeholder: 'OS', in: ['Linux'] }, { SYSTEM: 'Linux' }, true],
    [{ placeholder: 'OS', in: [null] }, { OS: null }, true],
    [{ placeholder: 'OS', in: [null] }, { OS: '' }, false],
    [{ placeholder: 'SHELL', in: ['sh'] }, {}, true],
    [{ placeholder: 'SHELL', in: [null] }, {}, false],
    [{ placeholder: 'NOTES', in: [''] }, { NOTES: [] }, true],
    [{ placeholder: 'NOTES', in: [null] }, {}, true],
    [{ placeholder: 'NOTES', in: ['', 'a', null] }, { NOTES: ['a'] }, false],
    [{ list: 'NOTES', has: 'a' }, { NOTES: ['ab'] }, false],
    [{ list: 'NOTES', has: 'a' }, {}, false],
    [{ list: 'SHORT', has: 'z' }, { SHORT: [...many(50), 'z'] }, true],
    [{ placeholder: 'LOG', in: ['a'.repeat(50)] }, { LOG: 'a'.repeat(50) }, true],
  ])('%j with %j is %s', (when, values, expected) => {
    expect(textOf([branch(when, ['true'], ['false'])], values)).toBe(String(expected));
  });

  it('chooses sections, tools and reminders', () => {
    const entry = { name: 'a', when: has('OS'), trim: true };
    const agent = agentOf([section(['S'], has('OS'))], {
      tools: [{ ...entry, description: ['\nT\n'], schema: {} }],
      reminders: [{ ...entry, text: ['\nR\n'] }],
    });
    expect(render(agent)).toMatchObject({ text: '', tools: [], reminders: [] });
    expect(render(agent, { values: { OS: 'x' } })).toMatchObject({
      text: 'S',
      tools: [{ description: 'T' }],
      reminders: [{ text: 'R' }],
    });
  });

  it('needs a value only in the branch that prints it', () => {
    const sections = [section([branch(isOn('has_git'), [gap('OS'), gap('LOG')])])];
    expect(run(sections, { OS: 1 }, { flags: { has_git: false } }).text).toBe('');
    expect(() => run(sections, {})).toThrow('needs a value for OS (or SYSTEM), LOG.');
  });
});

describe('a loop', () => {
  const skills = [loop('s', 'SKILLS', [item('s', 'name'), '(', item('s', 'path'), item('s', 'toString'), ')'])];

  it('prints fields, and nothing for an optional one or a list that is not given', () => {
    const instance = new (class {
      get name() {
        return 'b';
      }
    })();
    expect(textOf(skills, { SKILLS: [{ name: 'a', path: '/a', other: 1 }, instance] })).toBe('a(/a)b()');
    expect(textOf(skills, {})).toBe('');
  });

  it('nests over one list, each with its own first and last', () => {
    const inner = loop('b', 'NOTES', [item('a'), item('b'), branch({ loop: 'b', is: 'last' }, [], [','])]);
    const outer = loop('a', 'NOTES', [inner, branch({ loop: 'a', is: 'first' }, [';'])]);
    expect(textOf([outer], { NOTES: ['1', '2'] })).toBe('11,12;21,22');
  });

  it.each([
    [{ SKILLS: 'a' }, 'SKILLS must be a list, but its type is string'],
    [{ SKILLS: ['a'] }, 'SKILLS[0] must be a record, but its type is string'],
    [{ SKILLS: [{ name: 'a' }, {}] }, 'SKILLS[1] needs the field name'],
    [{ SKILLS: [{ name: 'a', path: 1 }] }, 'SKILLS[0].path must be a string, but its type is number'],
    [{ NOTES: ['a', null] }, 'NOTES[1] must be a string, but its type is null'],
  ])('refuses %j', (values, message) => {
    expect(() => textOf([...skills, loop('n', 'NOTES', [])], values)).toThrow(message);
  });

  it('is refused past its limits', () => {
    const nested = (depth) => (depth ? [branch(isOn('has_git'), nested(depth - 1))] : ['deep']);
    expect(textOf(nested(100))).toBe('deep');
    expect(() => textOf(nested(101))).toThrow('nest more than 100 deep');
    const cube = [loop('a', 'NOTES', [loop('b', 'NOTES', [loop('c', 'NOTES', [])])])];
    expect(() => textOf(cube, { NOTES: many(5000) })).toThrow('run more than 200000 times');
    const NOTES = many(17, 'a'.repeat(2 ** 20));
    expect(() => textOf([loop('n', 'NOTES', [item('n')])], { NOTES })).toThrow('write more than 16 MiB');
  });
});

describe("a list's maxTokens", () => {
  const joined = (list) => loop('n', list, [item('n'), branch({ loop: 'n', is: 'last' }, ['.'], [','])]);

  it('drops whole items until every loop fits, and all loops see the same list', () => {
    const sections = [section([joined('SHORT')]), section([loop('n', 'SHORT', ['<li>', item('n')])])];
    expect(run(sections, { SHORT: ['a', 'b', 'c', 'd'] })).toMatchObject({
      text: 'a,b.\n\n<li>a<li>b',
      truncated: [{ placeholder: 'SHORT', tokens: 20, maxTokens: 12, kept: 2, dropped: 2 }],
    });
    expect(run(sections, { SHORT: ['a', 'b'] }).truncated).toEqual([]);
  });

  it('cuts an inner list before the one around it', () => {
    const { text, truncated } = run([section([loop('o', 'SHORT', [joined('SHORTER')])])], {
      SHORT: many(3),
      SHORTER: many(40),
    });
    expect(text).toBe('a,a.a,a.a,a.');
    expect(truncated).toMatchObject([{ placeholder: 'SHORTER', kept: 2, dropped: 38 }]);
  });

  it('needs no value that only a dropped item prints', () => {
    const body = [item('n'), branch({ item: 'n', in: ['z'] }, [gap('OS')])];
    expect(textOf([loop('n', 'SHORTER', body)], { SHORTER: [...'abcdz'] })).toBe('abcd');
  });

  it('shortens a list that would otherwise be refused', () => {
    expect(textOf([joined('SHORTER')], { SHORTER: many(200_001) })).toBe('a,a.');
    expect(textOf([joined('SHORTER')], { SHORTER: ['a', 'b'.repeat(2 ** 24)] })).toBe('a.');
  });
});

describe('trim', () => {
  it('follows the branches, and leaves an empty section out', () => {
    const maybe = branch(has('OS'), ['x']);
    const sections = [trimmed([maybe, '\n \n  A \n\n', maybe]), trimmed([' \n', maybe]), trimmed(['B'])];
    expect(run(sections, {}).text).toBe('  A \n\nB');
  });

  it('never trims a value, or around an empty one', () => {
    expect(run([trimmed(['\n', gap('OS'), '\n'])], { OS: '\n\nx\n' }).text).toBe('\n\nx\n');
    expect(run([trimmed(['A\n', gap('OS')]), trimmed([gap('OS')])], { OS: '' }).text).toBe('A\n\n\n');
  });
});

describe('the fixed prefix', () => {
  const first = trimmed(['A']);

  it.each([
    ['a gap', [first, trimmed(['\nB\n', gap('SHELL')])], 'A\n\nB\n'],
    ['a loop', [first, trimmed(['B ', loop('n', 'NOTES', ['x'])])], 'A\n\nB '],
    ['a test, less what may be trimmed', [first, trimmed(['B\n\n', branch(has('OS'), ['x'])])], 'A\n\nB'],
    ['a section that a value may empty', [first, trimmed([branch(has('OS'), ['x'])])], 'A'],
    ['a section that a value chooses', [first, section(['B'], has('OS')), first], 'A'],
    ['the end, past a test on a flag', [trimmed([branch(isOn('has_git'), ['G'])]), first], 'G\n\nA'],
    ['a cache break', [first, trimmed([gap('SHELL')], { cacheBreak: true }), first], 'A\n\nsh'],
  ])('ends at %s', (_, sections, expected) => {
    for (const values of [{}, { OS: 'x', NOTES: ['x'] }]) expect(run(sections, values).fixedPrefix).toBe(expected);
  });

  it('is cached for the given ttl', () => {
    expect(anthropicSystem(run([section(['A ', gap('SHELL')])]), { ttl: '1h' })).toEqual([
      { type: 'text', text: 'A ', cache_control: { type: 'ephemeral', ttl: '1h' } },
      { type: 'text', text: 'sh' },
    ]);
  });
});

it('a template has its own values', () => {
  const templates = [{ name: 'task', when: isOn('has_git'), trim: true, text: ['\nDo ', gap('LOG'), '\n'] }];
  const agent = agentOf([section([gap('OS')])], { templates });
  expect(render(agent, { values: { OS: 'x' } }).text).toBe('x');
  expect(renderTemplate(agent, 'task', { values: { LOG: 'it' } })).toEqual({
    name: 'coder',
    hash: render(agent, { values: { OS: 'y' } }).hash,
    text: 'Do it',
    truncated: [],
    escaped: [],
  });
  expect(() => renderTemplate(agent, 'task')).toThrow('needs a value for LOG');
  expect(() => renderTemplate(agent, 'task', { flags: { has_git: false } })).toThrow('Template "task" is off');
  expect(() => renderTemplate(agent, 'tusk')).toThrow('no template named "tusk". Available: task.');
});

it('a flag counts as the value that equals it, or else as the first glob that matches', () => {
  const values = ['gpt-*', 'gpt-5', 'o?', '*.(x)', 'gpt-4*'];
  const sections = values.map((value) => section([value], { flag: 'model', in: [value] }));
  const agent = compiled({ flags: { model: { default: 'gpt-4o', values } }, ending: '', sections });
  const chosen = (model) => render(agent, { flags: { model } }).text;
  expect([undefined, 'gpt-5', 'gpt-a/b', 'o😀', 'a.(x)'].map(chosen)).toEqual([
    'gpt-*',
    'gpt-5',
    'gpt-*',
    'o?',
    '*.(x)',
  ]);
  for (const model of ['o12', 'ab(x)', 'GPT-5', true]) expect(() => chosen(model)).toThrow('cannot be');
});
