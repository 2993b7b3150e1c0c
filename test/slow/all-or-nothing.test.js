import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FileSystem } from '../../src/base/files/file-system.js';
import { diskHost } from '../../src/io/disk-host.js';
import { changesForEdits } from '../../src/io/edit-sources.js';
import { writeFiles } from '../../src/io/write-files.js';
import { buildWith } from '../support/interfere.js';
import { LOCK, MANIFEST, project } from '../support/project.js';

const modeOf = (app, name) => statSync(app.path(name)).mode & 0o777;
const everythingIn = (app) => [
  app.contents(),
  readdirSync(app.folder, { recursive: true }).filter((name) => !name.startsWith('.promptc/')),
];

/** Its next build changes a prompt and a managed block, adds an agent, removes two, and writes the lock. */
function changedProject() {
  const kept = 'agents:\n  a: { fragments: a.md, targets: { agents-md: { managed: true } } }\n';
  const app = project({
    [MANIFEST]: `${kept}  old: { fragments: a.md }\n  older: { fragments: a.md }\n`,
    'sources/a.md': 'One.\n',
    'AGENTS.md': 'Ours.\n',
  }).build();
  const added = '  new: { fragments: a.md, targets: { agents-md: { path: x/y/AGENTS.md } } }\n';
  return app.write({ [MANIFEST]: kept + added, 'sources/a.md': 'Two.\n' });
}

describe('a build that fails changes nothing', () => {
  test.each([
    ['a left-over cannot be removed', { call: 'rmSync', path: 'older/system_prompt.md' }, 'cannot remove dist/older/'],
    ['the lock cannot be renamed', { call: 'renameSync', path: LOCK }, `cannot write ${LOCK}`],
    ['a folder cannot be made', { call: 'mkdirSync', path: 'x/y' }, 'cannot write x/y/AGENTS.md'],
    ['the last write is denied', { call: 'writeFileSync', path: '.tmp', skip: 5 }, `cannot write ${LOCK}`],
  ])('%s', (_name, rule, message) => {
    const app = changedProject();
    chmodSync(app.path('dist/old/system_prompt.md'), 0o640);
    const before = everythingIn(app);
    const { status, diagnostics } = buildWith(app, [{ ...rule, code: 'EACCES' }]);
    expect([status, diagnostics[0].message]).toEqual([2, expect.stringContaining(message)]);
    expect(everythingIn(app)).toEqual(before);
    expect(modeOf(app, 'dist/old/system_prompt.md')).toBe(0o640);
    expect(app.json('build')).toMatchObject({ status: 0, backups: [] });
  });

  test('except a file that was saved again before it could be put back, which the error names', () => {
    const app = changedProject();
    const { diagnostics } = buildWith(app, [
      { call: 'renameSync', path: LOCK, code: 'EACCES' },
      { call: 'renameSync', path: LOCK, appendTo: 'AGENTS.md', text: 'Mine.\n' },
    ]);
    expect(diagnostics[0].message).toContain('AGENTS.md had already been changed');
    expect([app.read('AGENTS.md'), app.prompt('a')]).toEqual([expect.stringMatching(/Mine\.\n$/), 'One.\n']);
  });
});

describe('a file that is saved during a build', () => {
  const firstRename = { call: 'renameSync', path: 'a/system_prompt.md', text: 'Mine.\n' };

  test('keeps a line outside its managed block, and the build succeeds', () => {
    const app = changedProject();
    expect(buildWith(app, [{ ...firstRename, appendTo: 'AGENTS.md' }]).status).toBe(0);
    expect(app.read('AGENTS.md')).toBe('Ours.\n\n<!-- promptc:start -->\nTwo.\n<!-- promptc:end -->\nMine.\n');
    expect(app.json('check').status).toBe(0);
  });

  test('is not replaced if it stands where a new output goes', () => {
    const app = changedProject().write({ 'x/y/other.md': '' });
    expect(buildWith(app, [{ ...firstRename, appendTo: 'x/y/AGENTS.md' }]).codes).toEqual(['output-modified']);
    expect([app.read('x/y/AGENTS.md'), app.prompt('a')]).toEqual(['Mine.\n', 'One.\n']);
  });

  test('is not removed as a left-over', () => {
    const app = changedProject();
    const rule = { call: 'rmSync', path: 'old/system_prompt.md', appendTo: 'dist/older/system_prompt.md', text: '!' };
    expect(buildWith(app, [rule])).toMatchObject({ status: 0, codes: ['output-kept'] });
    expect(app.prompt('older')).toBe('One.\n!');
  });

  test('stops the build if it keeps changing', () => {
    const app = changedProject();
    const { status, diagnostics } = buildWith(app, [{ ...firstRename, appendTo: 'AGENTS.md', times: 99 }]);
    expect([status, diagnostics[0].message]).toEqual([1, 'AGENTS.md was changed while promptc was running']);
    expect([app.read('AGENTS.md'), app.prompt('a')]).toEqual([expect.stringMatching(/One\..*Mine\.\n$/s), 'One.\n']);
  });
});

test.each([
  ['win32', 0],
  ['linux', 2],
])('on %s, a file that is busy for a moment gives exit code %i', (platform, status) => {
  const rules = [
    { call: 'renameSync', path: 'AGENTS.md', code: 'EPERM', times: 2 },
    { call: 'rmSync', path: 'old/system_prompt.md', code: 'EBUSY', times: 2 },
  ];
  expect(buildWith(changedProject(), rules, platform).status).toBe(status);
});

test('a private file and its backup stay private', () => {
  const app = changedProject().write({ 'dist/a/system_prompt.md': 'Secret.\n' });
  chmodSync(app.path('dist/a/system_prompt.md'), 0o600);
  const [{ path, copy }] = app.json('build', '--force').backups;
  expect([modeOf(app, path), modeOf(app, copy)]).toEqual([0o600, 0o600]);
});

test("`..` in a link's target leaves the folder that an earlier link leads to", () => {
  const app = project({
    [MANIFEST]: 'agents:\n  a: { fragments: a.md, targets: { agents-md: {} } }\n',
    'deep/real/keep': '',
    'deep/text.md': 'Right.\n',
    'text.md': 'Wrong.\n',
    'sources/keep': '',
  });
  symlinkSync('deep/real', app.path('link'));
  symlinkSync('link/../out.md', app.path('AGENTS.md'));
  symlinkSync(`${app.folder}/link/../text.md`, app.path('sources/a.md'));
  app.build();
  expect([app.read('AGENTS.md'), app.read('deep/out.md'), app.has('out.md')]).toEqual(['Right.\n', 'Right.\n', false]);
});

describe('edits of sources', () => {
  const edit = (path, text, start) => ({ at: { source: { path, text }, start, end: start + 1 }, text: 'x\ny' });

  test('reach each file once, through links too, and keep its bytes and permissions', () => {
    const app = project({ 'a.md': '\ufeffa\r\nb\r\n', 'b.md': 'c' });
    chmodSync(app.path('a.md'), 0o600);
    symlinkSync('a.md', app.path('link.md'));
    const files = new FileSystem(diskHost(app.folder));
    const edits = [edit('a.md', 'a\nb\n', 0), edit('b.md', 'c', 0), edit('link.md', 'a\nb\n', 2)];
    writeFiles(changesForEdits(edits, files), files.host);
    expect(readFileSync(app.path('link.md'))).toEqual(Buffer.from('\ufeffx\r\ny\r\nx\r\ny\r\n'));
    expect([app.read('b.md'), modeOf(app, 'a.md')]).toEqual(['x\ny', 0o600]);
  });

  test('are all undone if one file was saved in the meantime, and never leave the project', () => {
    const app = project({ 'a.md': 'a', 'b.md': 'b' });
    const files = new FileSystem(diskHost(app.folder));
    const changes = changesForEdits([edit('a.md', 'a', 0), edit('b.md', 'b', 0)], files);
    app.write({ 'b.md': 'saved' });
    expect(() => writeFiles(changes, files.host)).toThrow('b.md was changed');
    expect(app.contents()).toEqual({ 'a.md': 'a', 'b.md': 'saved' });
    expect(() => changesForEdits([edit('../c.md', 'c', 0)], files)).toThrow('outside the project');
  });
});
