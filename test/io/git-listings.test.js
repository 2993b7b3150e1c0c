import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { eventually, startWatching } from '../support/watching.js';

const NO_GIT = { env: { PATH: '' } };

function globbing(fragments = '[r/**]', more = {}, head = '') {
  return project({
    [MANIFEST]: `${head}agents: { a: { fragments: ${fragments} } }`,
    '.gitignore': '*.local.md\nprivate\nnode_modules\n',
    'sources/r/open.md': 'Open.\n',
    'sources/r/me.local.md': 'Mine.\n',
    ...more,
  }).commit();
}

describe('a glob', () => {
  test('passes over the files and folders that git ignores, and does not call them unused', () => {
    const app = globbing(undefined, { 'sources/r/private/deep/é.md': 'Deep.\n', 'sources/r/é.local.md': 'Accent.\n' });
    expect(app.build('--strict').prompt('a')).toBe('Open.\n');
  });

  test('takes an ignored file that is named outright, or tracked', () => {
    expect(globbing('[r/me.local.md, r/*.md]').build().prompt('a')).toBe('Mine.\n\nOpen.\n');
    const app = globbing().build();
    app.git('add', '--force', 'sources/r/me.local.md');
    expect(app.build().prompt('a')).toBe('Mine.\n\nOpen.\n');
  });

  test("follows a change of the rules, git's own list of exclusions included", () => {
    const app = globbing().write({ 'sources/r/new.md': 'New.\n' }).build().build();
    expect(app.prompt('a')).toContain('New.');
    expect(app.write({ '.git/info/exclude': 'new.md\n' }).build().prompt('a')).toBe('Open.\n');
  });

  test('follows a change of .gitignore while watching', async () => {
    const app = globbing();
    await startWatching(app);
    app.write({ '.gitignore': '' });
    await eventually(() => app.prompt('a')).toContain('Mine.');
  });

  test('says why it matches nothing, also where that is all that the layer holds', () => {
    const app = globbing().remove('sources/r/open.md').commit();
    expect(app.json('build').diagnostics).toMatchObject([
      { code: 'fragment-missing', help: expect.stringContaining('sources/r/me.local.md, since git ignores it') },
    ]);
  });

  test.each(['private', 'private/deep/down', 'npm:pack'])('takes all of %s, a layer that is ignored whole', (layer) => {
    const folder = layer.replace('npm:', 'node_modules/');
    const files = { [`${folder}/r/p.local.md`]: 'Packed.\n', [`${folder}/package.json`]: '{}' };
    expect(globbing(undefined, files, `sources: ["${layer}", sources]\n`).build().prompt('a')).toBe(
      'Open.\n\nPacked.\n',
    );
  });

  test("takes an earlier layer's file where the one that would override it is ignored", () => {
    const app = globbing(undefined, { 'private/r/me.local.md': 'Team.\n' }, 'sources: [private, sources]\n');
    expect(app.build().prompt('a')).toBe('Team.\n\nOpen.\n');
  });

  test.each([
    ['a link to an ignored file', 'l.md', '../../docs/x.local.md', ''],
    ['a link to an ignored folder', 'l', '../../private', ''],
    ['an ignored link', 'private', '../../docs', ''],
    ['a linked folder', 'l', '../../docs', 'Docs.\n\n'],
    ['a link into a package', 'l', '../../node_modules/pack', 'Packed.\n\n'],
  ])('judges %s as git would', (_name, link, target, taken) => {
    const app = globbing(undefined, {
      'docs/d.md': 'Docs.\n',
      'docs/x.local.md': 'Mine.\n',
      'private/p.md': 'Mine.\n',
      'node_modules/pack/p.md': 'Packed.\n',
    });
    symlinkSync(target, app.path(`sources/r/${link}`));
    expect(app.build().prompt('a')).toBe(`${taken}Open.\n`);
  });

  test("obeys a nested repository's own rules", () => {
    const app = globbing();
    app.inside('sources/r/sub').write({ '.gitignore': 'b.md\n', 'a.md': 'Sub.\n', 'b.md': 'Mine.\n' }).commit();
    expect(app.build().prompt('a')).toBe('Open.\n\nSub.\n');
  });

  test.each(['pdf/**', 'pdf', '"pdf/*.json"'])('of side files, %s, passes over them too', (files) => {
    const app = project({
      [MANIFEST]: `agents: { pdf: { description: Reads., fragments: [pdf/a.md], targets: { skill: { path: s/pdf/SKILL.md, files: [${files}] } } } }`,
      'sources/pdf/a.md': 'Read.\n',
      'sources/pdf/.gitignore': 'credentials.json\n',
      'sources/pdf/credentials.json': '{}',
      'sources/pdf/form.json': '{}',
    });
    app.commit().build();
    expect([app.has('s/pdf/form.json'), app.has('s/pdf/credentials.json')]).toEqual([true, false]);
  });

  test('passes over them at --base as well', () => {
    const app = globbing().build().commit();
    expect(app.json('diff', '--base', 'HEAD')).toMatchObject({ codes: [], edits: [] });
  });

  test('is refused in a repository if git cannot be run, while named files still build', () => {
    expect(globbing().json('build', NO_GIT)).toMatchObject({
      status: 2,
      diagnostics: [{ code: 'io-error', help: expect.stringContaining('install git') }],
    });
    expect(globbing('[r/open.md]').json('build', NO_GIT).status).toBe(0);
    expect(globbing().remove('.git').json('build', NO_GIT).status).toBe(0);
  });

  test('does not take an empty .git for a repository', () => {
    const app = globbing('[r/o*]').remove('.git');
    mkdirSync(app.path('.git'));
    expect(app.build().prompt('a')).toBe('Open.\n');
  });
});

describe('a source that git lists as unmerged', () => {
  const fenced = (tool) => `Run:\n\n\`\`\`sh\n${tool} test\n\`\`\`\n`;
  const SKILL = {
    [MANIFEST]: 'agents: { a: { description: Runs., fragments: [a.md], targets: { skill: { files: [x/*] } } } }',
    'sources/a.md': fenced('npm'),
    'sources/x/run.sh': 'npm test\n',
    'sources/x/logo.png': '\0',
  };

  function merged(app, ours, theirs) {
    app.commit().git('checkout', '-b', 'other');
    app.write(theirs).commit().git('checkout', 'main');
    app.write(ours).commit();
    expect(() => app.git('merge', 'other')).toThrow();
    return app;
  }

  test.each([
    ['sources/a.md', fenced('yarn'), fenced('pnpm'), 4],
    ['sources/a.md', 'Ours.\n', 'Theirs.\n', 1],
    ['sources/x/run.sh', 'yarn test\n', 'pnpm test\n', 1],
    ['sources/x/logo.png', '\0a', '\0b', 1],
  ])('is one error in %s, until it is added', (file, ours, theirs, line) => {
    const app = merged(project(SKILL).build(), { [file]: ours }, { [file]: theirs });
    expect(app.json('build').diagnostics).toMatchObject([{ code: 'conflict-markers', file, line }]);
    expect(app.write({ [file]: ours }).json('build').diagnostics[0].help).toContain('`git add`');
    app.git('add', file);
    expect(app.json('build').codes).toEqual([]);
  });

  test('is an error to lint, and is not adopted', () => {
    const app = merged(
      project({ 'AGENTS.md': fenced('npm') }),
      { 'AGENTS.md': fenced('a') },
      { 'AGENTS.md': fenced('b') },
    );
    expect(app.json('lint').diagnostics).toMatchObject([{ code: 'conflict-markers', file: 'AGENTS.md', line: 4 }]);
    expect(app.json('adopt', '.').adopted).toEqual([]);
  });

  test('does not concern a file that is no source', () => {
    const app = merged(project({ ...SKILL, 'a.txt': '' }), { 'a.txt': 'a' }, { 'a.txt': 'b' });
    expect(app.json('build').codes).toEqual([]);
  });
});
