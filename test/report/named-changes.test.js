import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { REVIEW } from '../support/review-agent.js';

const wordsOf = ({ words }) => words.flatMap(({ kind, text }) => (kind === 'same' ? [] : `${kind} ${text.trim()}`));
const summary = ({ edits }) => edits.map((edit) => [`${edit.file}:${edit.line}`, edit.heading, ...wordsOf(edit)]);

describe.each([[['build']], [['diff', '--base', 'HEAD']]])('%s', (command) => {
  test("shows a schema's changed words under the schema's file", () => {
    const app = project(REVIEW).build().commit().edit('sources/read.json', '"string"', '"integer"');
    const result = app.json(...command);
    expect(summary(result)).toEqual([['sources/read.json:4', 'schema of read', 'removed string', 'added integer']]);
    expect(result.agents[0].changes).toMatchObject([{ section: 'tool:read', file: 'sources/read.json' }]);
  });

  test('shows a changed var once, by name, beside an edit of the same line', () => {
    const app = project({
      [MANIFEST]: 'vars:\n  PRODUCT: Forge\nagents:\n  a: { fragments: [a.md, b.md] }\n  b: { fragments: [b.md] }\n',
      'sources/a.md': 'You sell {{PRODUCT}}.\n\nPraise {{PRODUCT}} often.\n',
      'sources/b.md': 'Ask about {{PRODUCT}}s.\n',
    });
    const result = app
      .build()
      .commit()
      .edit(MANIFEST, 'Forge', 'Anvil')
      .edit('sources/a.md', 'often', 'once')
      .json(...command);
    expect(summary(result)).toEqual([
      [`${MANIFEST}:2`, 'var PRODUCT', 'removed Forge', 'added Anvil'],
      ['sources/a.md:3', undefined, 'removed often', 'added once'],
    ]);
    expect(result.edits[0].agents).toEqual(['a', 'b']);
  });
});

test('a pull-request comment starts with the change, and folds only the warnings that were there before', () => {
  const app = project({
    [MANIFEST]: 'agents: { a: { fragments: a.md, targets: [agents-md] } }\n',
    'sources/a.md': 'See [it](old.md).\n',
  });
  app.build().commit().write({ 'sources/a.md': 'Read [this](new.md).\n\nSee [it](old.md).\n' });
  const { stdout } = app.run('diff', '--base', 'HEAD', '--format', 'markdown');
  const order = [
    '## Prompts: 1 agent changed; 2 warnings',
    '+ Read [this]',
    '^',
    '1 warning from before this change',
    '--> sources/a.md:3',
  ];
  expect(order.map((text) => stdout.indexOf(text))).toSatisfy((places) =>
    places.every((at, index) => at > (places[index - 1] ?? -1)),
  );
});
