// Windows and macOS take names that differ only in case for one file.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFields, changeCase, LOCK, MANIFEST, project } from './support.js';

const manifest = ({ agent = 'coder', fragment = 'core/rules.md', path = 'docs/agents.md', out = 'dist' } = {}) => ({
  [MANIFEST]: `outDir: ${out}\nagents:\n  ${agent}:\n    description: Writes code\n    fragments: [${fragment}]
    targets: { module: {}, agents-md: { path: ${path} } }\n`,
});
const RULES = { 'sources/core/rules.md': 'Be brief.\n' };

/** The project must end as a fresh one would, with each name in its new case, or a checkout on Linux would fail. */
function assertBuildsAsNew(app, files) {
  assertFields(app.json('build'), { status: 0, backups: [] });
  assert.deepEqual(app.contents(), project(files).build().contents());
  assertFields(app.json('check'), { status: 0 });
}

for (const [name, change] of Object.entries({
  'an agent': { agent: 'Coder' },
  "an output's name": { path: 'docs/AGENTS.md' },
  "an output's folder": { path: 'Docs/agents.md' },
  'the out folder': { out: 'Dist' },
})) {
  test(`a case-only rename of ${name}`, () => {
    const app = project({ ...manifest(), ...RULES }).build();
    assertBuildsAsNew(app.write(manifest(change)), { ...manifest(change), ...RULES });
  });
}

test('a case-only rename of an agent, with an edit and without the write record', () => {
  const files = { ...manifest({ agent: 'Coder' }), 'sources/core/rules.md': 'Be kind.\n' };
  const app = project({ ...manifest(), ...RULES }).build();
  assertBuildsAsNew(app.remove('.promptc').write(files), files);
});

test('a case-only rename of a fragment is an error until the manifest follows, as on Linux', () => {
  const app = project({ ...manifest(), ...RULES }).build();
  assertFields(app.json('build'), { written: [] });
  changeCase(app, 'sources/core/rules.md', 'sources/core/Rules.md');
  const { status, diagnostics } = app.json('build');
  assert.equal(status, 1);
  assert.match(diagnostics[0].help, /core\/Rules\.md/);
  const renamed = manifest({ fragment: 'core/Rules.md' });
  assertBuildsAsNew(app.write(renamed), { ...renamed, 'sources/core/Rules.md': 'Be brief.\n' });
});

test('a glob follows a case-only rename of a fragment', () => {
  const app = project({ ...manifest({ fragment: 'core/*.md' }), ...RULES }).build();
  changeCase(app, 'sources/core/rules.md', 'sources/core/Rules.md');
  assert.match(app.build().read(LOCK), /core\/Rules\.md/);
});

test('two agents whose names differ only in case are refused', () => {
  const agents = 'agents:\n  coder: { fragments: core/rules.md }\n  Coder: { fragments: core/rules.md }\n';
  assertFields(project({ [MANIFEST]: agents, ...RULES }).json('build'), { status: 1, written: [] });
});

for (const path of ['Sources/Core/RULES.md', 'PROMPTS.config.yaml', 'PROMPTS.lock.json']) {
  test(`an output cannot replace one of the project's files as ${path}`, () => {
    const files = { ...manifest({ path }), ...RULES };
    const app = project(files);
    assertFields(app.json('build', '--force'), { status: 1, codes: ['output-conflict'] });
    assert.deepEqual(app.contents(), files);
  });
}

test('a former output that is now a source under another case is kept', () => {
  const app = project({ ...manifest({ path: 'Sources/copy.md' }), ...RULES }).build();
  assertFields(app.write(manifest({ fragment: 'copy.md' })).json('build'), { status: 0, removed: [] });
  assert.equal(app.read('sources/copy.md'), 'Be brief.\n');
});
