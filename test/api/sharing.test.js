// Layers from npm, and fragments appended to many agents.
import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLI, LOCK, MANIFEST, Project, project, REPOSITORY } from '../support/project.js';

const PACKAGE = 'node_modules/@acme/prompts';
const TONE = 'Be kind.\n\nAsk when in doubt.\n';

function appFiles(lock, layer = 'npm:@acme/prompts/core') {
  return {
    [MANIFEST]: `lock: ${lock}\nsources: ["${layer}", sources]\nagents: { a: { fragments: [tone.md, rules.md] } }\n`,
    'sources/rules.md': 'Be short.\n',
    'package.json': '{\n  "devDependencies": {\n    "@acme/prompts": "1.0.0"\n  }\n}\n',
    '.gitignore': 'node_modules\n',
  };
}

const installed = (lock) => project({ ...appFiles(lock), [`${PACKAGE}/core/tone.md`]: TONE });
const upgrade = (app) => app.edit(`${PACKAGE}/core/tone.md`, 'kind', 'blunt').edit('package.json', '1.0.0', '2.0.0');
const words = ({ edits }) => edits.map((edit) => [edit.file, ...edit.words.map(({ text }) => text)].join('|'));
const UPGRADE = [`${PACKAGE}/core/tone.md|Be |kind|blunt|.`];

describe('an npm layer', () => {
  test('gives the same lock and outputs when it is hoisted or linked by pnpm', () => {
    const built = (app) => [app.build().read(LOCK), app.prompt('a')];
    const expected = built(installed('full'));
    expect(expected[0]).toContain('"file":"npm:@acme/prompts/core/tone.md"');
    expect(expected[1]).toBe(`${TONE}\nBe short.\n`);

    const hoisted = project({ [`${PACKAGE}/core/tone.md`]: TONE, 'apps/web/node_modules/@acme/other/x.md': '' });
    expect(built(hoisted.inside('apps/web').write(appFiles('full')))).toEqual(expected);

    const store = `.pnpm/@acme+prompts@1.0.0/${PACKAGE}`;
    const pnpm = project({ ...appFiles('full'), [`node_modules/${store}/core/tone.md`]: TONE });
    symlinkSync(`../${store}`, pnpm.inside('node_modules/@acme').path('prompts'));
    expect(built(pnpm)).toEqual(expected);
  });

  test.each([
    ['npm:@acme/absent', 'the package `@acme/absent` is not installed', 'npm install'],
    ['npm:@acme/prompts/cor', 'the sources folder `npm:@acme/prompts/cor` does not exist', 'core'],
    ['npm:@acme/prompts@2', 'does not name a package', 'package.json'],
    ['npm:@acme/prompts/../other', 'does not name a package', 'npm:NAME'],
  ])('%s is an error at its place', (layer, message, help) => {
    expect(installed('full').write(appFiles('full', layer)).json('build').diagnostics).toMatchObject([
      { file: MANIFEST, line: 2, message: expect.stringContaining(message), help: expect.stringContaining(help) },
    ]);
  });

  test.each(['full', 'paths'])('with `lock: %s`, an upgrade shows its words and an empty commit nothing', (lock) => {
    const app = installed(lock).build().commit().commit();
    expect(app.json('diff', '--base', 'HEAD~', '--exit-code')).toMatchObject({ status: 0, codes: [], edits: [] });
    // As on a machine that has never built the project.
    upgrade(app).remove('.promptc');
    // Only a full lock shows that the file is as the old version gave it.
    const needsForce = lock === 'paths';
    if (needsForce) expect(app.json('build').diagnostics[0].message).toContain('git has no history of some of them');
    const build = app.json('build', ...(needsForce ? ['--force'] : []));
    expect([build.codes, words(build), app.prompt('a')]).toEqual([[], UPGRADE, expect.stringContaining('blunt')]);
    const diff = app.commit().json('diff', '--base', 'HEAD~');
    expect([diff.codes, words(diff), diff.agents]).toEqual([[], UPGRADE, build.agents]);
  });

  test('with `lock: paths`, a committed edit to its text is not taken for an upgrade', () => {
    const app = installed('paths').build().commit().edit('dist/a/system_prompt.md', 'kind', 'rude').commit();
    expect(app.remove('.promptc').json('build')).toMatchObject({ codes: ['output-modified'], written: [] });
  });

  test.each(['full', 'paths'])(
    "with `lock: %s`, the manual's pre-commit hook wants an upgrade built and staged",
    (lock) => {
      const [, script] = /## A pre-commit hook.*?```sh\n(.*?)```/s.exec(
        new Project(REPOSITORY).read('docs/repositories.md'),
      );
      const app = installed(lock).build();
      app.git('init');
      app.write({ '.git/hooks/pre-commit': script.replace('npx promptc', `"${process.execPath}" "${CLI}"`) });
      chmodSync(app.path('.git/hooks/pre-commit'), 0o755);
      upgrade(app.commit()).build().git('add', 'package.json');
      expect(() => app.git('commit', '--message=upgrade')).toThrow('snapshot-drift');
      expect(app.commit().git('status', '--short')).toBe('');
    },
  );
});

describe('append', () => {
  const FILES = {
    [MANIFEST]: `append:
  - all.md
  - { path: docs.md, agents: "docs-*", title: Docs }
agents:
  base: { abstract: true, fragments: [own.md] }
  coder: { extends: base }
  docs-api: { extends: base }
  docs-site: { extends: docs-api, omit: all.md }
`,
    'sources/own.md': 'Own.\n',
    'sources/all.md': 'All.\n',
    'sources/docs.md': 'Spell well.\n',
  };

  test('ends every agent that it names, once, unless the agent omits it', () => {
    const app = project(FILES).build('--strict');
    expect(['coder', 'docs-api', 'docs-site'].map((agent) => app.prompt(agent))).toEqual([
      'Own.\n\nAll.\n',
      'Own.\n\nAll.\n\n## Docs\n\nSpell well.\n',
      'Own.\n\n## Docs\n\nSpell well.\n',
    ]);
  });

  test('a name that matches no agent is an error', () => {
    expect(project(FILES).edit(MANIFEST, '"docs-*"', 'codr').json('build').diagnostics).toMatchObject([
      { code: 'manifest-invalid', line: 3, help: 'did you mean `coder`?' },
    ]);
  });
});
