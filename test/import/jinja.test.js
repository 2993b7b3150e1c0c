import { render } from 'promptc/runtime';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { imported, manifestOf, refused } from './helpers.js';

const textOf = (made, name, options) => render(JSON.parse(made.read(`dist/${name}/prompt.json`)), options).text;
const placesIn = ({ diagnostics }) => diagnostics.map(({ code, file, line }) => `${code} ${file}:${line}`);

describe('a Jinja template', () => {
  test('stays where it is, and its values get the types that their uses show', () => {
    const files = {
      't/a.j2': [
        '{% if web %}Browse. {% endif %}{{ user.name | untrusted }} has {{ tries - 1 }}.',
        '{% for s in skills %}{% include "parts/_skill.j2" %}{% endfor %}',
        '{% for key, tool in tools.items() %}{{ key }}: {{ tool.about.strip() }}{% endfor %}\n',
      ].join('\r\n'),
      't/parts/_skill.j2': '{{ s.name }}{% if s.path %} {{ s.path }}{% endif %};\n',
    };
    const made = project(files);
    expect(imported(made, 't').written).toEqual([MANIFEST]);
    for (const [path, text] of Object.entries(files)) expect(made.read(path)).toBe(text);
    // PyYAML refuses a bare `?` in braces.
    expect(made.read(MANIFEST)).toContain('"path?"');
    expect(manifestOf(made)).toMatchObject({ sources: ['t'], filters: ['untrusted'] });
    expect(manifestOf(made).agents.a.placeholders).toEqual({
      web: { type: 'any', optional: true },
      user: { type: { name: 'any' } },
      tries: { type: 'number' },
      skills: { type: [{ name: 'any', 'path?': 'any' }] },
      tools: { type: { '*': { about: 'string' } } },
    });
    const values = { user: { name: 'Ada' }, tries: 3, skills: [{ name: 'pdf' }], tools: { ls: { about: ' Lists ' } } };
    const filters = { untrusted: (text) => `<${text}>` };
    expect(textOf(made, 'a', { values, filters })).toBe('<Ada> has 2.\npdf;\nls: Lists');
  });

  test.each([
    [[], 'A\n  \nB\n\nC'],
    [['--trim-blocks'], 'A\nB\nC'],
  ])('has the white space of Jinja2 with %j', (flags, text) => {
    const made = project({ 't/a.md.jinja': 'A\n  {% if x %}\nB\n{% endif %}\nC\n' });
    imported(made, 't', ...flags);
    expect(textOf(made, 'a', { values: { x: 1 } })).toBe(text);
  });

  test('runs its tags in a fence, and keeps a comment there from the model', () => {
    const made = project({ 'a.j2': 'Run:\n\n```sh\n{# secret #}ls{% if all %} -a{% endif %}\n```\n' });
    imported(made, 'a.j2');
    expect(textOf(made, 'a', { values: { all: true } })).toBe('Run:\n\n```sh\nls -a\n```');
  });

  test.each([
    '{% extends "b.j2" %}',
    '{% include name %}',
    '{% include "missing.j2" %}',
    '{{ x | wordwrap(20) }}',
    '{{ x.fetch(1) }}',
    '{{ lookup(x) }}',
    '{% do x.append(1) %}',
    '{% if x %}',
    '{% raw %}',
    '{# open',
  ])('is left with one error at its line for %s, and the others are imported', (line) => {
    const made = project({ 't/a.j2': `One.\n\n${line}\nTwo.\n`, 't/b.j2': 'B' });
    const result = made.json('import', 't');
    const errors = result.diagnostics.filter(({ severity }) => severity === 'error');
    expect(errors).toMatchObject([{ file: 't/a.j2', line: 3, help: expect.any(String) }]);
    expect(result).toMatchObject({ status: 1, imported: [{ name: 'b' }], skipped: [{ path: 't/a.j2' }] });
    expect(made.run('build').status).toBe(0);
  });

  test('is imported once', () => {
    const made = project({ 't/system.j2': '{% include "tone.md" %}\nWork.\n', 't/tone.md': '{{ "Be kind." }}\n' });
    expect(imported(made, 't').imported.map(({ name }) => name)).toEqual(['system']);
    expect(textOf(made, 'system')).toBe('Be kind.\nWork.');
    const before = made.contents();
    expect(made.json('import', 't').imported).toEqual([]);
    expect(made.contents()).toEqual(before);
  });

  test('is refused if it includes itself', () => {
    const result = refused(project({ 'a.j2': 'A {% include "b.j2" %}', 'b.j2': 'B {% include "a.j2" %}' }), 'a.j2');
    expect(result.diagnostics.map(({ code }) => code)).toContain('include-cycle');
  });
});

test('a named prompt with tags is a template, whatever its name', () => {
  const made = project({ 'p/a.md': 'Hi{% if name %} `{{ name.first }}`{% endif %}.\n' });
  expect(imported(made, 'p/a.md').written).toEqual([MANIFEST]);
  expect(textOf(made, 'a', { values: { name: { first: 'Ada' } } })).toBe('Hi `Ada`.');
});

test('tags that do not parse, and those of a section file, stay text with a warning', () => {
  const made = project({ 'p.md': 'A\nWrite {% if x %}.\n', 's/a.md': 'A\n', 's/b.md': '{% if x %}B{% endif %}\n' });
  expect(placesIn(imported(made, 'p.md', 's')).filter((place) => place.startsWith('import-'))).toEqual([
    'import-incomplete p.md:2',
    'import-incomplete s/b.md:1',
  ]);
  expect(made.prompt('p')).toBe(made.read('p.md'));
});

test('a YAML file of prompts is not taken for a Kimi agent', () => {
  const { diagnostics } = refused(project({ 'a.yaml': 'agent:\n  system_template: Help.\n' }), 'a.yaml');
  expect(diagnostics).toMatchObject([{ help: expect.stringContaining('.j2') }]);
});
