// Changes that leave the default text as it is, but alter what an application renders.
import { describe, expect, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { builtProject } from '../support/samples.js';

const FILES = {
  [MANIFEST]: `flags:
  role: { values: [user, admin, guest], runtime: true }
  terse: { runtime: true }
placeholders:
  TICKET: { default: none }
  NOTE: {}
tools: { grep: grep.md }
reminders:
  stall: { path: stall.md, trigger: { failedToolCalls: 3 } }
agents:
  a:
    fragments:
      - intro.md
      - { path: extra.md, when: { role: admin } }
    tools: [{ name: grep, unless: terse }]
    reminders: [stall]
`,
  'sources/intro.md': 'Work on {{TICKET}}. {{NOTE}}\n',
  'sources/extra.md': 'You may delete files.\n',
  'sources/grep.md': 'Searches.\n',
  'sources/stall.md': 'Step back.\n',
};
const MODULE = { [MANIFEST]: `${FILES[MANIFEST]}    targets: [module]\n` };

const marked = ({ file, line, heading, words }) => {
  const marks = { same: ['', ''], added: ['{+', '+}'], removed: ['[-', '-]'] };
  return `${file}:${line} ${heading}: ${words.map(({ kind, text }) => marks[kind].join(text)).join('')}`;
};

/** The lock as the first release wrote it. */
function removeLogic(app) {
  const lock = JSON.parse(app.read(LOCK), (key, value) => (['logic', 'inputs'].includes(key) ? undefined : value));
  return app.write({ [LOCK]: JSON.stringify(lock) }).remove('.promptc');
}

describe.each([
  ['without', FILES],
  ['with', { ...FILES, ...MODULE }],
])('%s the module target', (_name, files) => {
  test.each([
    ['role: admin', 'role: guest', 'extra', '14 sources/extra.md: when: role is [-admin-]{+guest+}'],
    [', when: { role: admin }', ', when: terse', 'extra', '14 sources/extra.md: when: [-role is admin-]{+terse+}'],
    ['- intro.md', '- { path: intro.md, unless: terse }', 'intro', '13 sources/intro.md: {+when: not terse+}'],
    [', unless: terse', '', 'tool:grep', '15 tool grep: [-when: not terse-]'],
    ['[stall]', '[{ name: stall, when: terse }]', 'reminder:stall', '16 reminder stall: {+when: terse+}'],
    ['Calls: 3', 'Calls: 5', 'reminder:stall', '9 reminder stall: failedToolCalls: [-3-]{+5+}'],
    ['default: none', 'default: nothing', 'placeholder:TICKET', '5 placeholder TICKET: default: [-none-]{+nothing+}'],
    ['NOTE: {}', 'NOTE: { maxTokens: 9 }', 'placeholder:NOTE', '6 placeholder NOTE: {+maxTokens: 9+}'],
    ['terse: { ', 'terse: { default: true, ', 'flag:terse', '3 flag terse: default: [-false-]{+true+}'],
  ])('`%s` becomes `%s`', (from, to, section, edit) => {
    const app = project(files).build().remove('.promptc').edit(MANIFEST, from, to);
    const { status, agents, edits } = app.json('diff', '--exit-code');
    expect([status, agents[0].changes, edits.map(marked)]).toMatchObject([
      1,
      [{ kind: 'changed', section, tokenDelta: 0 }],
      [`${MANIFEST}:${edit}`],
    ]);
    expect([app.json('check').status, app.build().json('check').status]).toEqual([1, 0]);
  });
});

test('every format shows the changed words, against the last build and against a ref', () => {
  const app = project(FILES).build().commit().edit(MANIFEST, 'role: admin', 'role: guest');
  for (const base of [[], ['--base', 'HEAD']]) {
    const shown = (format) => app.run('diff', '--format', format, ...base).stdout;
    expect(shown('pretty')).toContain('~ when: role is [-admin-]{+guest+}');
    expect(shown('github')).toMatch(/^::notice .*line=14.*role is \[-admin-\]\{\+guest\+\}$/m);
    expect(shown('markdown')).toContain('- when: role is admin\n+ when: role is guest');
  }
});

test('a condition in frontmatter is shown there', () => {
  const app = project({ ...FILES, 'sources/intro.md': '---\nwhen: { role: user }\n---\nHello.\n' }).build();
  expect(app.edit('sources/intro.md', 'user', '[user, guest]').json('diff').edits.map(marked)).toEqual([
    'sources/intro.md:2 sources/intro.md: when: role is {+one of [+}user{+, guest]+}',
  ]);
});

test('a long default is locked by its hash, and its words are still shown', () => {
  const app = project(FILES)
    .edit(MANIFEST, 'none', `${'word '.repeat(100)}old`)
    .build()
    .commit();
  expect(app.read(LOCK)).not.toContain('word word');
  app.edit(MANIFEST, ' old', ' new');
  for (const base of [[], ['--base', 'HEAD']])
    expect(app.json('diff', ...base).edits.map(marked)).toEqual([expect.stringContaining('word [-old-]{+new+}')]);
});

test('an agent with no logic adds nothing to the lock', () => {
  expect(builtProject().read(LOCK)).not.toMatch(/logic|inputs/);
});

test('the next build completes a lock that records no logic', () => {
  const app = project(FILES).build();
  const complete = app.read(LOCK);
  expect(removeLogic(app).json('check').codes).toEqual(['snapshot-drift']);
  expect(app.json('build').written).toEqual([LOCK]);
  expect(app.read(LOCK)).toBe(complete);
});
