import { describe, expect, test } from 'vitest';
import { AGENTS, append, built, pulled, refused } from './support.js';

const MOVE = expect.stringContaining("move it into a part of the output that is the agent's own");

test('a section added after appended text is refused with a way to keep it to one file', () => {
  const app = built(
    { 'a.md': 'One.\n', 'shared.md': 'Shared.\n' },
    { list: ['a.md'], top: 'append: [shared.md]', others: '  other: { fragments: [] }\n' },
  );
  expect(refused(append(app, AGENTS, '\nMine.\n'))).toMatchObject([{ code: 'edit-shared', help: MOVE }]);
  expect(pulled(app.write({ [AGENTS]: 'One.\n\nMine.\n\nShared.\n' }))).toEqual({ 'a.md': 'One.\n\nMine.\n' });
});

test('text appended for one target is reported with the file that it changes', () => {
  const app = built({ 'a.md': 'One.\n' })
    .write({ 'sources/shared.md': 'Shared.\n' })
    .edit('prompts.config.yaml', 'agents:', 'append: [{ path: shared.md, when: { target: agents-md } }]\nagents:');
  expect(app.run('diff').stdout).toMatch(/added +sources\/shared.md.*\n +changed +AGENTS.md\n/);
});

describe('text from a package', () => {
  const FILE = 'node_modules/rules/shared.md';
  const withPackage = () =>
    built({ 'a.md': 'One.\n' })
      .write({ 'node_modules/rules/package.json': '{ "name": "rules" }', [FILE]: 'Shared.\n' })
      .edit('prompts.config.yaml', 'agents:', 'sources: ["npm:rules", sources]\nappend: [shared.md]\nagents:')
      .build();

  test('is not edited, even with --shared, and no other edit is written', () => {
    const app = withPackage().edit(AGENTS, 'One', '1').edit(AGENTS, 'Shared', 'Mine');
    expect(refused(app, '--shared')).toMatchObject([{ code: 'path-outside', file: FILE, help: MOVE }]);
    expect(app.read(FILE)).toBe('Shared.\n');
  });

  test('that was upgraded is merged with an edit of other text', () => {
    const app = withPackage().edit(AGENTS, 'One', '1').edit(FILE, 'Shared', 'Newer');
    expect(app.json('pull').written).toEqual(['sources/a.md']);
    expect(app.build().read(AGENTS)).toBe('1.\n\nNewer.\n');
  });
});
