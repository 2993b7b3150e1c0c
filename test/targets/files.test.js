import { lstatSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { helperFiles } from '../support/targets.js';

const TARGETS = ['kimi-cli', 'kimi-code', 'claude-code', 'opencode', 'cursor', 'skill', 'agents-md', 'module'];
const FILES = [
  '.agents/skills/helper/SKILL.md',
  '.claude/agents/helper.md',
  '.cursor/rules/helper.mdc',
  '.kimi-code/agents/helper.md',
  '.kimi/agents/helper.md',
  '.kimi/agents/helper.yaml',
  '.opencode/agents/helper.md',
  'AGENTS.md',
  'dist/helper/prompt.d.ts',
  'dist/helper/prompt.js',
  'dist/helper/prompt.json',
];
const CLAUDE_AGENT = '.claude/agents/helper.md';

const builtProject = () => project(helperFiles(TARGETS)).build();
const filesOf = ({ diagnostics }) => diagnostics.map(({ file }) => file).sort();

describe("targets' files", () => {
  it('are in the lock, and a second build touches none', () => {
    const built = builtProject();
    const times = () => FILES.map((file) => statSync(built.path(file)).mtimeMs);
    const before = times();
    const locked = JSON.parse(built.read(LOCK)).agents.helper.outputs.map(({ path }) => path);
    expect(locked.sort()).toEqual([...FILES, 'dist/helper/system_prompt.md']);
    expect(built.json('build')).toMatchObject({ status: 0, written: [] });
    expect(times()).toEqual(before);
  });

  it('are drift when missing, and come back', () => {
    const built = builtProject();
    const before = built.contents();
    for (const file of FILES) built.remove(file);
    const result = built.json('check');
    expect(result).toMatchObject({ status: 1, codes: FILES.map(() => 'snapshot-drift') });
    expect(filesOf(result)).toEqual(FILES);
    expect(built.build().contents()).toEqual(before);
  });

  it('are drift when edited, and are replaced only by force, after a copy', () => {
    const built = builtProject();
    const clean = built.contents();
    for (const file of FILES) built.write({ [file]: `${clean[file]}Mine\n` });
    const edited = built.contents();
    expect(filesOf(built.json('check'))).toEqual(FILES);
    expect(built.json('build')).toMatchObject({ status: 1, codes: FILES.map(() => 'output-modified') });
    expect(built.contents()).toEqual(edited);

    const { backups } = built.json('build', '--force');
    expect(backups.map(({ path }) => path).sort()).toEqual(FILES);
    for (const { path, copy } of backups) expect(built.read(copy)).toBe(edited[path]);
    expect(built.contents()).toEqual(clean);
  });

  it.each([CLAUDE_AGENT, '.kimi/agents/helper.md'])('name the fragment where an edit of %s belongs', (file) => {
    const built = project({ ...helperFiles(TARGETS, 'Use `${x}`.'), 'sources/b.md': 'One\nTwo\n' }).build();
    expect(built.edit(file, 'Two', 'Three').json('build').diagnostics).toMatchObject([
      { code: 'output-modified', file, related: [{ file: 'sources/b.md', line: 2 }] },
    ]);
  });

  it('are no drift with CRLF', () => {
    const built = builtProject();
    for (const file of FILES) built.write({ [file]: built.read(file).replaceAll('\n', '\r\n') });
    expect(built.json('check')).toMatchObject({ status: 0, codes: [] });
  });

  it('are drift when only an option changes', () => {
    const built = project(helperFiles(['claude-code'])).build();
    built.write(helperFiles({ 'claude-code': { model: 'haiku' } }));
    expect(built.json('check')).toMatchObject({ status: 1, codes: ['snapshot-drift'] });
    expect(built.build().read(CLAUDE_AGENT)).toContain('model: haiku');
  });

  it("go with their target, and leave the user's files beside them", () => {
    const built = builtProject().write({ ...helperFiles([]), '.claude/agents/mine.md': 'Mine' });
    expect(built.json('check').status).toBe(1);
    expect(Object.keys(built.build().contents())).toEqual([
      '.claude/agents/mine.md',
      'dist/helper/system_prompt.md',
      MANIFEST,
      LOCK,
      'sources/a.md',
    ]);
  });

  it('move with `path` and `root`', () => {
    const built = project(helperFiles(['agents-md', 'cursor'])).build();
    built.write(helperFiles({ 'agents-md': { path: 'CLAUDE.md' }, cursor: {} }, undefined, { root: 'app' }));
    expect(built.json('build').removed.toSorted()).toEqual(['.cursor/rules/helper.mdc', 'AGENTS.md']);
    expect(built.read('app/CLAUDE.md')).toBe('Be brief.\n');
  });

  it('stay, with a warning, if they were edited before their target went', () => {
    const built = builtProject().edit(CLAUDE_AGENT, 'brief', 'long').write(helperFiles([]));
    expect(built.json('build')).toMatchObject({ status: 0, codes: ['output-kept'] });
    expect(built.read(CLAUDE_AGENT)).toContain('Be long.');
  });

  it('do not change when one target has an error', () => {
    const built = builtProject().write({ 'sources/a.md': 'Run !`ls`' });
    const before = built.contents();
    expect(built.json('build')).toMatchObject({ status: 1, codes: ['target-invalid'] });
    expect(built.contents()).toEqual(before);
  });

  it('never replace a hand-written AGENTS.md', () => {
    const folder = project({ ...helperFiles(TARGETS), 'AGENTS.md': '# Ours\n' });
    const before = folder.contents();
    expect(folder.json('build')).toMatchObject({
      status: 1,
      diagnostics: [{ code: 'output-modified', file: 'AGENTS.md' }],
    });
    expect(folder.contents()).toEqual(before);
  });

  it('are not read as fragments', () => {
    const settings = { sources: '.', agent: { fragments: ['**/*.md'] } };
    const built = project(helperFiles(TARGETS, undefined, settings)).build();
    const first = built.contents();
    expect(built.build().contents()).toEqual(first);
  });
});

describe('places', () => {
  const both = { 'agents-md': { path: ['AGENTS.md', 'CLAUDE.md'] } };

  it('`root: ..` reaches the top of the work tree', () => {
    const top = project().commit();
    const prompts = top.inside('prompts').write(helperFiles(['agents-md'], undefined, { root: '..' }));
    expect(prompts.build().json('check').status).toBe(0);
    expect(top.read('AGENTS.md')).toBe('Be brief.\n');
  });

  it.each([
    [{ path: '../AGENTS.md' }, {}],
    [{}, { root: '..' }],
    [{ path: '.git/AGENTS.md' }, {}],
  ])('%j with %j is outside', (options, settings) => {
    const outer = project();
    const inner = outer.inside('inner').write(helperFiles({ 'agents-md': options }, undefined, settings));
    expect(inner.json('build')).toMatchObject({ status: 1, codes: ['path-outside'] });
    expect(outer.has('AGENTS.md')).toBe(false);
  });

  it.each([
    ['differ only in case', { 'agents-md': { path: ['AGENTS.md', 'agents.md'] } }],
    ['are a file and its folder', { 'agents-md': { path: '.cursor' }, cursor: {} }],
    ["are another target's companion", { 'kimi-cli': { path: 'AGENTS.yaml' }, 'agents-md': {} }],
    ['are system_prompt.md', { 'agents-md': { path: 'dist/helper/system_prompt.md' } }],
    ['are the manifest', { 'agents-md': { path: MANIFEST } }],
  ])('conflict when they %s', (_reason, targets) => {
    const folder = project(helperFiles(targets));
    const before = folder.contents();
    expect(folder.json('build')).toMatchObject({ status: 1, codes: ['output-conflict'] });
    expect(folder.contents()).toEqual(before);
  });

  it('conflict between two agents, even when only one is built', () => {
    const agent = '{ fragments: a.md, targets: [agents-md] }';
    const folder = project({ 'sources/a.md': 'Text', [MANIFEST]: `agents:\n  a: ${agent}\n  b: ${agent}\n` });
    for (const named of [[], ['a'], ['b']]) expect(folder.json('build', ...named).codes).toEqual(['output-conflict']);
  });

  it.each([
    ['that exists', { 'AGENTS.md': '' }],
    ['that does not exist yet', {}],
  ])('conflict through a link to a file %s', (_state, files) => {
    const folder = project({ ...helperFiles(both), ...files });
    symlinkSync('AGENTS.md', folder.path('CLAUDE.md'));
    expect(folder.json('build')).toMatchObject({ status: 1, codes: ['output-conflict'] });
  });

  it('conflict through a linked folder', () => {
    const folder = project(helperFiles(['claude-code', 'opencode']));
    symlinkSync(folder.inside('.claude').folder, folder.path('.opencode'));
    expect(folder.json('build')).toMatchObject({ status: 1, codes: ['output-conflict'] });
  });

  it('a link is written through, and stays a link', () => {
    const folder = project({ ...helperFiles(['agents-md']), 'CLAUDE.md': '' });
    symlinkSync('CLAUDE.md', folder.path('AGENTS.md'));
    expect(folder.build().read('CLAUDE.md')).toBe('Be brief.\n');
    expect(lstatSync(folder.path('AGENTS.md')).isSymbolicLink()).toBe(true);
  });
});
