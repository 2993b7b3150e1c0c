import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const PIECES = [
  ...['\n', '\n\n', '\n\n\n', ' ', '\n  \n', 'word', '\\', '$', '{', '}', '<', '`', '    ', '- ', '> '],
  ...['\n# A\n', '\n## B\n', '\n\n# C\n\n', '\n```\n', '\n---\n', '\n\n====\n\n', 'name: x'],
  ...['{{CWD}}', '<<OS>>', '$<KIMI_NOW>', '${KIMI_OS}', '${HOME}', '{{CDW}}', '{{TICKET}}', '{{input}}', '<<CWD>'],
  ...['${cwd}', '{{cwd}}', '{file:x.md}', '<!-- promptc: n', '-->', '{% if x %}', '{% endif %}', '{#', '#}'],
];
const bodies = fc
  .sample(fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: 'max' }), { seed: 4, numRuns: 400 })
  .map((pieces) => `Start ${pieces.join('')} end\n`);

// A plain prompt that is valid Jinja becomes logic, which test/jinja covers. A stray tag keeps it text.
const withoutLogic = bodies.map((body) => (body.includes('{%') ? `{% endfor %} ${body}` : body));
const plainPlace = (index) => [`p${index}.md`, ''];

test.each([
  ['plain prompts whose tags are no logic', plainPlace, withoutLogic],
  ['Claude Code agents', (index) => [`.claude/agents/p${index}.md`, `---\nname: p${index}\ndescription: d\n---\n\n`]],
  ['Kimi Code agents', (index) => [`.kimi-code/agents/p${index}.md`, `---\nname: p${index}\ndescription: d\n---\n\n`]],
])('generated %s come back byte for byte', (_kind, placeOf, texts = bodies) => {
  const files = Object.fromEntries(texts.map((body, index) => [placeOf(index)[0], placeOf(index)[1] + body]));
  const made = project(files);
  const { diagnostics } = made.json('import', ...Object.keys(files));
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  made.build();
  expect(texts.map((_body, index) => made.prompt(`p${index}`))).toEqual(texts);
  expect(made.contents()).toMatchObject(files);
});

test('generated files are all adopted, and come back byte for byte', () => {
  const more = [
    '{% else',
    '%}',
    '{{a.b}}',
    '{{CWD | x}}',
    '${{',
    '}}',
    '<!-- promptc: allow a-b -->',
    '~~~',
    '\n...\n',
  ];
  const texts = fc.sample(fc.array(fc.constantFrom(...PIECES, ...more), { maxLength: 30, size: 'max' }), {
    seed: 5,
    numRuns: 400,
  });
  const files = Object.fromEntries(texts.map((pieces, index) => [`p${index}/AGENTS.md`, pieces.join('')]));
  const made = project(files);
  expect(made.json('adopt', '.')).toMatchObject({ ok: true, skipped: [] });
  for (const path of Object.keys(files)) made.remove(path);
  expect(made.build().contents()).toMatchObject(files);
});
