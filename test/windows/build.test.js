import assert from 'node:assert/strict';
import { closeSync, openSync } from 'node:fs';
import { test } from 'node:test';
import { Project, REPOSITORY } from '../support/project-folder.js';
import { assertFields, LOCK, MANIFEST, project, SAMPLE, SAMPLE_PROMPT, withCrlf } from './support.js';

const OUTPUT = 'dist/coder/system_prompt.md';

test('the example passes as Linux built it, and builds to the same bytes', () => {
  const repository = new Project(REPOSITORY);
  const app = project({ [MANIFEST]: repository.read(MANIFEST), [LOCK]: repository.read(LOCK) });
  for (const folder of ['sources', 'dist']) app.inside(folder).write(repository.inside(folder).contents());
  const before = app.contents();
  assertFields(app.json('check', '--strict'), { status: 0, codes: [] });
  app.remove('dist').remove(LOCK).build('--strict');
  assert.deepEqual(app.contents(), before);
});

test('build, edit, check and build again', () => {
  const app = project(SAMPLE);
  assert.ok(app.json('build').written.includes(OUTPUT));
  assert.equal(app.prompt('coder'), SAMPLE_PROMPT);
  assertFields(app.json('build'), { status: 0, written: [] });
  app.edit('sources/parts/care.md', 'careful', 'patient');
  assertFields(app.json('check'), { status: 1 });
  assert.match(app.run('diff').stdout, /\[-careful\.?-\]\{\+patient\.?\+\}/);
  assert.match(app.build().prompt('coder'), /patient/);
  assertFields(app.inside('sources/core').json('check'), { status: 0, codes: [] });
});

test("a dropped agent's files and folder go", () => {
  const app = project(SAMPLE).build().edit(MANIFEST, 'coder', 'writer');
  assert.ok(app.json('build').removed.includes(OUTPUT));
  assert.deepEqual([app.has('dist/coder'), app.prompt('writer')], [false, SAMPLE_PROMPT]);
});

test('a hand edit is refused, and --force keeps a copy', () => {
  const app = project(SAMPLE).build().edit(OUTPUT, 'short', 'long');
  assertFields(app.json('build'), { status: 1, codes: ['output-modified'] });
  assertFields(app.json('build', '--force'), { status: 0 });
  assert.equal(app.prompt('coder'), SAMPLE_PROMPT);
  assert.ok(Object.values(app.inside('.promptc').contents()).includes(SAMPLE_PROMPT.replace('short', 'long')));
});

test('a checkout in which git made every line end CRLF passes check', () => {
  const checkout = project(withCrlf(project(SAMPLE).build().contents()));
  assertFields(checkout.json('check', '--strict'), { status: 0, codes: [] });
  assertFields(checkout.json('build', '--frozen'), { status: 0, backups: [] });
});

test('files as Notepad and PowerShell save them give the same prompt', () => {
  const files = withCrlf(SAMPLE);
  const app = project(files).write({
    [MANIFEST]: `\ufeff${files[MANIFEST]}`,
    'sources/parts/care.md': Buffer.from(`\ufeff${files['sources/parts/care.md']}`, 'utf16le'),
  });
  assert.equal(app.build('--strict').prompt('coder'), SAMPLE_PROMPT);
});

test('a diagnostic names its file and line', () => {
  const app = project(SAMPLE).edit('sources/core/2-rules.md', 'short', '{file:absent.md}');
  assertFields(app.json('build').diagnostics[0], { file: 'sources/core/2-rules.md', line: 3 });
  assert.match(app.run('build').stderr, /sources\/core\/2-rules\.md:3:14/);
  assert.match(app.run('build', '--format=github').stdout, /file=sources\/core\/2-rules\.md,line=3/);
});

test('--config takes any spelling of the folder, from another drive too', () => {
  const app = project(SAMPLE).build();
  const before = app.contents();
  const spellings = [
    app.folder.toLowerCase(),
    app.folder.replaceAll('\\', '/'),
    `\\\\?\\${app.folder}`,
    app.path(MANIFEST),
  ];
  for (const config of spellings) {
    const result = app.json('build', '--config', config, { cwd: import.meta.dirname });
    assertFields(result, { status: 0, codes: [], written: [], removed: [] });
  }
  assert.deepEqual(app.contents(), before);
});

test('no path in a source reaches out of the project', () => {
  const outer = project({ 'private.md': 'Private.\n' });
  const app = outer.inside('app').write(SAMPLE).build();
  for (const path of [
    '..\\..\\..\\private.md',
    outer.path('private.md'),
    outer.path('private.md').replaceAll('\\', '/'),
  ]) {
    assertFields(app.write({ 'sources/parts/care.md': `{file:${path}}\n` }).json('build'), { status: 1, written: [] });
    const manifest = `${SAMPLE[MANIFEST]}outDir: '${path.replace('private.md', 'out').replace('..\\..\\', '')}'\n`;
    assertFields(app.write({ ...SAMPLE, [MANIFEST]: manifest }).json('build'), { status: 1, written: [] });
    app.write(SAMPLE);
  }
});

test('an output that another program holds open is an error that loses nothing', () => {
  const app = project(SAMPLE).build().edit('sources/parts/care.md', 'careful', 'patient');
  const reader = openSync(app.path(OUTPUT), 'r');
  const result = app.json('build');
  closeSync(reader);
  assertFields(result, { status: 2, codes: ['io-error'] });
  assert.match(result.diagnostics[0].help, /no other program holds it/);
  assert.equal(app.prompt('coder'), SAMPLE_PROMPT);
  assertFields(app.json('build'), { status: 0, backups: [] });
  assert.deepEqual(
    app.contents(),
    project(SAMPLE).edit('sources/parts/care.md', 'careful', 'patient').build().contents(),
  );
});
