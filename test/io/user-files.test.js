import { chmodSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

const AGENT = 'agents:\n  a: { fragments: [a.md], targets: [agents-md] }\n';
const SOURCE = 'prompt-sources/agents-md/agents-md.md';

function adopted(files = {}) {
  const app = project({ 'AGENTS.md': 'One.\n', ...files });
  expect(app.run('adopt', '.').status).toBe(0);
  return app.build();
}

const built = (text) => project({ [MANIFEST]: AGENT, 'sources/a.md': text, 'new.md': 'New.\n' });

/** The command, the user's file that it changes, and a project in which it does. */
const COMMANDS = [
  [['pull'], 'sources/a.md', () => built('One.\n').remove('new.md').build(), { 'AGENTS.md': 'Two.\n' }],
  [['check', '--fix'], 'sources/a.md', () => built('In {{CDW}}.\n')],
  [['lint', '--fix'], 'AGENTS.md', () => project({ 'AGENTS.md': '[a](A.md)\n', 'a.md': '' })],
  [['import', 'new.md'], MANIFEST, () => built('One.\n')],
  [['adopt', 'new.md'], MANIFEST, () => built('One.\n')],
  [['eject'], MANIFEST, adopted],
  [['eject'], SOURCE, adopted],
];

describe.each(COMMANDS)('%j, which changes %s,', (command, file, start, edits = {}) => {
  test('first saves a copy with the same permissions, and names it', () => {
    const app = start().write(edits);
    const before = app.read(file);
    chmodSync(app.path(file), 0o600);
    const { copy } = app.json(...command).backups.find(({ path }) => path === file);
    expect([app.read(copy), statSync(app.path(copy)).mode & 0o777]).toEqual([before, 0o600]);
    expect(app.contents()[file]).not.toBe(before);
  });

  test('saves none of a text that is committed', () => {
    const app = start().commit().write(edits);
    const before = app.read(file);
    expect(app.json(...command).backups).toEqual([]);
    expect(app.contents()[file]).not.toBe(before);
  });

  test('changes nothing if it is read-only', () => {
    const app = start().write(edits);
    const before = app.contents();
    chmodSync(app.path(file), 0o444);
    expect(app.json(...command)).toMatchObject({
      status: 2,
      diagnostics: [{ message: expect.stringContaining('read-only') }],
    });
    expect(app.contents()).toEqual(before);
  });

  test('flushes the copy, and the new text, before anything is replaced', () => {
    const app = start().write(edits);
    const spy = `const fs = require('node:fs');
      for (const name of ['fsyncSync', 'renameSync', 'rmSync']) {
        const real = fs[name];
        fs[name] = (...args) => { console.error(name, args.at(name === 'renameSync' ? 1 : 0)); return real(...args); };
      }`;
    const { stderr } = app.run(...command, { node: ['--require', project({ 'spy.cjs': spy }).path('spy.cjs')] });
    const earlier = stderr.slice(0, stderr.indexOf(`Sync ${app.path(file)}`));
    expect(earlier).toMatch(/fsyncSync \d+\nrenameSync \S+backups/);
    if (app.has(file)) expect(earlier.slice(earlier.lastIndexOf('backups'))).toContain('fsyncSync');
  });
});

test('text that is only staged is saved too, and once, however many rounds of fixes it takes', () => {
  const app = project({ [MANIFEST]: AGENT, 'sources/rules.md': 'Hi.\n' }).commit();
  const slips = 'agents: { a: { fragmnts: [ruls.md] } }';
  app.write({ [MANIFEST]: slips }).git('add', MANIFEST);
  const { fixed, backups } = app.json('check', '--fix');
  expect([fixed.length, backups.map(({ copy }) => app.read(copy))]).toEqual([2, [slips]]);
});

describe('a private text', () => {
  function readableCopies(app) {
    const files = readdirSync(app.folder, { recursive: true }).filter((path) => statSync(app.path(path)).isFile());
    const copies = files.filter((path) => app.read(path).includes('Private'));
    expect(copies.length).toBeGreaterThan(1);
    return copies.filter((path) => statSync(app.path(path)).mode & 0o044);
  }

  test.each([
    ['adopt', 'CLAUDE.md', 'Private.\n'],
    ['import', 'prompt.md', '# A\n\nPrivate.\n\n# B\n\nPrivate too.\n'],
    ['import', '.claude/agents/a.md', '---\nname: a\ndescription: Private.\n---\n\nPrivate.\n'],
  ])('stays private through %s of %s, builds and eject', (command, file, text) => {
    const app = project({ [file]: text, 'AGENTS.md': 'Open.\n' });
    chmodSync(app.path(file), 0o600);
    const { written } = app.json(command, file, 'AGENTS.md');
    expect(readableCopies(app.build().remove(file).build().build())).toEqual([]);
    const open = written.find((path) => path.endsWith('.md') && app.read(path).includes('Open'));
    expect(statSync(app.path(open)).mode).toBe(statSync(app.path('AGENTS.md')).mode);
    expect(app.run('eject').status).toBe(0);
    expect(readableCopies(app)).toEqual([]);
  });

  test('in a side file makes its copy private at the next build', () => {
    const app = project({
      [MANIFEST]: 'agents: { a: { description: Hi., fragments: [a.md], targets: { skill: { files: [x] } } } }',
      'sources/a.md': 'Hi.\n',
      'sources/x/data.txt': 'Private.\n',
    });
    chmodSync(app.build().build().path('sources/x/data.txt'), 0o600);
    expect(readableCopies(app.build())).toEqual([]);
  });
});

describe('eject keeps a source', () => {
  const PLACED = 'agents: \n  a: { source: agents-md/a.md, targets: [agents-md] }\n';
  function expectKept(app, source, reason, ...args) {
    const { ejected } = app.json('eject', ...args);
    expect([ejected[0].keptBecause, app.has(source)]).toEqual([expect.stringContaining(reason), true]);
  }

  test('that adopt did not put there', () => {
    const app = project({ [MANIFEST]: PLACED.replace('agents-md/', ''), 'sources/a.md': 'One.\n' });
    expectKept(app.build(), 'sources/a.md', 'not a copy');
  });

  test.each([
    ['sources/agents-md/a.md', '../../docs/a.md'],
    ['sources/agents-md', '../docs'],
  ])('that the link %s leads to', (link, target) => {
    const app = project({ [MANIFEST]: PLACED, 'docs/a.md': 'One.\n', 'sources/agents-md/a.md': '' }).remove(link);
    symlinkSync(target, app.path(link));
    expectKept(app.build(), 'docs/a.md', 'not a copy');
  });

  test.each(['npm:pack', 'node_modules/pack'])('of the layer %s', (layer) => {
    const source = 'node_modules/pack/agents-md/a.md';
    const app = project({
      [MANIFEST]: `sources: "${layer}"\n${PLACED}`,
      [source]: 'One.\n',
      'node_modules/pack/package.json': '{}',
    });
    expectKept(app.build(), source, 'not a copy');
  });

  test('that another manifest uses', () => {
    const other = 'sources: ../prompt-sources\nagents: { b: { fragments: [agents-md/*.md] } }';
    expectKept(adopted().write({ [`app/${MANIFEST}`]: other }), SOURCE, `app/${MANIFEST} uses it`);
  });

  test('that another agent copies as a side file', () => {
    const skill = '  b: { description: Hi., fragments: [b.md], targets: { skill: { files: [agents-md] } } }\n';
    const app = adopted().edit(MANIFEST, 'agents:\n', `agents:\n${skill}`).write({ 'prompt-sources/b.md': 'Hi.\n' });
    expectKept(app.build(), SOURCE, 'an agent that stays', 'agents-md');
  });

  test('that a link leads to', () => {
    const app = adopted();
    symlinkSync(SOURCE, app.path('NOTES.md'));
    expectKept(app.commit(), SOURCE, 'NOTES.md uses it');
  });

  test('that is the only copy which git would keep', () => {
    expectKept(adopted({ '.gitignore': '/AGENTS.md\n' }).commit(), SOURCE, 'git ignores');
  });
});
