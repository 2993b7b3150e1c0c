import { build, check } from 'promptc';
import { expect, test } from 'vitest';
import { MANY_AGENTS } from '../support/many-agents.js';
import { LOCK, MANIFEST, project } from '../support/project.js';

async function compiledBy(command, { folder }) {
  const names = new Set();
  await command({ config: folder, onProgress: (activity) => names.add(/^compiling (\S+)/.exec(activity)?.[1]) });
  return [...names].filter(Boolean);
}

const ALL = ['app', 'repo', 'lead', 'pdf', 'plain'];

test.each([
  ['nothing', () => {}, []],
  ['a fragment', (app) => app.edit('sources/plain.md', 'Plain', 'Simple'), ['plain']],
  [
    'an include, also behind a flag that is off',
    (app) => app.edit('sources/part.md', 'A part', 'More'),
    ['app', 'repo'],
  ],
  ['a side file', (app) => app.edit('sources/pdf/notes.txt', 'Notes', 'More'), ['pdf']],
  ["a case's values", (app) => app.edit('sources/one.json', '1', '2'), ['app']],
  // The advice for repo's broken link looks through every folder.
  ['a file that a glob matches', (app) => app.write({ 'sources/rules/2.md': 'Two.\n' }), ['app', 'repo']],
  ['an output', (app) => app.remove('dist/plain/system_prompt.md'), ['plain']],
  ["one agent's entry", (app) => app.edit(MANIFEST, 'description: Leads', 'description: Leads the team'), ['lead']],
  ["a parent's entry", (app) => app.edit(MANIFEST, 'target: agents-md }', 'target: claude-code }'), ['repo', 'lead']],
  ['a setting at the top', (app) => app.edit(MANIFEST, 'TEAM: core', 'TEAM: docs'), ALL],
  ['the lock', (app) => app.remove(LOCK), ALL],
])('a change of %s compiles only the agents that it reaches', async (_name, change, reached) => {
  const app = project(MANY_AGENTS);
  await build({ config: app.folder });
  change(app);
  expect([await compiledBy(check, app), await compiledBy(build, app), await compiledBy(build, app)]).toEqual([
    reached,
    reached,
    [],
  ]);
});

test("an agent that is not compiled keeps its warnings, and the last build's texts", async () => {
  const app = project(MANY_AGENTS);
  const { diagnostics } = await build({ config: app.folder });
  expect(diagnostics.map(({ code }) => code)).toEqual(['link-broken']);
  const later = await build({ config: app.edit('sources/plain.md', 'Plain', 'Simple').folder });
  expect([later.diagnostics, later.agents.length]).toEqual([diagnostics, ALL.length]);
  const { edits } = await build({ config: app.edit('sources/run.md', 'Runs', 'Starts').folder });
  expect(edits.map(({ file }) => file)).toEqual(['sources/run.md']);
});
