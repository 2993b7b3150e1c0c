import { expect, test } from 'vitest';
import { MANIFEST } from '../support/project.js';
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
  const agents = range(400).map((index) => `  ${'n'.repeat(50)}${index}: { fragments: rules.md }`);
  const app = builtProject().write({ [MANIFEST]: `agents:\n${agents.join('\n')}` });
  const { stdout } = app.run('diff', '--format', 'markdown');
  expect(Buffer.byteLength(stdout)).toBeLessThan(65_536);
  expect(stdout).toContain(`Cut to fit a GitHub comment:** ${402 - stdout.match(/^\| `.* \|$/gm).length} agents.`);
});
