import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFields, LOCK, MANIFEST, project, withCrlf } from './support.js';

const FILES = {
  '.claude/agents/reviewer.md':
    '---\nname: reviewer\ndescription: Reviews code\n---\n\nYou review.\n\n## Rules\n\nBe kind.\n',
  '.cursor/rules/style.mdc': '---\ndescription: Style\nglobs: src/**/*.ts\nalwaysApply: false\n---\n\nUse tabs.\n',
  'prompts/helper.md': '# Helper\n\nYou help.\n',
};

for (const [name, spell] of Object.entries({
  'with backslashes': (_app, path) => `.\\${path.replaceAll('/', '\\')}`,
  'in full': (app, path) => app.path(path),
  'with the drive in lower case': (app, path) => app.path(path).replace(/^./, (drive) => drive.toLowerCase()),
  'in another case': (app, path) => app.path(path).replace('promptc (', 'PROMPTC ('),
})) {
  test(`import takes paths ${name}`, () => {
    const [app, plain] = [project(FILES), project(FILES)];
    assertFields(app.json('import', ...Object.keys(FILES).map((path) => spell(app, path))), { status: 0 });
    plain.run('import', ...Object.keys(FILES));
    assert.deepEqual(app.contents(), plain.contents());
  });
}

test('imported folders build back to the same files, and no stored path has a backslash', () => {
  const app = project(FILES);
  assertFields(app.json('import', '.claude\\agents', '.cursor\\', 'prompts\\helper.md'), { status: 0 });
  assertFields(app.json('build'), { status: 0, backups: [] });
  assertFields(app.contents(), FILES);
  assert.equal(app.prompt('helper'), FILES['prompts/helper.md']);
  assert.doesNotMatch(app.read(MANIFEST) + app.read(LOCK), /\\(?!n)/);
});

test('files with CRLF give the same prompts', () => {
  const app = project(withCrlf(FILES));
  assertFields(app.json('import', ...Object.keys(FILES)), { status: 0 });
  assert.equal(app.build().prompt('reviewer'), 'You review.\n\n## Rules\n\nBe kind.\n');
  assertFields(app.json('check'), { status: 0 });
});

test('adopted files with CRLF build back to the same bytes', () => {
  const files = withCrlf({ ...FILES, 'web/AGENTS.md': 'Test.\n' });
  const app = project(files);
  const { adopted } = app.json('adopt', '.');
  assert.equal(adopted.length, 3);
  for (const { path } of adopted) app.remove(path);
  assertFields(app.build().contents(), files);
  assertFields(app.json('lint', 'web\\AGENTS.md'), { status: 0, checked: ['web/AGENTS.md'] });
});

test('a prompt outside the project can be imported', () => {
  const app = project();
  assertFields(app.json('import', project(FILES).path('prompts/helper.md')), { status: 0 });
  assert.equal(app.build().prompt('helper'), FILES['prompts/helper.md']);
});
