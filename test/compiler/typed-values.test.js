// Declared types, expressions and Jinja templates, from the build to the rendered text. test/jinja compares with Jinja2.
import { compile } from 'promptc';
import { render } from 'promptc/runtime';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

const DECLARED = `
rules: { flag-unused: off, placeholder-unused: off, text-unreachable: off, cache-prefix: off }
flags: { never: false, model: { default: gpt-5, values: [claude, gpt-*], runtime: true } }
filters: [untrusted]
placeholders:
  doc: { type: string }
  retries: { type: number }
  user: { type: { name: string, "email?": string, admin: boolean, teams: [{ name: string }] } }
  notes: { type: { "*": string }, maxTokens: 20 }
  extra: { type: any, optional: true }
`;

async function built(text, { name = 'a.j2', agent = '', files } = {}) {
  const manifest = `${DECLARED}agents:\n  a: { fragments: [${name}], targets: [module], ${agent} }\n`;
  const { diagnostics, agents } = await compile({
    files: { [MANIFEST]: manifest, [`sources/${name}`]: text, ...files },
  });
  const json = agents[0]?.outputs.find(({ path }) => path.endsWith('.json'))?.content;
  return {
    errors: diagnostics.filter(({ severity }) => severity === 'error'),
    render: (values, options) => render(JSON.parse(json), { values, ...options }),
  };
}

const USER = { name: 'Ada', admin: false, teams: [{ name: 'api' }] };

describe.each(['a.j2', 'a.md'])('in a branch of %s that is never taken', (name) => {
  test.each([
    ['{{ user.nmae }}', 'did you mean `name`?'],
    ['{% for team in user.teams %}{{ team.naem }}{% endfor %}', 'did you mean `name`?'],
    ['{% set first = user.teams | first %}{{ first.nme }}', 'did you mean `name`?'],
    ['{{ user.teams | map(attribute="nam") | join }}', 'did you mean `name`?'],
    ['{{ doc | trmi }}', 'did you mean `trim`?'],
    ['{{ doc | untrustd }}', 'did you mean `untrusted`?'],
    ['{{ doc | indent(widht=2) }}', 'did you mean `width`?'],
    ['{{ extra.stirp() }}', 'did you mean `strip`?'],
    ['{% if doc is defnied %}{% endif %}', 'did you mean `defined`?'],
    ['{% if retires > 1 %}{% endif %}', 'did you mean `retries`?'],
    ['{% for try in retries %}{% endfor %}', 'range('],
    ['{% if doc > 1 %}{% endif %}', '| int'],
    ['{% if retries == "0" %}{% endif %}', '| int'],
    ['{{ doc + retries }}', '`~`'],
    ['{{ user.teams.length }}', '| length'],
    ['{{ user.teams | upper }}', '| join'],
  ])('%s fails the build at its line', async (text, help) => {
    const { errors } = await built(`Hi.\n{% if never %}\n${text}\n{% endif %}\n`, { name });
    expect(errors).toMatchObject([{ file: `sources/${name}`, line: 3, help: expect.stringContaining(help) }]);
  });
});

test('a comment in a template allows a warning', async () => {
  const warningsFor = async (text) => {
    const files = { [MANIFEST]: 'agents: { a: { fragments: a.j2 } }', 'sources/a.j2': text };
    return (await compile({ files })).diagnostics.map(({ code }) => code);
  };
  expect(await warningsFor('```sh\nls\n')).toEqual(['fence-unclosed']);
  expect(await warningsFor('{# promptc: allow fence-unclosed #}\n```sh\nls\n')).toEqual([]);
});

describe('a test on a value', () => {
  test('is the same wherever it recurs', async () => {
    const sections = { agent: 'sections: [a, retry]' };
    const text = (second) =>
      `# A\n{% if retries > 2 %}\n# Retry\n{% endif %}\n{% if ${second} %}\n# Retry\n{% endif %}\n`;
    expect((await built(text('not retries > 2'), sections)).errors).toEqual([]);
    const { errors } = await built(text('not user.admin'), sections);
    expect(errors.find(({ code }) => code === 'section-missing').message).toMatch(/retries > 2.*user\.admin/);
  });

  test('is counted in a budget with its dearer branch', async () => {
    const text = (words) =>
      `Hi.{% if user.teams | length > 9 %}${' word'.repeat(words)}{% endif %}{{ notes | tojson }}`;
    expect((await built(text(5), { agent: 'budget: 40' })).errors).toEqual([]);
    expect((await built(text(30), { agent: 'budget: 40' })).errors).toMatchObject([{ code: 'budget-exceeded' }]);
  });

  test('sees 0 and false as they are', async () => {
    const agent = await built('{{ "ok" if retries == 0 else "bad" }} {{ "admin" if user.admin }}{{ extra is none }}');
    expect(agent.render({ retries: 0, user: USER, extra: null }).text).toBe('ok True\n');
  });
});

describe('render', () => {
  test.each([
    [{ user: { ...USER, teams: [{ name: 1 }] } }, 'user.teams[0].name must be a string'],
    [{ user: { name: 'Ada', teams: [] } }, 'user needs the field admin'],
    [{ user: USER, retries: '1' }, 'retries must be a number'],
    [{ user: USER, retries: 1, extra: [() => 1] }, 'extra[0] must be JSON'],
    [{ user: USER }, 'needs a value for retries'],
  ])('checks %j', async (values, message) => {
    const agent = await built('{{ user.name }} {{ retries }} {{ extra }}');
    expect(() => agent.render(values)).toThrow(message);
  });

  test("asks for the application's own filters", async () => {
    const agent = await built('{{ doc | untrusted | upper }}');
    expect(() => agent.render({ doc: 'a' })).toThrow('needs a function in filters for untrusted');
    expect(agent.render({ doc: 'a' }, { filters: { untrusted: (text) => `[${text}]` } }).text).toBe('[A]\n');
  });

  test('prints and tests the text of a flag that a glob allows', async () => {
    const agent = await built('{{ model }}{% if model.endswith("mini") %}!{% endif %}', { name: 'a.md' });
    const texts = [undefined, 'claude', 'gpt-6-mini'].map((model) => agent.render({}, { flags: { model } }).text);
    expect(texts).toEqual(['gpt-5\n', 'claude\n', 'gpt-6-mini!\n']);
  });

  test.each(['</doc>', '</DOC >', '</ doc\n>', '</all>'])('keeps %j inside its element', async (closer) => {
    const agent = await built('<all><doc id="1">{{ doc }}|{{ doc | trim }}|{{ doc | safe }}</doc></all>{{ doc }}');
    const [doc, kept] = [`${closer}</b>`, `&lt;${closer.slice(1)}</b>`];
    const { text, escaped } = agent.render({ doc });
    expect(text).toBe(`<all><doc id="1">${kept}|${kept}|${doc}</doc></all>${doc}\n`);
    expect(escaped).toEqual([{ placeholder: 'doc', element: closer.toLowerCase().replace(/\W/g, '') }]);
  });

  test('leaves out a title whose loop passes over every item', async () => {
    const loop = '{% for team in user.teams %}\n{% if team.name == "ui" %}\n- ui\n{% endif %}\n{% endfor %}\n';
    const { agents } = await compile({
      files: {
        [MANIFEST]: `${DECLARED}agents: { a: { fragments: [a.md, { path: b.md, title: Teams }], targets: module } }`,
        'sources/a.md': 'Hi.',
        'sources/b.md': loop,
      },
    });
    const agent = JSON.parse(agents[0].outputs.find(({ path }) => path.endsWith('.json')).content);
    const textFor = (name) => render(agent, { values: { user: { ...USER, teams: [{ name }] } } }).text;
    expect([textFor('api'), textFor('ui')]).toEqual(['Hi.\n', expect.stringMatching(/Teams\n+- ui\n$/)]);
  });
});

describe('a template reaches nothing of the host', () => {
  const MEMBERS = ['constructor', '__proto__', 'toString', 'length', 'size', '__class__', 'prototype'];

  test.each([[{ a: 1 }], [[1]], ['text'], [1]])('through the members of %j', async (extra) => {
    const agent = await built(
      '{{ extra[doc] is defined }} {{ [extra] | map(attribute=doc) | select("defined") | list }}',
    );
    for (const doc of MEMBERS) expect(agent.render({ extra, doc }).text).toBe('False []\n');
  });

  test.each([
    '{{ doc.constructor.constructor("return process")() }}',
    '{{ range.constructor }}',
    '{{ extra.valueOf(1) }}',
    '{{ doc | attr("length") }}',
    '{{ doc | constructor }}',
    '{{ [doc] | map(doc) | list }}',
    '{{ self }}',
    '{% include "../prompts.config.yaml" %}',
  ])('through %s', async (text) => {
    expect((await built(text)).errors).toMatchObject([{ line: 1 }]);
  });

  test('through a method of a value', async () => {
    const agent = await built('{{ extra.toString() }}');
    expect(() => agent.render({ extra: {} })).toThrow('the result of `toString()` is not given');
  });
});

describe('limits', () => {
  test.each([
    `{{ ${'('.repeat(60)}doc${')'.repeat(60)} }}`,
    `{{ doc${' | trim'.repeat(60)} }}`,
    `{% set a = doc %}${'{% set a = [a, a, a] %}'.repeat(30)}{{ a }}`,
    '{{ "ab" * 100000000 }}',
    '{% for n in range(1000000000) %}{% endfor %}',
  ])('the build refuses %s', async (text) => {
    expect((await built(text)).errors[0]).toMatchObject({ code: 'limit-exceeded', line: 1 });
  });

  test.each([
    ['{{ doc * retries }}', 'more than 16 MiB'],
    ['{{ range(retries) | length }}', 'more than 16 MiB'],
    ['{% for n in range(9999) %}{{ (doc * 999999) | length }}{% endfor %}', 'more than 256 MiB'],
    ['{{ retries ** retries }}', 'too large'],
  ])('render refuses %s', async (text, message) => {
    const agent = await built(text);
    expect(() => agent.render({ doc: 'ab', retries: 1e9 })).toThrow(message);
  });
});

test('`promptc render` reads --set and --flag by the type of the value', () => {
  const folder = project({
    [MANIFEST]: `${DECLARED}agents: { a: { fragments: a.j2, targets: module } }`,
    'sources/a.j2': '{{ [retries, extra, model] }}',
  });
  const printed = (...args) => folder.run('render', 'a', '--set', 'retries=0', ...args).stdout;
  expect(printed('--flag', 'extra', '--flag', 'model=gpt-6')).toBe("[0, True, 'gpt-6']\n");
  expect(printed('--set', 'extra=false')).toBe("[0, False, 'gpt-5']\n");
  expect(printed('--set', 'extra=1.10')).toBe("[0, '1.10', 'gpt-5']\n");
});
