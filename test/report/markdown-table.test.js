import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { builtProject, range } from '../support/samples.js';

test.each([
  ['a|b', '`sources/a\\|b.md`'],
  ['`x` @someone <b>', '``sources/`x` @someone <b>.md``'],
  ['line\nbreak', '`sources/line\\u{a}break.md`'],
])('the file name %j stays text in its cell', (name, cell) => {
  const app = builtProject({ [MANIFEST]: 'agents: { a: { fragments: "*.md" } }' });
  const { stdout } = app.write({ [`sources/${name}.md`]: 'New.' }).run('diff', '--format', 'markdown');
  const row = stdout.split('\n').find((line) => line.startsWith('| `a`'));
  expect(row).toContain(`| added ${cell} +`);
  expect(row.split(/(?<!\\)\|/)).toHaveLength(9);
});

test('a table that is too long for a comment is cut between its rows', () => {
  const agents = range(80).map((index) => `  agent${index}: { fragments: "*.md" }`);
  const app = project(
    Object.fromEntries(range(5).map((index) => [`sources/${'n'.repeat(100)}${index}.md`, `${index}`])),
  );
  app.write({ [MANIFEST]: `agents:\n${agents.join('\n')}` });
  const { stdout } = app.run('diff', '--format', 'markdown');
  expect(Buffer.byteLength(stdout)).toBeLessThan(65_536);
  expect(stdout).toContain(`Cut to fit a GitHub comment:** ${80 - stdout.match(/^\| `.* \|$/gm).length} agents.`);
});
