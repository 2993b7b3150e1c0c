import { compile } from 'promptc';
import { expect, test } from 'vitest';
import { editToAllow } from '../../src/compiler/index.js';

const NOTE = '<!-- promptc: allow placeholder-undeclared -->';

function compiled(text, top = '', agents = 'a: { fragments: [a.md] }', files = {}) {
  return compile({ files: { 'prompts.config.yaml': `${top}\nagents: { ${agents} }`, 'sources/a.md': text, ...files } });
}

const marked = ({ diagnostics }) => diagnostics.map(({ excerpt: { text, start, end } }) => text.slice(start, end));

test.each([
  `${NOTE}\n{{one}}\nand {{two}}\n\n{{loud}}\n`,
  `{{loud}}\n\n${NOTE}\n\n{{one}}\n`,
  `{{loud}}\n${NOTE}\n- {{one}}\n- {{two}}\n`,
  `{{one}} ${NOTE}\n\n{{loud}}\n`,
  '<!-- promptc: allow hidden-character, placeholder-undeclared: the app fills it -->\n{{one}}\u202e\n\n{{loud}}\n',
  '<!-- promptc: allow hidden-character -->\n{{loud}}\n',
  `\`${NOTE}\`\n{{loud}}\n`,
])('a note allows its codes in one block: %j', async (text) => {
  expect(marked(await compiled(text))).toEqual(['{{loud}}']);
});

test('a warning that `rules` raises can be allowed, and an error cannot', async () => {
  expect((await compiled(`${NOTE}\n{{one}}\n`, 'rules: { placeholder-undeclared: error }')).ok).toBe(true);
  const text = '<!-- promptc: allow placeholder-unknown -->\n{{CDW}}\n';
  expect(marked(await compiled(text))).toEqual(['placeholder-unknown', '{{CDW}}']);
});

test('frontmatter allows a warning in its whole file, even one that no agent uses', async () => {
  const allow = (code) => `---\npromptc: { allow: [${code}] }\n---\n{{one}}\n\n{{two}}\n`;
  const files = { 'sources/draft.md': allow('fragment-unused'), 'sources/old.md': 'Old.\n' };
  const { diagnostics } = await compiled(allow('placeholder-undeclared'), '', undefined, files);
  expect(diagnostics).toMatchObject([{ code: 'fragment-unused', file: 'sources/old.md' }]);
});

test("an agent's rules are inherited, and leave the other agents alone", async () => {
  const agents = `a: { fragments: [a.md], vars: { SPARE: x }, rules: { placeholder-undeclared: off, var-unused: off } },
    b: { extends: a }, c: { extends: a, rules: { placeholder-undeclared: error } },
    d: { fragments: [a.md] }`;
  const { diagnostics } = await compiled('{{one}}\n', '', agents);
  expect(diagnostics.map(({ code, severity, agents }) => `${severity} ${code} ${agents}`)).toEqual([
    'error placeholder-undeclared c',
    'warning placeholder-undeclared d',
  ]);
});

async function expectAllowed(text, offset) {
  const { at, text: inserted } = editToAllow({ path: 'a.md', text }, 'hidden-character', offset);
  const [before, after] = [
    await compiled(text),
    await compiled(text.slice(0, at.start) + inserted + text.slice(at.end)),
  ];
  expect([before.diagnostics.length, after.diagnostics.length]).toEqual([1, 0]);
  expect(after.agents[0].text).toBe(before.agents[0].text);
  expect(after.agents[0].text).toContain('\u202e');
}

test.each([
  'One\ntwo\u202e\n',
  '# Title\u202e\nText\n',
  '1. One\n2. Two\u202e\n',
  '> One\n>\n> Two\u202e\n',
  '- Run:\n\n  ```\n  ${CWD}\u202e\n  ```\n',
  'Run:\n\n    ${CWD}\u202e\n',
])('the edit that allows a warning at its place leaves the prompt as it is: %j', (text) =>
  expectAllowed(text, text.indexOf('\u202e')),
);

test.each([
  'section: x',
  'promptc: { logic: prose }',
  'promptc:\n  logic: prose',
  'promptc:\n  allow: var-unused',
  'promptc: { allow: [] }',
  'promptc: { allow: [var-unused] }',
  'promptc:\n  allow:\n    - var-unused',
])('the edit that allows a warning in a file joins the frontmatter %j', (yaml) =>
  expectAllowed(`---\n${yaml}\n---\nHi\u202e\n`),
);
