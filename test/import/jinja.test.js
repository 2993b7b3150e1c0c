import { render } from 'promptc/runtime';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { imported, manifestOf, refused } from './helpers.js';

const textOf = (made, name, options) => render(JSON.parse(made.read(`dist/${name}/prompt.json`)), options).text;
const placesIn = ({ diagnostics }) => diagnostics.map(({ code, file, line }) => `${code} ${file}:${line}`);

describe('a Jinja template', () => {
  test('has its names declared by their uses', () => {
    const made = project({
      'a.j2': [
        '{% if web is defined and web %}Browse.{% endif %}{% if cli | default(true) %} Be brief.{% endif %}',
        '{{ user | default("you") }} in {{ CWD }}{% if model == "m1" or hint is defined %}!{% endif %}',
        '{% for s in skills %}{% include "_skill.j2" %}{% endfor %}{% if "x" in notes %}x{% endif %}',
      ].join('\n'),
      '_skill.j2': '{{ s.name }}{% if s.path %} {{ s.path }}{% endif %} {{ s.kind | default("plain") }};\n',
    });
    const result = imported(made, 'a.j2', '_skill.j2');
    expect(manifestOf(made)).toEqual({
      flags: { web: { default: false, runtime: true }, cli: { default: true, runtime: true } },
      placeholders: {
        ...{ user: { default: 'you' }, model: {}, hint: {} },
        ...{ skills: { list: ['name', 'path?', 'kind?'] }, notes: { list: true } },
      },
      agents: { a: { fragments: ['templates/a.md'], targets: ['module'] } },
    });
    expect(result.flags).toEqual(['web', 'cli']);
    const values = { CWD: '/app', skills: [{ name: 'pdf' }] };
    expect(textOf(made, 'a', { values })).toBe(' Be brief.\nyou in /app\npdf plain;\n');
  });

  test.each([
    [[], '{# Why. #}\nA\n{% if x %}\nB\n{% endif %}\nC\n', 'A\n{% if x +%}\nB\n{% endif +%}\nC\n', 'default settings'],
    [
      ['--trim-blocks'],
      '{# Why. #}\nA\n  {% if x %}\nB\n{% endif %}\n',
      'A\n  {% if x %}\nB\n{% endif %}\n',
      'lstrip_blocks',
    ],
  ])('keeps its layout, and the summary says how it was read: %j', (flags, text, fragment, said) => {
    const made = project({ 't/a.md.jinja': text.replaceAll('\n', '\r\n') });
    const { stdout } = made.run('import', 't', ...flags);
    expect(stdout).toContain(said);
    expect(stdout).toContain('`python`');
    expect(made.read('sources/t/a.md').replace('\n\n', '\n')).toBe(`<!-- promptc: Why. -->\n${fragment}`);
  });

  test('runs its tags in a fence, and keeps a comment there from the model', () => {
    const made = project({ 'a.j2': 'Run:\n\n```sh\n{# secret #}ls{% if all %} -a{% endif %}\n```\n' });
    imported(made, 'a.j2');
    expect(made.read('sources/templates/a.md')).toMatch(/logic: everywhere.*secret/s);
    expect(textOf(made, 'a', { flags: { all: true } })).toBe('Run:\n\n```sh\nls -a\n```\n');
  });

  test.each([
    '{% set x = 1 %}',
    '{% macro m() %}{% endmacro %}',
    '{% extends "b.j2" %}',
    '{% include name %}',
    '{% include "missing.j2" ignore missing %}',
    '{% include "../b.j2" %}',
    '- ```{% include "b.j2" %}```',
    '{{ x | upper }}',
    '{{ x | join(", ") }}',
    '{{ a if b else c }}',
    '{{ user.name }}',
    '{{ "\\u00e9" }}',
    '{% if x | length > 1 %}{% endif %}',
    '{% if x == false %}{% endif %}',
    '{% if true %}{% endif %}',
    '{% if target == "x" %}{% endif %}',
    '{% if x | default(true) and y %}{% endif %}{% if x %}{% endif %}',
    '{% for x in xs %}{{ loop.index }}{% endfor %}',
    '{% for x in xs %}{% for y in x.ys %}{% endfor %}{% endfor %}',
    '{% for x in xs %}{% else %}{% endfor %}',
    '{% for x in xs %}{% endfor %}{{ xs }}',
    '{% if x %}',
    '{% raw %}',
    '{# open',
  ])('is refused at its line for %s', (line) => {
    const result = refused(project({ 't/a.j2': `One.\n\n${line}\nTwo.\n`, 't/b.j2': 'B', 'b.j2': 'B' }), 't/a.j2');
    expect(new Set(placesIn(result))).toEqual(new Set(['import-invalid t/a.j2:3']));
    expect(result.diagnostics[0].help).toBeTruthy();
  });

  test('that others include is an agent only if it is named or has a variant', () => {
    const files = {
      't/system.j2': '{% include "parts/rules.j2" %}\nWork.\n',
      't/system_long.j2': '{% include "system.j2" %}\nPlan.\n',
      't/parts/rules.j2': '{% include "tone.md" %}\n',
      't/tone.md': 'Be kind.\n',
    };
    const made = project(files);
    expect(imported(made, 't').imported.map(({ name }) => name)).toEqual(['system', 'system_long']);
    expect(made.prompt('system_long')).toBe('Be kind.\nWork.\nPlan.\n');
    const before = made.contents();
    expect(made.json('import', 't').imported).toEqual([]);
    expect(made.contents()).toEqual(before);
    expect(imported(made, 't', 't/parts/rules.j2').written).toEqual([MANIFEST]);
  });

  test('is refused if it includes itself', () => {
    const result = refused(project({ 'a.j2': 'A {% include "b.j2" %}', 'b.j2': 'B {% include "a.j2" %}' }), 'a.j2');
    expect(result.diagnostics.map(({ code }) => code)).toContain('include-cycle');
  });

  test('gets a warning where an include would differ in white space', () => {
    const made = project({
      'a.j2': 'A\n{% include "b.j2" %}\nA\n  {% include "c.j2" %}\n',
      'b.j2': '{% if x %}\nB\n{% endif %}\n',
      'c.j2': 'C\nC\n',
    });
    expect(placesIn(imported(made, 'a.j2'))).toEqual(['import-incomplete a.j2:2', 'import-incomplete a.j2:4']);
  });

  test('gets a warning for a name that the project declares differently', () => {
    const manifest = 'flags:\n  web: true\nagents:\n  old: { fragments: [old.md] }\n';
    const made = project({ [MANIFEST]: manifest, 'sources/old.md': 'Old.\n', 'a.j2': '{% if web %}W{% endif %}' });
    expect(placesIn(imported(made, 'a.j2'))).toEqual(['import-incomplete a.j2:1']);
  });
});

describe('a plain prompt', () => {
  test('with tags becomes logic, and shares its names with the other prompts', () => {
    const made = project({
      'p.md': '---\ndescription: Helps\n---\nHi{% if name %} {{ name }}{% endif %}.\n',
      'q.md': 'Bye {{name}}. In Django, write `{% if x %}`.\n',
    });
    imported(made, 'p.md', 'q.md');
    expect(manifestOf(made).placeholders).toEqual({ name: {} });
    expect(manifestOf(made).agents.p.description).toBe('Helps');
    expect(textOf(made, 'p', { values: { name: 'Ada' } })).toBe('Hi Ada.\n');
    expect(made.prompt('q')).toBe(made.read('q.md'));
  });

  test('whose tags cannot become logic stays text, with a warning', () => {
    const made = project({ 'p.md': 'A\n{% set x = 1 %}\n', 's/a.md': 'A\n', 's/b.md': '{% if x %}B{% endif %}\n' });
    expect(placesIn(imported(made, 'p.md', 's')).filter((place) => place.startsWith('import-'))).toEqual([
      'import-incomplete p.md:2',
      'import-incomplete s/b.md:1',
    ]);
    expect(made.prompt('p')).toBe(made.read('p.md'));
  });
});
