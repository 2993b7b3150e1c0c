import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

/** One branch edits AGENTS.md by hand and the other its fragment, and git cannot merge the two. */
function merged(options, conflictStyle) {
  const app = project({
    [MANIFEST]: `agents:\n  a: { fragments: a.md, targets: { agents-md: { ${options} } } }\n`,
    'sources/a.md': 'Be short.\n\nOne.\n\nTwo.\n\nRun the tests.\n',
  });
  app.build().commit().git('checkout', '-b', 'by-hand');
  app.edit('AGENTS.md', 'Be short.', 'Be kind.').edit('AGENTS.md', 'tests.', 'tests.\nNever push.').commit();
  app.git('checkout', 'main');
  app.edit('sources/a.md', 'short', 'brief').build().commit();
  expect(() => app.git('-c', `merge.conflictStyle=${conflictStyle}`, 'merge', 'by-hand')).toThrow();
  return app;
}

test.each([
  ['managed: false', 'merge'],
  ['managed: true', 'diff3'],
])('a build names the hand-edited lines that it drops (%s, %s conflicts)', (options, conflictStyle) => {
  const app = merged(options, conflictStyle);
  const { status, backups } = app.json('build');
  expect([status, backups]).toMatchObject([0, [{ path: 'AGENTS.md', droppedLines: ['Never push.', 'Be kind.'] }]]);
  expect(app.read(backups[0].copy)).toContain('Be kind.');
});

test('a line that was moved into the fragment is not named, and `--quiet` hides none', () => {
  const app = merged('', 'merge').edit('sources/a.md', 'tests.', 'tests.\nNever push.');
  expect(app.run('build', '--quiet').stdout).toMatch(
    /^Saved a copy of AGENTS\.md .*\n.*dropped 1 line.*\n {2}- Be kind\.\n$/,
  );
});
