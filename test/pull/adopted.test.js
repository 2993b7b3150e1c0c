import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { AGENTS, append, built, pulled, refused } from './support.js';

const AGENT = '.claude/agents/helper.md';
const ORIGINAL = "---\nname: helper\n# Keep it short.\ndescription: 'Helps'\n---\n\n\nUse {{THIS}} well.\n";

function adopted(files) {
  const app = project(files);
  expect(app.json('adopt', '.').status).toBe(0);
  return app.build();
}

describe('an adopted file', () => {
  test.each([
    ['LF', (text) => text],
    ['CRLF and a BOM', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ])('with %s gives its frontmatter and text to its source, as typed', (_name, saved) => {
    const edited = `${ORIGINAL.replace("'Helps'", '"Helps {{X}}"\nmodel:   opus')}\nAgain {{THIS}}.`;
    const app = adopted({ [AGENT]: saved(ORIGINAL) }).write({ [AGENT]: saved(edited) });
    expect(Object.values(pulled(app, AGENT))).toEqual([saved(edited)]);
  });

  test('has new syntax escaped', () => {
    const app = append(adopted({ [AGENTS]: '# Rules\n' }), AGENTS, '\nSay {{CWD}} {% if x %}.\n');
    expect(Object.values(pulled(app))).toEqual(['# Rules\n\nSay \\{{CWD}} \\{% if x %}.\n']);
  });

  test("takes a setting from the agent's second target", () => {
    const file = '.opencode/agents/helper.md';
    const app = adopted({ [AGENT]: ORIGINAL })
      .edit(MANIFEST, /targets:.*/, 'targets: [claude-code, opencode]')
      .build();
    expect(Object.values(pulled(app.edit(file, 'Helps', 'Aids'), file))).toEqual([ORIGINAL.replace("'Helps'", 'Aids')]);
  });
});

describe('a banner', () => {
  test.each([
    ['agents-md', AGENTS],
    ['claude-code', '.claude/agents/main.md'],
    ['codex-agent', '.codex/agents/main.toml'],
    ['kimi-cli', '.kimi/agents/main.md'],
  ])('of %s stays out of the sources', (target, file) => {
    const app = built({ 'a.md': 'One.\n' }, { agent: `description: Helps\ntargets: { ${target}: { banner: true } }` });
    expect(pulled(app.edit(file, 'One.', 'Zero.\n\nOne.'), file)).toEqual({ 'a.md': 'Zero.\n\nOne.\n' });
    expect(refused(app.edit(file, 'promptc', 'other'))).toMatchObject([{ code: 'edit-unmapped', file }]);
  });
});

describe("a skill's side file", () => {
  const [SCRIPT, IMAGE] = ['run.sh', 'logo.png'].map((name) => `.agents/skills/main/${name}`);
  const skill = () =>
    built(
      { 'a.md': 'One.\n', 'run.sh': 'one\ntwo\nthree\n', 'logo.png': Buffer.from([0x89, 0, 0xff]) },
      { list: ['a.md'], agent: 'description: Helps\ntargets: { skill: { files: [run.sh, logo.png] } }' },
    );

  test('is copied back byte for byte', () => {
    const bytes = Buffer.from([0x89, 1, 0xfe, 13, 10]);
    const app = skill().write({ [IMAGE]: bytes });
    expect(app.json('pull').written).toEqual(['sources/logo.png']);
    expect(['sources/logo.png', IMAGE].map((name) => readFileSync(app.build().path(name)))).toEqual([bytes, bytes]);
  });

  test('is merged with an edit of its source', () => {
    const app = skill().edit(SCRIPT, 'one', '{{ONE}}').edit('sources/run.sh', 'three', '3');
    expect(app.json('pull').status).toBe(0);
    expect(app.build().read(SCRIPT)).toBe('{{ONE}}\ntwo\n3\n');
  });
});

test('a managed block that has lost its markers is refused', () => {
  const app = built({ 'a.md': 'One.\n' }, { agent: 'targets: { agents-md: { managed: true } }' });
  expect(refused(app.write({ [AGENTS]: 'One, edited.\n' }))).toMatchObject([{ code: 'edit-unmapped', file: AGENTS }]);
});
