import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { AGENTS, append, built, pulled } from './support.js';

describe.each(['full', 'paths'])('with lock: %s, a pull whose edits left the sources again', (lock) => {
  function undone(placeOf = (app) => app) {
    const app = append(placeOf(built({ 'a.md': 'One.\n' }, { top: `lock: ${lock}` }).commit()), AGENTS, 'Mine.\n');
    expect(app.json('pull').written).toEqual(['sources/a.md']);
    app.git('checkout', 'sources');
    return app;
  }

  function cloneOf(app) {
    const clone = project();
    clone.git('clone', app.folder, '.');
    return clone;
  }

  test('leaves the output protected, and can be made again in a fresh clone', () => {
    const app = undone(cloneOf);
    expect(app.json('build').diagnostics).toMatchObject([{ code: 'output-modified', file: AGENTS }]);
    expect(pulled(app)).toEqual({ 'a.md': 'One.\nMine.\n' });
  });

  test('protects a committed edit again, though a build came between', () => {
    const app = append(built({ 'a.md': 'One.\n' }, { top: `lock: ${lock}` }).commit(), AGENTS, 'Mine.\n').commit();
    pulled(app);
    app.git('stash');
    expect(app.json('build').diagnostics).toMatchObject([{ code: 'output-modified', file: AGENTS }]);
    expect(pulled(app)).toEqual({ 'a.md': 'One.\nMine.\n' });
  });

  test.each(['One.\n', 'Two.\n'])('is an ordinary edit of the sources once the pull was committed: %j', (text) => {
    const app = append(built({ 'a.md': 'One.\n' }, { top: `lock: ${lock}` }), AGENTS, 'Mine.\n');
    pulled(app);
    expect(app.commit().write({ 'sources/a.md': text }).json('build')).toMatchObject({ codes: [], backups: [] });
  });

  test('has its text saved if the sources then change in another way', () => {
    const app = undone().edit('sources/a.md', 'One', '1');
    const { backups } = app.json('build');
    expect(backups.map(({ path, copy }) => [path, app.read(copy)])).toEqual([[AGENTS, 'One.\nMine.\n']]);
  });
});

test('a side file is protected again once its pull is undone', () => {
  const file = '.agents/skills/main/run.sh';
  const agent = 'description: Helps\ntargets: { skill: { files: [run.sh] } }';
  const app = built({ 'a.md': 'One.\n', 'run.sh': 'one\n' }, { list: ['a.md'], agent }).edit(file, 'one', 'two');
  expect(app.json('pull').status).toBe(0);
  expect(app.write({ 'sources/run.sh': 'one\n' }).json('build').diagnostics).toMatchObject([{ file }]);
  expect(pulled(app, file)).toEqual({ 'run.sh': 'two\n' });
});
