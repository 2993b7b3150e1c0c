import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFields, MANIFEST, project, withCrlf } from './support.js';

const FILES = {
  'AGENTS.md': '# Rules\n\nRun the tests.\n',
  'packages/api/AGENTS.md': '# API\n\nKeep it small.\n',
  '.claude/agents/reviewer.md': '---\nname: reviewer\ndescription: Reviews code\n---\n\nYou review.\n',
};

for (const [name, files] of Object.entries({ LF: FILES, CRLF: withCrlf(FILES) })) {
  test(`files with ${name} are adopted as they are, and an edit is pulled back`, () => {
    const app = project(files);
    assertFields(app.json('adopt', '.'), { status: 0 });
    assertFields(app.build().contents(), files);
    assert.doesNotMatch(app.read(MANIFEST), /\\/);

    const edited = app.edit('packages/api/AGENTS.md', 'small', 'tiny').read('packages/api/AGENTS.md');
    assertFields(app.json('pull', 'packages\\api\\AGENTS.md'), { status: 0 });
    assert.equal(app.build().read('packages/api/AGENTS.md'), edited);
    assertFields(app.json('check'), { status: 0 });
  });
}

test('lint finds a link that works only because the disk ignores case, and fixes it', () => {
  const app = project({ 'AGENTS.md': 'Follow [the style](docs/style.md).\n', 'docs/Style.md': 'Tabs.\n' });
  assertFields(app.json('lint'), { codes: ['link-broken'] });
  assertFields(app.json('lint', '--fix'), { codes: [] });
  assert.equal(app.read('AGENTS.md'), 'Follow [the style](docs/Style.md).\n');
});
