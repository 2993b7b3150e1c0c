import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { builtProject, TWO_AGENTS } from '../support/samples.js';

/** A project beside a folder that it must not touch. */
function besideSecrets(files = {}, links = {}) {
  const outer = project({ 'outside/secret.md': 'TOP SECRET\n' });
  const app = outer.inside('app').write({ ...TWO_AGENTS, ...files });
  for (const [name, target] of Object.entries(links)) symlinkSync(target, app.path(name));
  const expectRefusal = (code = 'path-outside') => {
    const result = app.json('build', '--force');
    expect([result.status, result.codes]).toEqual([1, expect.arrayContaining([code])]);
    expect(JSON.stringify(result)).not.toContain('TOP SECRET');
    expect(outer.inside('outside').contents()).toEqual({ 'secret.md': 'TOP SECRET\n' });
  };
  return { app, outer, expectRefusal };
}

const listing = (fragments) => ({ [MANIFEST]: `agents: { a: { fragments: "${fragments}" } }` });

describe('reads stay inside', () => {
  test.each([
    '../../outside/secret.md',
    '../../outside/*.md',
    '..\\\\..\\\\outside\\\\secret.md',
    'x/../../../outside/secret.md',
  ])('%s', (path) => {
    besideSecrets(listing(path)).expectRefusal();
  });

  test('an absolute path, in the manifest or an include', () => {
    const { app, outer, expectRefusal } = besideSecrets();
    app.write({ 'sources/rules.md': `{file:${outer.path('outside/secret.md')}}` });
    expectRefusal();
    app.write(listing(outer.path('outside/secret.md')));
    expectRefusal();
  });

  test('an include', () => besideSecrets({ 'sources/rules.md': '{file:../../outside/secret.md}' }).expectRefusal());

  test("git's own files", () =>
    besideSecrets({ '.git/config': 'TOP SECRET', 'sources/rules.md': '{file:../.git/config}' }).expectRefusal());

  test.each([
    ['x.md', { 'sources/x.md': '../../outside/secret.md' }],
    ['*.md', { 'sources/x.md': '../../outside/secret.md' }],
    ['x/secret.md', { 'sources/x': '../../outside' }],
    ['**/*.md', { 'sources/x': '../../outside' }],
  ])('%s through a link', (path, links) => besideSecrets(listing(path), links).expectRefusal());

  test('the default sources, or the manifest, as a link', () => {
    const { app, expectRefusal } = besideSecrets(listing('secret.md'));
    symlinkSync('../outside', app.remove('sources').path('sources'));
    expectRefusal();
    symlinkSync('../outside/secret.md', app.remove(MANIFEST).path(MANIFEST));
    expectRefusal();
  });

  test('but a declared layer may be anywhere', () => {
    const { app } = besideSecrets({ [MANIFEST]: 'sources: ../outside\nagents: { a: { fragments: secret.md } }' });
    expect(app.build().prompt('a')).toBe('TOP SECRET\n');
  });

  test('and links inside are followed, loops without a hang', () => {
    const links = {
      'sources/linked': '../shared',
      'sources/twin': '../shared',
      'shared/up': '../sources',
      'shared/self': '.',
      'sources/x.md': 'y.md',
      'sources/y.md': 'x.md',
    };
    const { app } = besideSecrets({ ...listing('**/*.md'), 'shared/tone.md': 'Tone.' }, links);
    expect(
      app
        .build()
        .prompt('a')
        .match(/Tone|Identity|Rules/g),
    ).toEqual(['Identity', 'Tone', 'Rules']);
  });
});

describe('writes stay inside', () => {
  test.each([
    'outDir: ../outside\nagents: { a: { fragments: rules.md } }',
    'outDir: .git\nagents: { a: { fragments: rules.md } }',
    'root: ..\nagents: { a: { fragments: rules.md, targets: agents-md } }',
    'agents: { a: { fragments: rules.md, targets: { agents-md: { path: ../outside/secret.md } } } }',
    'agents: { a: { fragments: rules.md, targets: { agents-md: { path: .GIT/hooks/pre-commit } } } }',
  ])('%s', (manifest) => besideSecrets({ [MANIFEST]: manifest }).expectRefusal());

  test.each([
    [{ dist: '../outside' }],
    [{ 'dist/a/system_prompt.md': '../../../outside/secret.md' }],
    [{ 'dist/a/system_prompt.md': '../../../outside/not-yet.md' }],
    [{ [LOCK]: '../outside/secret.md' }],
  ])('through the link %j', (links) =>
    besideSecrets('dist' in links ? {} : { 'dist/a/keep': '' }, links).expectRefusal(),
  );

  test.each(['sources/rules.md', MANIFEST, LOCK, '.promptc/x', 'sources'])('and never replace %s', (path) => {
    const manifest = `agents: { a: { fragments: rules.md, targets: { agents-md: { path: ${path} } } } }`;
    besideSecrets({ [MANIFEST]: manifest }).expectRefusal('output-conflict');
  });

  test('when .promptc is a link', () => {
    const { app, outer } = besideSecrets({}, { '.promptc': '../outside' });
    expect(app.json('build').status).toBe(0);
    expect(app.edit('dist/a/system_prompt.md', 'short', 'mine').json('build', '--force').codes).toEqual(['io-error']);
    expect(Object.keys(outer.inside('outside').contents())).toEqual(['secret.md']);
  });

  test('the git work tree, which may be above the manifest', () => {
    const repository = project().commit();
    repository
      .inside('prompts')
      .write({ ...TWO_AGENTS, [MANIFEST]: 'root: ..\nagents: { a: { fragments: "*.md", targets: agents-md } }' })
      .build();
    expect(repository.read('AGENTS.md')).toContain('# Rules');
  });
});

describe('a tampered lock', () => {
  /** Claims these paths for a removed agent, with the hash of rules.md's text. */
  function claim(app, paths) {
    const lock = JSON.parse(app.read(LOCK));
    lock.agents.gone = {
      ...lock.agents.b,
      outputs: paths.map((path) => ({ path, hash: lock.agents.b.outputs[0].hash })),
    };
    return app.write({ [LOCK]: JSON.stringify(lock) });
  }
  const text = TWO_AGENTS['sources/rules.md'];

  test('deletes nothing outside the project, in .git, or among the inputs', () => {
    const { app, outer } = besideSecrets({ '.git/x': text, '../outside/x': text }, { link: '../outside' });
    const result = claim(app.build(), [
      '../outside/x',
      outer.path('outside/x'),
      'link/x',
      '.git/x',
      'sources/rules.md',
      'a\0b',
    ]).json('build');
    expect(result).toMatchObject({ status: 0, removed: [] });
    expect([outer.read('outside/x'), app.read('.git/x'), app.read('sources/rules.md')]).toEqual([text, text, text]);
  });

  test('cannot make a file inside be lost', () => {
    const app = claim(builtProject({ 'notes.md': text }), ['notes.md']);
    expect(app.read(app.json('build').backups[0].copy)).toBe(text);
  });
});

test.runIf(process.platform === 'linux')('where case matters, an output may differ from a source only in case', () => {
  const app = project({
    [MANIFEST]: 'agents: { a: { fragments: agents.md, targets: { agents-md: { path: sources/AGENTS.md } } } }',
    'sources/agents.md': 'One.\n',
  });
  app.build().write({ 'sources/agents.md': 'Two.\n' }).build();
  expect([app.read('sources/agents.md'), app.read('sources/AGENTS.md')]).toEqual(['Two.\n', 'Two.\n']);
});
