import fc from 'fast-check';
import { render } from 'promptc/runtime';
import { expect, test } from 'vitest';
import { imported, manifestOf } from '../import/helpers.js';
import { renderWithJinja, withoutOuterBlankLines } from '../support/jinja.js';
import { inputs, templates, VARS } from '../support/logic.js';
import { project } from '../support/project.js';
import { settings } from '../support/property.js';

const PIECES = [
  ...[
    '  ',
    '\t',
    '\n    ',
    '\\',
    '$',
    '`',
    '\n```sh\nls\n```\n',
    '${HOME}',
    '<<OS>>',
    ' {file:x.md}',
    '<!-- promptc: x -->',
  ],
  ...['{# why #}', '\n{# why #}\n', '\n\n  {#- a --> b\n\nc -#}\n\n', '{{- CWD -}}', '{{ "{{" }}'],
  ...['{% raw %} {{ OS }} {% if a %} {{ skill.name }} {% endraw %}', '\n{% raw -%}\n {{note}}\n{%- endraw %}\n'],
  ...['{{ NOTE | default("none") }}', "{{ CWD | default('here', true) }}"],
  ...['{% if a %}', '\n  {% if b %}', '{% if a %}  \n', '{% if b %}\n  '].map((open) => `${open}w{% endif %}\n`),
  '\n```\n{% if a %}\nfenced\n{% endif %}\n```\n',
  'w {% include "_part.j2" %} w',
  '\n{% include "_part.j2" %}\n',
];
// It settles each name's kind, which a generated template alone may leave open.
const KINDS = `{{ EMPTY }}{{ NOTE }}{{ PRODUCT }}{% for x in NOTES %}{{ x }}{% endfor %}
{% for x in SKILLS %}{{ x.name }}{% if x.path %}.{% endif %}{% endfor %}`;

test.each([false, true])('generated templates give what Jinja2 gives (trim_blocks: %s)', (trimsBlocks) => {
  const samples = fc.sample(fc.tuple(templates({ pieces: PIECES }), fc.array(inputs, { minLength: 4 })), settings(30));
  const files = {
    ...Object.fromEntries(samples.map(([text], index) => [`t${index}.j2`, `${text}\n`])),
    '_part.j2': 'one {% if b %}{{ OS }}{% endif %}\n\ntwo\n',
    'kinds.j2': KINDS,
  };
  const made = project(Object.fromEntries(Object.entries(files).map(([name, text]) => [`t/${name}`, text])));
  const args = ['t', ...(trimsBlocks ? ['--trim-blocks'] : [])];
  // Chance puts some includes inside code, which a fragment cannot express. Nothing else may be refused.
  for (const { severity, message, file } of made.json('import', '--dry-run', ...args).diagnostics) {
    if (severity !== 'error') continue;
    expect(message, JSON.stringify(made.read(file))).toContain('inside Markdown code');
    made.remove(file);
  }
  imported(made, ...args);
  const { agents } = manifestOf(made);
  const cases = samples.flatMap(([text, all], index) =>
    (text.trim() && made.has(`t/t${index}.j2`) ? all : []).map(({ flags, values }) => ({
      name: `t${index}`,
      variables: { NOTES: [], ...VARS, ...flags, ...values },
    })),
  );
  const jobs = cases.map(({ name, variables }) => ({ file: `${name}.j2`, variables }));
  const expected = renderWithJinja(made.path('t'), jobs, trimsBlocks);
  expect(Object.keys(agents).length).toBeGreaterThan(samples.length / 2);
  cases.forEach(({ name, variables }, index) => {
    const agent = JSON.parse(made.read(`dist/${name}/prompt.json`));
    const { text } = render(agent, { values: variables, flags: variables });
    expect(withoutOuterBlankLines(text), JSON.stringify(files[`${name}.j2`])).toBe(
      withoutOuterBlankLines(expected[index]),
    );
  });
});
