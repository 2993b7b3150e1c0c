// Whose text a file holds: its base is what a build last left there, here or in git.
import { chmodSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';

const FILE = 'AGENTS.md';
const OTHER = 'api/AGENTS.md';
const SOURCE = 'sources/a.md';
const TEXT = '* One.\n\n* Two.\n\n* Three.\n\n* Four.\n';

const manifestOf = (lock) => `lock: ${lock}
outDir: null
agents:
  a: { fragments: a.md, targets: [agents-md] }
  b: { fragments: b.md, targets: { agents-md: { path: ${OTHER} } } }
`;

function clone(origin, ...flags) {
  const copy = project();
  copy.git('clone', ...flags, `file://${origin.folder}`, '.');
  return copy;
}

const append = (app, file, text) => app.write({ [file]: app.read(file) + text });

/** Expects a refusal that writes nothing, and returns its message. */
function refusal(app, command) {
  const before = app.contents();
  const { status, diagnostics } = app.json(command);
  expect([status, app.contents()]).toEqual([1, before]);
  return diagnostics.find(({ severity }) => severity === 'error').message;
}

describe.each(['full', 'paths'])('with lock: %s', (lock) => {
  const committed = (files) =>
    project({ [MANIFEST]: manifestOf(lock), [SOURCE]: TEXT, 'sources/b.md': '* Five.\n', ...files })
      .build()
      .commit();

  describe('a source edit that was committed without a build', () => {
    const unbuilt = () => committed().edit(SOURCE, 'Two.', 'Two, twice.').commit();

    test("survives the pull of another file's edit, in a fresh clone", () => {
      const app = clone(append(unbuilt(), OTHER, '* Six.\n').commit());
      expect(app.json('pull')).toMatchObject({ pulled: [OTHER], written: ['sources/b.md'] });
      expect(app.build().read(FILE)).toContain('Two, twice.');
    });

    test("is merged with a later commit's edit of its own output", () => {
      const app = clone(append(unbuilt(), FILE, '* Six.\n').commit());
      expect(app.json('pull').pulled).toEqual([FILE]);
      expect(app.read(SOURCE)).toBe(`${TEXT.replace('Two.', 'Two, twice.')}* Six.\n`);
    });

    test('survives a pull in a clone whose last build is older', () => {
      const origin = committed();
      const app = clone(origin).build();
      origin.edit(SOURCE, 'One', '1').build().commit().edit(SOURCE, '1', 'One').commit();
      app.git('pull');
      expect(append(app, FILE, '* Six.\n').json('pull').status).toBe(0);
      expect(app.read(SOURCE)).toBe(`${TEXT}* Six.\n`);
    });

    test('is not guessed at in a shallow clone', () => {
      const app = append(clone(unbuilt(), '--depth=1'), FILE, '* Six.\n');
      for (const command of ['build', 'pull']) expect(refusal(app, command)).toContain('this shallow clone');
    });
  });

  test('a build that was committed along with an edit beside it is the base', () => {
    const app = append(committed(), SOURCE, '* Five.\n').build();
    const copy = clone(append(app, FILE, '* Six.\n').commit());
    expect(copy.json('pull').status).toBe(0);
    expect(copy.read(SOURCE)).toBe(`${TEXT}* Five.\n* Six.\n`);
  });

  test("this clone's build is the base of an edit that was committed with it, though the sources moved on", () => {
    const app = committed({ [SOURCE]: '* Do one.\n* Do two.\n* Do four.\n' });
    append(app.edit(SOURCE, '* Do one', '* First.\n* Do one'), SOURCE, '* Do five.\n').build();
    app.edit(FILE, '* Do four.\n', '').edit(SOURCE, 'First', 'At first').commit();
    expect([app.json('pull').status, app.read(SOURCE)]).toEqual([0, '* At first.\n* Do one.\n* Do two.\n* Do five.\n']);
  });

  test('a build that git has taken back is no base', () => {
    const app = append(committed(), SOURCE, '* Dropped.\n').build();
    app.git('stash');
    expect(append(app, FILE, '* Six.\n').json('pull').status).toBe(0);
    expect(app.read(SOURCE)).toBe(`${TEXT}* Six.\n`);
  });

  test('an output that git ignores keeps its own base when the lock and the sources move on', () => {
    const origin = committed({ '.gitignore': `/${FILE}\n` });
    const app = clone(origin).build();
    origin.edit(SOURCE, 'One', '1').build().commit();
    app.git('pull');
    expect(append(app, FILE, '* Six.\n').json('pull').status).toBe(0);
    expect(app.read(SOURCE)).toBe(`${TEXT.replace('One', '1')}* Six.\n`);
  });

  describe('a formatter', () => {
    const format = (app, ...files) =>
      app.write(Object.fromEntries(files.map((file) => [file, app.read(file).replaceAll('* ', '- ')])));

    test('that passes over one output leaves it out of date, not edited', () => {
      const app = clone(format(committed(), SOURCE, 'sources/b.md', OTHER).commit());
      expect(app.json('build')).toMatchObject({ codes: [], backups: [] });
      expect(app.read(FILE)).toContain('- One.');
    });

    test("that kept an output up to date does not block the build after another file's pull", () => {
      const app = committed({ [MANIFEST]: manifestOf(lock).replace('b.md', '[a.md, b.md]') });
      format(app, SOURCE, 'sources/b.md', FILE, OTHER).edit(OTHER, 'One', '1');
      expect(app.json('pull', '--shared').pulled).toEqual([OTHER]);
      expect(app.build().read(FILE)).toContain('- 1.');
    });
  });

  describe('an older copy that is saved with an edit', () => {
    const stale = (app) => app.write({ [FILE]: `Title.\n\n${TEXT}` });

    test.each([
      ['added', (app) => append(app, SOURCE, '* Six.\n')],
      ['deleted', (app) => app.edit(SOURCE, '* Three.\n\n', '')],
    ])('does not undo what a commit %s', (_name, change) => {
      const app = change(committed()).build().commit().edit(SOURCE, 'Two', '2').build().commit();
      for (const place of [app, clone(app)]) expect(refusal(stale(place), 'pull')).toContain('an older copy');
    });

    test('does not undo a committed change that only this clone has built', () => {
      const origin = append(committed(), SOURCE, '* Six.\n').commit();
      const shallow = clone(origin, '--depth=1');
      expect(shallow.run('build', '--force').status).toBe(0);
      expect(refusal(stale(shallow), 'pull')).toContain('an older copy');

      const app = append(append(committed(), FILE, '* Mine.\n').commit(), SOURCE, '* Six.\n').commit();
      expect(app.edit(SOURCE, 'Six', '6').commit().run('build', '--force').status).toBe(0);
      app.git('checkout', FILE);
      expect(refusal(app, 'pull')).toContain('an older copy');
    });

    test('is recognised though its new line is much like the one that it lacks', () => {
      const text = 'Intro.\nBe brief.\n';
      const app = append(committed({ [SOURCE]: text }), SOURCE, 'Always test all of the docs.\n')
        .build()
        .commit();
      expect(refusal(app.write({ [FILE]: `Intro.\nAlways test all of the types.\nBe brief.\n` }), 'pull')).toContain(
        'an older copy',
      );
    });

    test('is recognised though it was edited just where a committed line is missing', () => {
      const text = 'Read the code.\nTest the code.\nEnd.\n';
      const app = committed({ [SOURCE]: text }).edit(SOURCE, 'Test the code.', 'Test the docs.\nShip the code.');
      app
        .build()
        .commit()
        .write({ [FILE]: text.replace('End', 'Ship the types.\nEnd') });
      expect(refusal(app, 'pull')).toContain('an older copy');
    });

    test('is not suspected where a committed edit is restored after --force', () => {
      const app = append(committed(), FILE, '* Mine.\n').commit();
      expect(app.run('build', '--force').status).toBe(0);
      app.git('checkout', FILE);
      expect([app.json('pull').status, app.read(SOURCE)]).toEqual([0, `${TEXT}* Mine.\n`]);
    });

    test('is pulled once the sources have gone back too', () => {
      const app = stale(append(committed(), SOURCE, '* Six.\n').build().commit()).write({ [SOURCE]: TEXT });
      expect([app.json('pull').status, app.read(SOURCE)]).toEqual([0, `Title.\n\n${TEXT}`]);
    });

    test('is not suspected where a committed sentence was reworded', () => {
      const app = append(committed(), SOURCE, '* Run the tests.\n').build().commit();
      expect(app.edit(FILE, 'the tests', 'all tests').json('pull').status).toBe(0);
    });
  });

  describe('a hand edit is refused', () => {
    test('in a prompt that shows conflict markers as an example, and can be pulled', () => {
      const example = '```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```\n';
      const app = append(committed({ [SOURCE]: example }), FILE, '\nMine.\n');
      expect(refusal(app, 'build')).toContain('was edited');
      expect([app.json('pull').status, app.read(SOURCE)]).toEqual([0, `${example}\nMine.\n`]);
    });

    test('during a merge that git did not leave it unmerged in', () => {
      const app = committed();
      app.git('checkout', '-b', 'other');
      app.edit(SOURCE, 'One', '1').build().commit().git('checkout', 'main');
      app.edit(SOURCE, 'Four', '4').build().commit();
      const merge = () => app.git('merge', '--no-commit', 'other');
      if (lock === 'full') expect(merge).toThrow();
      else merge();
      expect(refusal(app.edit(FILE, 'Two.', 'Two. Mine.'), 'build')).toContain('was edited');
      expect(app.json('pull').status).toBe(0);
      expect(app.build().read(FILE)).toBe('* 1.\n\n* Two. Mine.\n\n* Three.\n\n* 4.\n');
    });

    test('after a package that it takes text from was upgraded', () => {
      const layer = 'node_modules/tone/tone.md';
      const manifest = `sources: ["npm:tone", sources]\n${manifestOf(lock).replace('a.md', '[a.md, tone.md]')}`;
      const app = committed({ [MANIFEST]: manifest, [layer]: 'Be kind.\n', '.gitignore': 'node_modules\n' });
      app.edit(FILE, 'One', 'Mine').commit().remove('.promptc').edit(layer, 'kind', 'blunt');
      expect(refusal(app, 'build')).toContain('such as a package');
    });
  });

  test("a repository's filter does not hide what a commit holds", () => {
    const app = project({ [MANIFEST]: manifestOf(lock), [SOURCE]: TEXT, 'sources/b.md': '* Five.\n' });
    app.write({ '.gitattributes': 'sources/*.md filter=turn\n' }).git('init');
    for (const way of ['clean', 'smudge']) app.git('config', `filter.turn.${way}`, 'tr a-z n-za-m');
    app.build().commit().remove('.promptc');
    expect(app.json('diff', '--base', 'HEAD')).toMatchObject({ codes: [], edits: [] });
    expect(app.edit(SOURCE, 'One', '1').edit(FILE, 'Four', '4').json('pull').status).toBe(0);
    expect(app.read(SOURCE)).toBe(TEXT.replace('One', '1').replace('Four', '4'));
  });

  describe('a side file', () => {
    const COPY = '.agents/skills/s/data.csv';
    const ORIGINAL = 'sources/data.csv';
    const latin1 = (text) => Buffer.from(text, 'latin1');
    const skill = (content) =>
      project({
        [MANIFEST]: `lock: ${lock}\nagents: { s: { description: D, fragments: a.md, targets: { skill: { files: data.csv } } } }`,
        [SOURCE]: TEXT,
        [ORIGINAL]: content,
      })
        .build()
        .commit();
    const CHANGES = [
      ['CRLF to LF', 'a\r\nb\r\n', 'a\nb\n'],
      ['LF to CRLF', 'a\nb\n', 'a\r\nb\r\n'],
      ['one byte that is not UTF-8 to another', latin1('caf\xe9\n'), latin1('caf\xe8\n')],
    ];

    test.each(CHANGES)('follows its source from %s', (_name, before, after) => {
      const origin = skill(before);
      for (const app of [clone(origin), origin]) {
        expect(app.write({ [ORIGINAL]: after }).json('check').status).toBe(1);
        expect(app.json('build')).toMatchObject({ codes: [], backups: [] });
        expect(readFileSync(app.path(COPY))).toEqual(Buffer.from(after));
      }
    });

    test.each(CHANGES)('that was edited from %s is refused, and can be pulled', (_name, before, after) => {
      const origin = skill(before);
      for (const app of [clone(origin), origin]) {
        expect(refusal(app.write({ [COPY]: after }), 'build')).toContain('was edited');
        expect(app.json('pull').written).toEqual([ORIGINAL]);
        expect(readFileSync(app.build().path(COPY))).toEqual(Buffer.from(after));
      }
    });

    test('that git checks out with CRLF is up to date, and follows its source', () => {
      const app = clone(skill('a\nb\n'), '--config=core.autocrlf=true');
      expect(app.json('check').codes).toEqual([]);
      expect(app.edit(ORIGINAL, 'a', 'c').json('build')).toMatchObject({ codes: [], backups: [] });
      expect(app.read(COPY)).toBe('c\r\nb\r\n');
    });
  });
});

describe('the search for a base', () => {
  function behind(commits) {
    const app = project({ [MANIFEST]: manifestOf('paths'), [SOURCE]: TEXT, 'sources/b.md': '* Five.\n' });
    app.build().commit();
    for (let serial = 0; serial < commits; serial++) append(app, SOURCE, `* Rule ${serial}.\n`).commit();
    return app.remove('.promptc');
  }

  test('goes back 50 commits, and says so', () => {
    const app = behind(49);
    expect(app.json('check').diagnostics).toMatchObject([{ message: `${FILE} is out of date` }]);
    expect(refusal(append(app, SOURCE, '* More.\n').commit(), 'build')).toContain('the last 50 commits');
  });

  test('runs git as often for two files as for one', () => {
    const callsFor = (...files) => {
      const app = behind(3);
      for (const file of files) append(app, file, 'Mine.\n');
      const git = app.git('--exec-path').trim();
      const spy = project({ git: `#!/bin/sh\necho "$1" >> "$0.log"\nexec "${git}/git" "$@"\n` });
      chmodSync(spy.path('git'), 0o755);
      expect(app.spawn('check', { env: { PATH: spy.folder } }).status).toBe(1);
      return spy.read('git.log');
    };
    expect(callsFor(FILE, OTHER)).toBe(callsFor(FILE));
  });
});

test('a lock that was committed without the output does not make the old output look edited by hand', () => {
  const app = project({ [MANIFEST]: manifestOf('full'), [SOURCE]: TEXT, 'sources/b.md': '* Five.\n' });
  app.build().commit().edit(SOURCE, 'One', '1').build().git('commit', '--message=part', SOURCE, LOCK);
  expect(clone(app).json('pull')).toMatchObject({ status: 0, pulled: [] });
});
