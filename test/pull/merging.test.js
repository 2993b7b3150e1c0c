import { pull } from 'promptc';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { AGENTS, append, built, pulled, refused } from './support.js';

const TEXT = { 'a.md': 'One is here.\nTwo is here.\n', 'b.md': 'Three.\n' };
const PROMPT = 'dist/main/system_prompt.md';

function cloneOf(app) {
  const clone = project();
  clone.git('clone', app.commit().folder, '.');
  return clone;
}

describe.each(['full', 'paths'])('with lock: %s, sources that were edited too', (lock) => {
  const top = `lock: ${lock}`;

  test.each([
    ['where it was built', (app) => app],
    ['in a fresh clone', cloneOf],
    ['in a clone, after the edit was committed', (app) => cloneOf(app.commit().edit(AGENTS, 'Three', '3'))],
  ])('are merged %s', (_name, placeOf) => {
    const app = placeOf(built(TEXT, { top }))
      .edit(AGENTS, 'Two', '2')
      .edit('sources/a.md', 'Two is here', 'Two is there');
    const expected = app.read(AGENTS).replace('2 is here', '2 is there');
    expect(app.json('pull')).toMatchObject({ status: 0, pulled: [AGENTS] });
    expect([app.read('sources/a.md'), app.build().read(AGENTS)]).toEqual(['One is here.\n2 is there.\n', expected]);
  });

  test('keep their change on its own line, though a new line beside it starts with the same word', () => {
    const app = built({ 'a.md': 'Always test.\nAlways push.\n' }, { top })
      .edit(AGENTS, 'Always push', 'Always lint.\nAlways push')
      .edit('sources/a.md', 'Always push', 'Never push');
    expect([app.json('pull').status, app.read('sources/a.md')]).toEqual([
      0,
      'Always test.\nAlways lint.\nNever push.\n',
    ]);
  });

  test('conflict where both change the same words', () => {
    const app = built(TEXT, { top }).edit(AGENTS, 'Two', '2').edit('sources/a.md', 'Two', 'II');
    expect(refused(app)).toMatchObject([
      { code: 'edit-conflict', file: AGENTS, line: 2, message: expect.stringContaining('II is here') },
    ]);
  });

  test('include what an earlier pull wrote', () => {
    const app = built(TEXT, { top }).edit(AGENTS, 'Two', '2');
    expect(app.json('pull').status).toBe(0);
    expect(pulled(app.edit(AGENTS, '2', 'II'))).toEqual({ 'a.md': 'One is here.\nII is here.\n' });
  });
});

describe('several files', () => {
  test('give their edits together, and the same edit once', () => {
    const app = built(TEXT).edit(AGENTS, 'One', '1').edit(PROMPT, 'One', '1').edit(PROMPT, 'Three', '3');
    expect(app.json('pull').pulled).toEqual([PROMPT, AGENTS]);
    expect([app.build().read(AGENTS), app.read(PROMPT)]).toEqual(Array(2).fill('1 is here.\nTwo is here.\n\n3.\n'));
  });

  test('that contradict each other are refused', () => {
    expect(refused(built(TEXT).edit(AGENTS, 'One', '1').edit(PROMPT, 'One', 'I'))).toMatchObject([
      { code: 'edit-conflict', file: 'sources/a.md', message: expect.stringMatching(/system_prompt.md and AGENTS.md/) },
    ]);
  });

  test('are left alone, and stay protected, unless they are named', () => {
    const app = built(TEXT).edit(AGENTS, 'One', '1').edit(PROMPT, 'Three', '3');
    expect(app.inside('sources').json('pull', '../AGENTS.md').written).toEqual(['sources/a.md']);
    expect(app.json('build').diagnostics).toMatchObject([{ code: 'output-modified', file: PROMPT }]);
    expect(app.json('pull', 'AGENT.md')).toMatchObject({
      status: 2,
      diagnostics: [{ help: expect.stringContaining(AGENTS) }],
    });
  });
});

test('a fragment that other agents use needs --shared, and the refusal names them', () => {
  const others = '  second: { fragments: a.md }\n  third: { fragments: a.md }\n';
  const app = built(TEXT, { others }).edit(AGENTS, 'One', '1');
  expect(refused(app)).toMatchObject([
    { code: 'edit-shared', file: 'sources/a.md', message: expect.stringContaining('second, third') },
  ]);
  pulled(app, AGENTS, '--shared');
  expect(app.prompt('third')).toBe('1 is here.\nTwo is here.\n');
});

test('the library function pulls, and says when there is nothing to pull', async () => {
  const app = append(built(TEXT), AGENTS, 'Four.\n');
  const options = { config: app.folder, files: [app.path(AGENTS)] };
  expect(await pull(options)).toMatchObject({
    ok: true,
    pulled: [AGENTS],
    written: ['sources/b.md'],
    edits: [{ file: 'sources/b.md', line: 2 }],
  });
  expect(await pull(options)).toMatchObject({ ok: true, pulled: [], written: [] });
});

describe('an edited output', () => {
  const edited = () =>
    built({ ...TEXT, 'c.md': 'Four.\n' })
      .commit()
      .edit(AGENTS, 'One', '1')
      .edit(AGENTS, 'Four', '4');

  test('stops a build, which shows every edit but none from the sources, and suggests pull', () => {
    const app = edited().edit('sources/a.md', 'Two is here.\n', 'Two is here.\n\nFrom the source.\n');
    expect(app.json('build').diagnostics).toMatchObject([
      {
        code: 'output-modified',
        related: [{ file: 'sources/a.md', line: 1, message: 'line 1 has "1" for "One"' }],
        help: expect.stringMatching(/^also, line 6 has "4" for "Four" \(sources\/c.md:1\)\nrun `promptc pull`/),
      },
    ]);
  });

  test('is named by diff and by the report', () => {
    const app = edited();
    expect(app.json('diff')).toMatchObject({ status: 0, edited: [AGENTS] });
    expect(app.run('diff').stdout).toMatch(/AGENTS.md was edited.*promptc pull/);
    expect(app.run('diff', '--base', 'HEAD', '--format', 'markdown').stdout).toMatch(
      /`AGENTS.md` was edited.*promptc pull/,
    );
  });
});
