import { expect, it } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

it('numbers that JSON cannot hold are written the same with and without the cache', () => {
  const numbers = '{ bias: -0.0, all: [-0, 0, -1e-999, .inf, -.inf, .nan, 1e999, 12345678901234567890] }';
  const app = project({
    [MANIFEST]: `agents:\n  a:\n    fragments: a.md\n    targets: { opencode: { extra: ${numbers} } }\n`,
    'sources/a.md': 'one\n',
  }).build();
  const first = app.read('.opencode/agents/a.md');
  expect(first).toContain('bias: -0\n');
  // The manifest is unchanged, so this build takes it from the cache.
  expect(app.edit('sources/a.md', 'one', 'two').build().read('.opencode/agents/a.md')).toBe(
    first.replace('one', 'two'),
  );
});
