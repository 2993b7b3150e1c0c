import { expect, test } from 'vitest';
import { CURSOR } from '../support/editor.js';
import { MANIFEST } from '../support/project.js';
import { editing, FILES } from './helpers.js';

const LOOP = '{% for s in SKILLS %}\n';

/** What is typed, the label to choose, the text that gives, and labels that must not be offered. */
const IN_A_FRAGMENT = [
  ['😀 {{PR‸', 'PRODUCT', '😀 {{PRODUCT}}', ['SKILLS', 'has_git']],
  ['{{‸}} x', 'TICKET', '{{TICKET}} x'],
  ['{{‸}', 'CWD', '{{CWD}}'],
  ['<<TI‸CK>>', 'TICKET', '<<TICKET>>'],
  ['{file:../sh‸', '../shared/tone.md', '{file:../shared/tone.md}', ['identity.md']],
  ['{file:‸}', 'git.md', '{file:git.md}'],
  ['{% ‸ %}', 'if', '{% if %}', ['endif', 'endfor']],
  ['{% if has_git %}\n{% e‸ %}', 'endif', '{% if has_git %}\n{% endif %}', ['endfor']],
  [`${LOOP}{% ‸}`, 'endfor', `${LOOP}{% endfor %}`],
  ['{% if not h‸ %}', 'has_git', '{% if not has_git %}', ['loop.first']],
  ['{% if has_git a‸', 'and', '{% if has_git and', ['has_git']],
  ['{% if model == "‸" %}', 'gpt-5', '{% if model == "gpt-5" %}', ['bash']],
  ['{% if model in ["claude", "g‸', 'gpt-5', '{% if model in ["claude", "gpt-5'],
  ['{% if target != "‸"', 'cursor', '{% if target != "cursor"'],
  ['{% if model == "claude" and "‸" in tools %}', 'bash', '{% if model == "claude" and "bash" in tools %}', ['gpt-5']],
  ['{% for x in ‸ %}', 'SKILLS', '{% for x in SKILLS %}', ['PRODUCT']],
  [`${LOOP}{{s.‸}}`, 's.path', `${LOOP}{{s.path}}`],
  [`${LOOP}{% if s.n‸`, 's.name', `${LOOP}{% if s.name`],
  ['{% for t in tools %}{{‸', 't.summary', '{% for t in tools %}{{t.summary}}'],
  [`${LOOP}{% endfor %}{{‸`, 'PRODUCT', `${LOOP}{% endfor %}{{PRODUCT}}`, ['s.name']],
  ['Run `b‸', 'bash', 'Run `bash`'],
  ['<!-- promptc: allow cache‸ -->', 'cache-prefix', '<!-- promptc: allow cache-prefix -->'],
  ['---\nwh‸\n---\n', 'when', '---\nwhen: \n---\n'],
  ['---\r\nwhen: h‸\r\n---\r\n', 'has_git', '---\r\nwhen: has_git\r\n---\r\n'],
];

/** Each stands at the end of the manifest, in the agent `reviewer`. */
const IN_THE_MANIFEST = [
  ['    bud‸', 'budget', '    budget: ', ['extends']],
  ['    ‸', 'fragments', '    fragments: '],
  ['tok‸', 'tokenizer', 'tokenizer: ', ['agents']],
  ['tokenizer: ‸', 'cl100k_base', 'tokenizer: cl100k_base'],
  ['    tr‸m: true', 'trim', '    trim: true'],
  ['    trim: ‸', 'false', '    trim: false'],
  ['    fragments:\n      - shared/t‸', 'shared/tone.md', '    fragments:\n      - shared/tone.md'],
  ['    fragments: [core/git.md, "‸', 'shared/tone.md', '    fragments: [core/git.md, "shared/tone.md'],
  ['    fragments: { path: a.md, wh‸ }', 'when', '    fragments: { path: a.md, when:  }', ['path']],
  ['    fragments: { path: a.md, when: [‸] }', 'has_git', '    fragments: { path: a.md, when: [has_git] }'],
  ['    fragments: { when: { model: ‸ } }', 'claude', '    fragments: { when: { model: claude } }'],
  ['    tools: [‸]', 'bash', '    tools: [bash]'],
  ['    omit: ‸', 'skills', '    omit: skills'],
  ['    targets: [cl‸]', 'claude-code', '    targets: [claude-code]'],
  ['    targets: { claude-code: { memory: ‸ } }', 'project', '    targets: { claude-code: { memory: project } }'],
  ['    description: "For {{P‸"', 'PRODUCT', '    description: "For {{PRODUCT}}"'],
  ['  third:\n    extends: ‸', 'base', '  third:\n    extends: base', ['true']],
  ['sources: so‸', 'sources', 'sources: sources', ['README.md']],
];

async function expectCompletions(editor, name, lead, cases) {
  for (const [typed, label, result, unwanted = []] of cases) {
    editor.setText(name, lead + typed.replace(CURSOR, ''));
    const items = await editor.ask('completion', name, lead + typed);
    const labels = items.map((item) => item.label);
    expect(labels, typed).toContain(label);
    expect(
      labels.filter((each) => unwanted.includes(each)),
      typed,
    ).toEqual([]);
    editor.apply({ changes: { [editor.uri(name)]: [items[labels.indexOf(label)].textEdit] } });
    expect(editor.text(name).slice(lead.length)).toBe(result);
  }
}

test('a fragment completes names, tags and includes, and prose completes nothing', async () => {
  const { editor } = await editing();
  await expectCompletions(editor, 'sources/core/identity.md', '', IN_A_FRAGMENT);
  expect(await editor.ask('completion', 'sources/core/git.md', 'Commit ‸')).toEqual([]);
  expect(await editor.ask('completion', 'sources/core/git.md', '`bash`‸')).toEqual([]);
  expect(await editor.ask('completion', 'README.md', '{{‸')).toEqual([]);
});

test('the manifest completes keys, paths, names and values, also while it is not valid YAML', async () => {
  const { editor } = await editing();
  await editor.settled();
  await expectCompletions(editor, MANIFEST, FILES[MANIFEST], IN_THE_MANIFEST);
  const items = await editor.setText(MANIFEST, '').ask('completion', MANIFEST, CURSOR);
  expect(items.find(({ label }) => label === 'outDir').documentation).toContain('system_prompt.md');
});
