// What the release built and answered. The files under 3154fef/ never change: a later version must fit them.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LOCK, project, REPOSITORY } from '../support/project.js';
import { play, SCENARIOS } from './3154fef/commands.js';
import { useCompiler, useConversation, useRuntime } from './3154fef/program.ts';
import { RELEASE, restore } from './projects.js';

/** Fields may be added and messages reworded, so the answers hold no wording and are matched as a subset. */
const answers = JSON.parse(readFileSync(join(RELEASE, 'answers.json'), 'utf8'));

function released(name) {
  const copy = project();
  restore(name, copy.folder);
  return copy;
}

describe.each(['example', 'team'])('the project %s', (name) => {
  test.each(['with', 'without'])('passes unchanged, %s its write record', (record) => {
    const copy = record === 'with' ? released(name) : released(name).remove('.promptc');
    const before = copy.contents();
    expect(copy.json('check', '--strict')).toMatchObject({ status: 0, diagnostics: [] });
    expect(copy.json('build', '--frozen', '--strict')).toMatchObject({ status: 0, written: [], removed: [] });
    expect(copy.contents()).toEqual(before);
  });

  test('builds the same outputs from nothing', () => {
    const copy = released(name);
    const { [LOCK]: lock, ...before } = copy.contents();
    copy.remove('dist').remove(LOCK).remove('.promptc').build('--strict');
    const { [LOCK]: rebuiltLock, ...after } = copy.contents();
    expect(after).toEqual(before);
    expect(JSON.parse(rebuiltLock)).toMatchObject(JSON.parse(lock));
  });
});

test("the write record alone shows that the outputs are promptc's", () => {
  const copy = released('team').remove(LOCK).edit('sources/parts/steps.md', 'read', 'study');
  expect(copy.json('build')).toMatchObject({ status: 0, backups: [] });
  expect(copy.read('AGENTS.md')).toMatch(/The team wrote this line[\s\S]*study the code/);
});

test.each(Object.keys(SCENARIOS))('commands: %s', (name) => {
  const copy = released(SCENARIOS[name].project).commit();
  expect(play(SCENARIOS[name], copy.write.bind(copy), copy.run.bind(copy))).toMatchObject(answers.commands[name]);
});

test('the other formats, `init` and the flags of `watch` are still there', () => {
  const copy = released('team').edit('sources/parts/steps.md', 'read', 'study');
  expect(copy.run('diff', '--format', 'github').stdout).toContain('::notice file=sources/parts/steps.md,line=1');
  expect(copy.run('diff', '--format', 'markdown').stdout).toMatch(/^## Prompts: /);
  expect(copy.run('diff', '--format', 'pretty').stdout).toContain('{+study+}');
  expect(copy.run('watch', '--serve', '--port', '4680', '-h').status).toBe(0);
  expect(copy.run('--version').stdout).toMatch(/^\d+\.\d+\.\d+/);
  const fresh = project();
  expect(fresh.json('init', 'new').written).toContain('prompts.config.yaml');
  expect(fresh.json('build', '--config', 'new', '--strict').status).toBe(0);
});

test('a program gets the same answers from every export', async () => {
  const { folder } = released('team').commit();
  expect(useRuntime(folder)).toMatchObject(answers.runtime);
  expect(await useConversation()).toMatchObject(answers.conversation);
  expect(await useCompiler(folder)).toMatchObject(answers.compiler);
});

test('that program still compiles', () => {
  const tsc = join(REPOSITORY, 'node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '--project', RELEASE], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
