// Outside git, only the copy in .promptc/ can be the base of a merge.
import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { built } from './support.js';

const COPIES = '.promptc/prompts.outputs';

function threeAgents() {
  const fragments = { 'a.md': 'Größe 0 is here. 文\n', 'b.md': 'Two is here.\n', 'c.md': 'Three is here.\n' };
  const others = '  second: { fragments: b.md }\n  third: { fragments: c.md }\n';
  return built(fragments, { list: ['a.md'], agent: '', others });
}

/** Edits one end of a sentence in the output and the other in its source, and returns the merged source. */
function merged(app, agent, source, word) {
  app.edit(`dist/${agent}/system_prompt.md`, word, 'This').edit(`sources/${source}`, 'here', 'there');
  expect(app.json('pull')).toMatchObject({ status: 0, diagnostics: [] });
  return app.build().read(`sources/${source}`);
}

test('each output keeps its last text through many builds, and the copies stay small', () => {
  const app = threeAgents();
  const { size } = statSync(app.path(COPIES));
  for (let serial = 0; serial < 20; serial++) app.edit('sources/a.md', ` ${serial} `, ` ${serial + 1} `).build();
  expect(statSync(app.path(COPIES)).size).toBeLessThan(4 * size);
  expect(merged(app, 'main', 'a.md', 'Größe')).toBe('This 20 is there. 文\n');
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

test('a copy that was cut short is no base, and spoils no other', () => {
  const app = threeAgents();
  app.write({ [COPIES]: readFileSync(app.path(COPIES)).subarray(0, -5) });
  app.edit('sources/b.md', 'Two', 'II').build();
  expect(merged(app, 'second', 'b.md', 'II')).toBe('This is there.\n');
  app.write({ [COPIES]: readFileSync(app.path(COPIES)).subarray(0, 30) });
  app.edit('dist/main/system_prompt.md', 'Größe', 'This').edit('sources/a.md', 'here', 'there');
  expect(app.json('pull')).toMatchObject({ status: 1, codes: ['edit-unmapped'] });
});

test('the next build that writes restores copies that were lost', () => {
  const app = threeAgents().remove(COPIES).edit('sources/b.md', 'Two', 'II').build();
  expect(merged(app, 'third', 'c.md', 'Three')).toBe('This is there.\n');
});
