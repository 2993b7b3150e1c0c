import { readdirSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { builtProject, ONLY_AGENT_A, TWO_AGENTS } from '../support/samples.js';

const OUTPUT = 'dist/a/system_prompt.md';

describe('a build', () => {
  test('writes one prompt for each agent, a lock, and state that git ignores', () => {
    const app = builtProject().commit();
    expect(app.prompt('a')).toBe(
      '# Identity\n\nYou are a careful engineer.\n\n# Rules\n\nKeep answers short.\nRun the tests.\n',
    );
    expect(app.git('ls-files').split('\n')).toEqual([
      OUTPUT,
      'dist/b/system_prompt.md',
      MANIFEST,
      LOCK,
      'sources/identity.md',
      'sources/rules.md',
      '',
    ]);
  });

  test('done twice changes no bytes and no times', () => {
    const app = builtProject();
    const stamps = () => Object.keys(app.contents()).map((name) => statSync(app.path(name), { bigint: true }).mtimeNs);
    const before = [app.contents(), stamps()];
    expect(app.json('build')).toMatchObject({ status: 0, written: [] });
    expect([app.contents(), stamps()]).toEqual(before);
  });

  test('gives the same bytes in any folder, locale, time zone and order of creation', () => {
    const names = ['b.md', 'B.md', 'a.md', '10.md', '2.md'];
    const buildWith = (order, env) =>
      project({
        [MANIFEST]: 'agents: { a: { fragments: "*.md" } }',
        ...Object.fromEntries(order.map((name) => [`sources/${name}`, name])),
      }).build({ env });
    const first = buildWith(names, { LC_ALL: 'C', TZ: 'UTC' });
    expect(first.prompt('a')).toBe('2.md\n\n10.md\n\nB.md\n\na.md\n\nb.md\n');
    expect(buildWith(names.toReversed(), { LC_ALL: 'tr_TR.UTF-8', TZ: 'Asia/Tokyo' }).contents()).toEqual(
      first.contents(),
    );
  });

  test('with errors leaves every output and the lock as they were', () => {
    const app = builtProject()
      .edit('sources/rules.md', 'short', 'brief')
      .edit('sources/identity.md', 'careful', '{{CDW}}');
    const before = app.contents();
    expect(app.json('build')).toMatchObject({ status: 1, ok: false, agents: [], codes: ['placeholder-unknown'] });
    expect(app.contents()).toEqual(before);
  });

  test('with --strict fails on a warning and writes nothing', () => {
    const app = project({ ...TWO_AGENTS, 'sources/spare.md': 'x' });
    expect(app.json('build', '--strict')).toMatchObject({ status: 1, codes: ['fragment-unused'] });
    expect(app.has('dist')).toBe(false);
    expect(app.json('build')).toMatchObject({ status: 0, codes: ['fragment-unused'] });
  });

  test('of one agent leaves the others alone, mistakes and all', () => {
    const app = builtProject()
      .edit('sources/rules.md', 'short', 'brief')
      .edit('sources/identity.md', 'careful', '{{CDW}}');
    const [prompt, { agents }] = [app.prompt('a'), JSON.parse(app.read(LOCK))];
    expect(app.json('build', 'b')).toMatchObject({ status: 0, written: ['dist/b/system_prompt.md', LOCK] });
    expect([app.prompt('a'), JSON.parse(app.read(LOCK)).agents.a]).toEqual([prompt, agents.a]);
    expect(app.json('check', 'b').status).toBe(0);
  });

  test('with --frozen writes outputs, but only if the lock would stay', () => {
    const app = builtProject().remove('dist');
    expect(app.json('build', '--frozen')).toMatchObject({ status: 0, written: [OUTPUT, 'dist/b/system_prompt.md'] });
    const before = app.edit('sources/rules.md', 'short', 'brief').contents();
    expect(app.json('build', '--frozen')).toMatchObject({ status: 1, codes: ['snapshot-drift'] });
    expect(app.contents()).toEqual(before);
  });

  test('never reads its own outputs', () => {
    const app = project({
      [MANIFEST]: 'sources: .\nagents: { a: { fragments: "**/*.md", targets: agents-md } }',
      'x/a.md': 'a',
    }).build();
    const first = app.contents();
    expect(app.build().contents()).toEqual(first);
    expect(app.edit(MANIFEST, ', targets: agents-md', '').build().prompt('a')).toBe('a\n');
    expect(app.edit(MANIFEST, '"**/*.md"', OUTPUT).json('build').codes).toEqual(['output-conflict']);
  });

  test('refuses a manifest that would share the lock of another', () => {
    const app = builtProject({ 'prompts.yaml': ONLY_AGENT_A[MANIFEST] });
    expect(app.json('build', '--config', 'prompts.yaml')).toMatchObject({ status: 2, codes: ['usage-invalid'] });
    expect(app.has('dist/b')).toBe(true);
  });

  test('keeps two manifests in one folder apart', () => {
    const app = builtProject({ 'x.config.yaml': 'outDir: out\nagents: { x: { fragments: "*.md" } }' }).build(
      '--config',
      'x.config.yaml',
    );
    expect(app.has('x.lock.json')).toBe(true);
    expect(app.json('build')).toMatchObject({ written: [], removed: [] });
    expect(app.json('check', '--config', 'x.config.yaml').status).toBe(0);
  });
});

describe('check', () => {
  test('fails from an edit until the next build, and writes nothing', () => {
    const app = builtProject().edit('sources/rules.md', 'short', 'brief');
    const before = app.contents();
    expect(app.json('check')).toMatchObject({
      status: 1,
      diagnostics: [{ code: 'snapshot-drift', file: LOCK, agents: ['a', 'b'] }],
    });
    expect(app.contents()).toEqual(before);
    expect(app.build().json('check')).toMatchObject({ status: 0, codes: [] });
  });

  test.each([
    ['a missing output', (app) => app.remove(OUTPUT), OUTPUT],
    ['an edited output', (app) => app.edit(OUTPUT, 'short', 'long'), OUTPUT],
    ['a missing lock', (app) => app.remove(LOCK), LOCK],
  ])('finds %s', (_name, spoil, file) => {
    expect(spoil(builtProject()).json('check')).toMatchObject({
      status: 1,
      diagnostics: [{ code: 'snapshot-drift', file }],
    });
  });

  test('passes after git turns every file into CRLF, or a formatter reflows the lock', () => {
    const app = builtProject();
    app.write({ [LOCK]: JSON.stringify(JSON.parse(app.read(LOCK)), undefined, 4) });
    app.write(
      Object.fromEntries(Object.entries(app.contents()).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')])),
    );
    expect(app.json('check').status).toBe(0);
    expect(app.json('build').written).toEqual([]);
    expect(app.remove('.promptc').edit('sources/rules.md', 'short', 'brief').json('build').edits).toHaveLength(1);
  });

  test('does not count what git ignores', () => {
    const app = builtProject({ '.gitignore': 'dist/\n' }).commit().remove('dist');
    expect(app.json('check').status).toBe(0);
    expect(app.edit('sources/rules.md', 'short', 'brief').json('check').status).toBe(1);
  });
});

describe('a removed agent', () => {
  test('fails check, and build removes its outputs and nothing else', () => {
    const app = builtProject({ 'dist/notes.md': 'mine' }).write(ONLY_AGENT_A);
    expect(app.json('check').diagnostics.map(({ file }) => file)).toEqual(['dist/b/system_prompt.md', LOCK]);
    expect(app.json('build')).toMatchObject({
      removed: ['dist/b/system_prompt.md'],
      agents: [{ status: 'unchanged' }, { name: 'b', status: 'removed' }],
    });
    expect(readdirSync(app.path('dist'))).toEqual(['a', 'notes.md']);
  });

  test('keeps an output that was edited', () => {
    const app = builtProject().edit('dist/b/system_prompt.md', 'short', 'mine').write(ONLY_AGENT_A);
    expect(app.json('build')).toMatchObject({ status: 0, codes: ['output-kept'], removed: [] });
    expect(app.prompt('b')).toContain('mine');
    expect(app.json('check')).toMatchObject({ status: 0, codes: [] });
  });
});

describe('a file in the way', () => {
  test('that was edited is refused, naming the line where the edit belongs', () => {
    const app = builtProject().edit(OUTPUT, 'Run the', 'Run all');
    const before = app.contents();
    expect(app.json('build')).toMatchObject({
      status: 1,
      diagnostics: [
        { code: 'output-modified', file: OUTPUT, line: 8, related: [{ file: 'sources/rules.md', line: 4 }] },
      ],
    });
    expect(app.contents()).toEqual(before);
  });

  test('that was edited is told apart from an edit of the sources', () => {
    const app = builtProject().edit(OUTPUT, 'Run the', 'Run all').edit('sources/identity.md', 'You', 'Hello.\n\nYou');
    expect(app.json('build').diagnostics).toMatchObject([
      { code: 'output-modified', line: 8, related: [{ file: 'sources/rules.md', line: 4 }] },
    ]);
  });

  test('of the lock stops the build before any output is written', () => {
    const app = project({ ...TWO_AGENTS, [`${LOCK}/x`]: '' });
    expect([app.json('build').codes, app.has('dist')]).toEqual([['output-conflict'], false]);
  });

  test('is replaced by --force, after a copy is saved', () => {
    const app = project({ ...TWO_AGENTS, [OUTPUT]: 'mine' });
    expect(app.json('build').codes).toEqual(['output-modified']);
    const { backups } = app.json('build', '--force');
    expect(backups).toEqual([{ path: OUTPUT, copy: expect.stringMatching(/^\.promptc\//) }]);
    expect([app.read(backups[0].copy), app.json('check').status]).toEqual(['mine', 0]);
  });
});

describe('with git', () => {
  function withTwoBranches(files) {
    const app = builtProject(files).commit();
    app.git('checkout', '-b', 'other');
    app.edit('sources/rules.md', 'short', 'brief').build().commit().git('checkout', 'main');
    return app;
  }

  test('a plain build follows a merge conflict in the lock and the outputs', () => {
    const app = withTwoBranches().edit('sources/rules.md', 'short', 'very terse').build().commit();
    expect(() => app.git('merge', 'other')).toThrow();
    app.write({ 'sources/rules.md': 'Merged.\n' }).remove('.promptc').git('add', 'sources');
    expect(app.json('check').status).toBe(1);
    const { status, backups } = app.json('build');
    expect([status, app.prompt('b'), app.read(backups[0].copy)]).toEqual([
      0,
      'Merged.\n',
      expect.stringContaining('<<<<<<<'),
    ]);
    expect(app.json('check').status).toBe(0);
  });

  test('a plain build follows a merge that joins an output with no conflict', () => {
    const app = withTwoBranches().edit('sources/identity.md', 'careful', 'bold').build().commit();
    expect(() => app.git('merge', 'other')).toThrow();
    expect(app.prompt('a')).toMatch(/^[^<]*bold[^<]*brief/);
    expect(app.json('build')).toMatchObject({ status: 0, written: [LOCK], backups: [] });
  });

  test("an output that matches the other side of a conflicted lock is promptc's own", () => {
    const app = withTwoBranches().edit('sources/rules.md', 'short', 'very terse').build().commit();
    expect(() => app.git('merge', 'other')).toThrow();
    app.git('checkout', '--theirs', 'dist');
    app.write({ 'sources/rules.md': 'Merged.\n' }).git('add', 'sources');
    expect(app.remove('.promptc').json('build')).toMatchObject({
      status: 0,
      backups: [],
    });
  });

  test('a plain build follows a checkout that changes the lock but not the ignored outputs', () => {
    const app = withTwoBranches({ '.gitignore': 'dist/\n' });
    expect(app.prompt('b')).toContain('brief');
    expect(app.build().prompt('b')).toContain('short');
  });
});

describe('a lock', () => {
  test('that is damaged is saved and written anew', () => {
    const app = builtProject().write({ [LOCK]: '{ "version": 1, "agents": { "a": 3 }' });
    expect(app.json('check').codes).toEqual(['lock-invalid', 'snapshot-drift']);
    expect(app.json('build')).toMatchObject({ status: 0, written: [LOCK], backups: [{ path: LOCK }] });
  });

  test('from a newer promptc is left alone', () => {
    const app = builtProject().write({ [LOCK]: '{ "version": 3 }' });
    expect(app.json('build')).toMatchObject({ status: 1, codes: ['lock-unsupported'] });
    expect(app.read(LOCK)).toBe('{ "version": 3 }');
  });
});
