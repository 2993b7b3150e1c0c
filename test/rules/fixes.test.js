import { readFileSync } from 'node:fs';
import { check, compile } from 'promptc';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

const agent = (keys = '', top = '') => `${top}\nagents:\n  a: { fragments: [a.md], ${keys} }\n`;

/** Each case holds `[[typed|meant]]` where the slip is. */
const SLIPS = {
  placeholder: { 'sources/a.md': 'In {{ [[CDW|CWD]] }}.\n' },
  'manifest key': { [MANIFEST]: agent('[[budgte|budget]]: 100') },
  'quoted key': { [MANIFEST]: agent('"[[budgte|budget]]": 100') },
  'option value': { [MANIFEST]: agent("targets: ['[[agent-md|agents-md]]']") },
  'value that needs quotes': { [MANIFEST]: agent('spelling: [[<NAME>>|"<<NAME>>"]]') },
  'target option': { [MANIFEST]: agent('targets: { agents-md: { [[managd|managed]]: true } }') },
  'flag setting': {
    [MANIFEST]: agent('flags: { [[admn|admin]]: true }', 'flags: { admin: false }'),
    'sources/a.md': 'Hi.{% if admin %} Boss.{% endif %}\n',
  },
  'flag in frontmatter': {
    [MANIFEST]: agent('', 'flags: { admin: true }'),
    'sources/a.md': '---\nwhen: [[admn|admin]]\n---\nHi.\n',
  },
  'flag in a tag': {
    [MANIFEST]: agent('', 'flags: { admin: true }'),
    'sources/a.md': '{% if [[admn|admin]] %}Hi.{% endif %}\n',
  },
  'value in a condition': {
    [MANIFEST]: agent('', 'flags: { tier: { values: [free, paid] } }'),
    'sources/a.md': '---\nunless: { tier: [[piad|paid]] }\n---\nHi.\n',
  },
  'target in a condition': { 'sources/a.md': '---\nunless: { target: [[cursr|cursor]] }\n---\nHi.\n' },
  'frontmatter key': { 'sources/a.md': '---\ntitle: A\n[[sectoin|section]]: rules\n---\nHi.\n' },
  agent: { [MANIFEST]: `${agent()}  base: { fragments: [a.md] }\n  b: { extends: [[bsae|base]] }\n` },
  tool: { [MANIFEST]: agent('tools: [ [[grpe|grep]] ]', 'tools: { grep: grep.md }'), 'sources/grep.md': 'Search.\n' },
  section: { [MANIFEST]: agent('sections: [ [[ruels|rules]] ]'), 'sources/a.md': '# Rules\n' },
  category: { [MANIFEST]: agent('budget: { [[totl|total]]: 100 }') },
  path: { [MANIFEST]: 'agents: { a: { fragments: [a.md, "[[ruls.md|rules.md]]"] } }', 'sources/rules.md': 'No.\n' },
  'sources folder': { [MANIFEST]: agent('', 'sources: ./[[sorces|sources]]') },
  include: { 'sources/a.md': '{file:[[parts/rulse.md|parts/rules.md]]}\n', 'sources/parts/rules.md': 'No.\n' },
  'misplaced frontmatter': {
    'sources/a.md': '[[<!-- c -->\n|]]---\nsection: x\n---\n[[|<!-- c -->\n]]Hi.\n',
  },
};

const BASE = { [MANIFEST]: agent(), 'sources/a.md': 'Hi.\n' };

function side(files, which) {
  const entries = Object.entries({ ...BASE, ...files });
  return Object.fromEntries(entries.map(([path, text]) => [path, text.replace(/\[\[(.*?)\|(.*?)\]\]/gs, which)]));
}

describe('check with fix', () => {
  test.each(Object.entries(SLIPS))('corrects a slip: %s', async (_, files) => {
    const app = project(side(files, '$1'));
    const { fixed, diagnostics } = await check({ config: app.folder, fix: true });
    expect(app.contents()).toEqual(side(files, '$2'));
    expect(fixed).toHaveLength(1);
    expect(diagnostics.filter(({ code }) => code !== 'snapshot-drift')).toEqual([]);
  });

  test('goes on to what a fix brings to light, and keeps the byte order mark and the line ends', () => {
    const saved = (name) => Buffer.from(`\ufeffOne.\r\nIn {{${name}}}.\r\n`);
    const app = project({ [MANIFEST]: 'agents: { a: { fragmnts: [ruls.md] } }', 'sources/rules.md': saved('CDW') });
    const { stdout, stderr } = app.run('check', '--fix');
    expect(stdout).toContain('Fixed sources/rules.md:2: unknown placeholder `CDW`');
    expect(stderr).toContain('snapshot-drift');
    expect(readFileSync(app.path('sources/rules.md'))).toEqual(saved('CWD'));
    expect(app.build().run('check', '--fix').status).toBe(0);
  });

  test("leaves a package's layer alone", async () => {
    const files = { [MANIFEST]: agent('', 'sources: node_modules/p'), 'node_modules/p/a.md': '{{CDW}}\n' };
    const app = project(files);
    expect(await check({ config: app.folder, fix: true })).toMatchObject({ ok: false, fixed: [], written: [] });
    expect(app.contents()).toEqual(files);
  });
});

test('a fix is shown, and not made, without --fix', () => {
  const files = side(SLIPS.placeholder, '$1');
  const app = project(files);
  expect(app.json('check').diagnostics[0].fix).toEqual([
    { file: 'sources/a.md', line: 1, column: 7, endLine: 1, endColumn: 10, text: 'CWD' },
  ]);
  expect(app.run('check').stderr).toContain('= fix: --fix writes `CWD` here');
  expect(app.contents()).toEqual(files);
});

const when = (flag, flags) => ({
  [MANIFEST]: agent('', `flags: { ${flags} }`),
  'sources/a.md': `---\nwhen: ${flag}\n---\nHi.\n`,
});

test.each(
  Object.entries({
    'two candidates': when('cat', 'car: true, cap: true'),
    'a negation': when('unsafe_mode', 'safe_mode: true'),
    'another number': when('step2', 'step1: true'),
    'a key that is there already': { [MANIFEST]: agent('budget: 90, budgte: 100') },
    'a value that an anchor shares': {
      [MANIFEST]: `${agent('targets: [&name cursr], description: *name')}`,
    },
    "another agent's var": {
      [MANIFEST]: `${agent('vars: { PRODUCT: x }')}  b: { fragments: [a.md], vars: { PRODUCTS: y } }\n`,
      'sources/a.md': '{{PRODUCTS}}\n',
    },
    'a var that only one agent has': {
      [MANIFEST]: `${agent('vars: { PRODUCT: x }')}  b: { fragments: [a.md] }\n`,
      'sources/a.md': '{{PRODCUT}}\n',
    },
    'a section that a child has': {
      [MANIFEST]: `${agent('sections: [rule]')}  b: { extends: a, fragments: [b.md] }\n`,
      'sources/a.md': '# Rules\n',
      'sources/b.md': '# Rule\n',
    },
  }),
)('there is a hint but no fix for %s', async (_, files) => {
  const { diagnostics } = await compile({ files: { ...BASE, ...files } });
  expect(diagnostics.some(({ help }) => help.includes('did you mean'))).toBe(true);
  expect(diagnostics.filter(({ fix }) => fix)).toEqual([]);
});
