// Outside git, only the copy in .promptc/ can be the base of a merge.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildWith } from '../support/interfere.js';
import { MANIFEST, project } from '../support/project.js';
import { built } from './support.js';

const COPIES = '.promptc/prompts.outputs';

function threeAgents() {
  const fragments = { 'a.md': 'Größe 0 is here. 文\n', 'b.md': 'Two is here.\n', 'c.md': 'Three is here.\n' };
  const others = '  second: { fragments: [long.md, b.md] }\n  third: { fragments: [long.md, c.md] }\n';
  return built({ ...fragments, 'long.md': 'Be brief.\n'.repeat(50) }, { list: ['long.md', 'a.md'], agent: '', others });
}

/** Edits one end of a sentence in the output and the other in its source, and returns the merged source. */
function merged(app, agent, source, word) {
  app.edit(`dist/${agent}/system_prompt.md`, word, 'This').edit(`sources/${source}`, 'here', 'there');
  expect(app.json('pull')).toMatchObject({ status: 0, diagnostics: [] });
  return app.build().read(`sources/${source}`);
}

test('each output keeps its last text through many builds', () => {
  const app = threeAgents();
  for (let serial = 0; serial < 3; serial++) app.edit('sources/a.md', ` ${serial} `, ` ${serial + 1} `).build();
  expect(merged(app, 'main', 'a.md', 'Größe')).toBe('This 3 is there. 文\n');
  expect(merged(app, 'second', 'b.md', 'Two')).toBe('This is there.\n');
});

test('a text that returns to an earlier one is saved again', () => {
  const app = threeAgents().edit('sources/b.md', 'Two', 'II').build().edit('sources/b.md', 'II', 'Two').build();
  expect(merged(app, 'second', 'b.md', 'Two')).toBe('This is there.\n');
});

test("a build of one agent keeps the others' copies", () => {
  const app = threeAgents().edit('sources/b.md', 'Two', 'II').build('second');
  expect(merged(app, 'third', 'c.md', 'Three')).toBe('This is there.\n');
  expect(merged(app, 'second', 'b.md', 'II')).toBe('This is there.\n');
});

test('copies that were cut short are no base, until the next build', () => {
  const app = threeAgents();
  app.write({ [COPIES]: readFileSync(app.path(COPIES)).subarray(0, -5) });
  app.edit('sources/b.md', 'Two', 'II').build();
  expect(merged(app, 'second', 'b.md', 'II')).toBe('This is there.\n');
  app.write({ [COPIES]: readFileSync(app.path(COPIES)).subarray(0, 30) });
  app.edit('dist/main/system_prompt.md', 'Größe', 'This').edit('sources/a.md', 'here', 'there');
  expect(app.json('pull')).toMatchObject({ status: 1, codes: ['edit-unmapped'] });
});

test('a build restores lost copies, also after a build of one agent', () => {
  const app = threeAgents().remove(COPIES).edit('sources/b.md', 'Two', 'II').build('second').build();
  expect(merged(app, 'third', 'c.md', 'Three')).toBe('This is there.\n');
});

test('a text is saved by the build that writes it, though one that failed has recorded it', () => {
  const app = threeAgents().remove('dist/second').edit('sources/b.md', 'Two', 'II');
  const rules = [{ call: 'renameSync', path: 'second/system_prompt.md', code: 'EACCES' }];
  const failed = buildWith(app, rules);
  expect(failed.codes).toEqual(['io-error']);
  expect(merged(app.build(), 'second', 'b.md', 'II')).toBe('This is there.\n');
});

test('a side file that outgrows its copy is not merged against the old one', () => {
  const lines = (count) => Array.from({ length: count }, (_, index) => `Line ${index} of the reference.\n`).join('');
  const app = project({
    [MANIFEST]: `lock: paths\nagents:\n  a: { description: Does it, fragments: s/SKILL.md, targets: { skill: { files: "s/**" } } }`,
    'sources/s/SKILL.md': 'Skill.\n',
    'sources/s/other.txt': lines(2000),
    'sources/s/big.txt': lines(2000),
  }).build();
  app.write({ 'sources/s/big.txt': `${lines(3000)}Removed later.\n` }).build();
  app.edit('sources/s/big.txt', 'Removed later.\n', '').edit('.agents/skills/a/big.txt', 'Line 5 ', 'Row 5 ');
  expect(app.json('pull')).toMatchObject({ status: 1, codes: ['edit-unmapped'] });
  expect(app.read('sources/s/big.txt')).toBe(lines(3000));
});
