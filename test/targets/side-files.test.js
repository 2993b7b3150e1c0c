import { chmodSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { compileFiles } from '../support/targets.js';

const SKILL = '.agents/skills/pdf';
const IMAGE = Buffer.from([0x89, 0x50, 0x0d, 0x0a, 0x00, 0xff, 0xfe]);
const OTHER_IMAGE = Buffer.from([0x89, 0x50, 0x0d, 0x0a, 0x00, 0xfe, 0xff]);

function manifest(files, top = '') {
  const skill = `{ files: ${JSON.stringify(files)} }`;
  return `${top}agents:\n  pdf:\n    description: d\n    fragments: pdf/SKILL.md\n    targets: { skill: ${skill} }\n`;
}

const SOURCES = {
  'sources/pdf/SKILL.md': 'Run [the script](scripts/run.sh).\n',
  'sources/pdf/scripts/run.sh': '#!/bin/sh\necho {{NAME}} {% if %}\n',
  'sources/pdf/logo.png': IMAGE,
  'sources/pdf/notes.md': '---\nwhen: nothing\n---\n{{NAME}}',
};

function built(top) {
  const made = project({ [MANIFEST]: manifest(['pdf/**'], top), ...SOURCES });
  chmodSync(made.path('sources/pdf/scripts/run.sh'), 0o755);
  return made.build('--strict');
}

const bytesOf = (made, name) => readFileSync(made.path(`${SKILL}/${name}`));
const modeOf = (made, name) => statSync(made.path(`${SKILL}/${name}`)).mode & 0o777;

describe.each(['full', 'paths'])("a skill's side files, with `lock: %s`", (lock) => {
  it('are copied byte for byte with their modes, and follow their sources in a fresh clone', () => {
    const made = built(`lock: ${lock}\n`).commit();
    for (const name of ['scripts/run.sh', 'logo.png', 'notes.md'])
      expect(bytesOf(made, name)).toEqual(Buffer.from(SOURCES[`sources/pdf/${name}`]));
    expect(modeOf(made, 'scripts/run.sh')).toBe(0o755);
    expect(made.json('check').codes).toEqual([]);

    chmodSync(made.path('sources/pdf/scripts/run.sh'), 0o644);
    expect(made.json('check').codes).toEqual(['snapshot-drift']);
    rmSync(made.path('.promptc'), { recursive: true });
    rmSync(made.path('sources/pdf/notes.md'));
    made.write({ 'sources/pdf/logo.png': OTHER_IMAGE, [`${SKILL}/mine.txt`]: 'Mine.' }).build();
    expect(modeOf(made, 'scripts/run.sh')).toBe(0o644);
    expect(bytesOf(made, 'logo.png')).toEqual(OTHER_IMAGE);
    expect([made.has(`${SKILL}/notes.md`), made.has(`${SKILL}/mine.txt`)]).toEqual([false, true]);
  });

  it('keep an edit', () => {
    const made = built(`lock: ${lock}\n`).write({ [`${SKILL}/notes.md`]: 'Edited.' });
    expect(made.json('build').diagnostics).toMatchObject([
      { code: 'output-modified', help: expect.stringContaining('sources/pdf/notes.md') },
    ]);
    made.write({ [`${SKILL}/logo.png`]: OTHER_IMAGE });
    const copies = made.json('build', '--force').backups.map(({ copy }) => readFileSync(made.path(copy)));
    expect(copies).toEqual([OTHER_IMAGE, Buffer.from('Edited.')]);
  });
});

it("leaves out macOS's file for a folder's icon", () => {
  const made = built().write({ 'sources/pdf/Icon\r': '' }).build('--strict');
  expect(made.has(`${SKILL}/Icon\r`)).toBe(false);
});

it.each([
  [['pdf/scripts/*.sh'], ['scripts/run.sh']],
  [['pdf', '!**/*.{png,md}'], ['scripts/run.sh']],
  [
    ['pdf/scripts', 'common/**', 'common/forms/a.txt'],
    ['scripts/run.sh', 'a.txt'],
  ],
  [
    ['pdf/scripts', 'common/**'],
    ['scripts/run.sh', 'forms/a.txt'],
  ],
])('%j gives %j', async (globs, names) => {
  const files = { ...SOURCES, 'sources/pdf/logo.png': 'x', 'sources/common/forms/a.txt': 'x' };
  const { outputs } = await compileFiles({ [MANIFEST]: manifest(globs, 'outDir: null\n'), ...files });
  expect(Object.keys(outputs)).toEqual(['SKILL.md', ...names].map((name) => `${SKILL}/${name}`));
});

it.each([
  [['pdf/**', 'pdf/*.py'], 'fragment-missing'],
  [['pdf/**', 'other/SKILL.md'], 'output-conflict'],
  [['pdf/**', 'away'], 'path-outside'],
  [['pdf/**', 'large.bin'], 'limit-exceeded'],
])('%j is refused', (globs, code) => {
  const others = { 'sources/other/SKILL.md': 'Other.\n', 'sources/large.bin': Buffer.alloc(4 * 2 ** 20 + 1) };
  const made = project({ [MANIFEST]: manifest(globs, 'rules: { fragment-unused: off }\n'), ...SOURCES, ...others });
  symlinkSync(project({ a: 'Not ours.' }).path('a'), made.path('sources/away'));
  expect(made.json('build').codes).toEqual([code]);
  expect(made.has('.agents')).toBe(false);
});
