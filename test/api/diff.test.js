import { countTokens } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { builtProject, ONLY_AGENT_A, range, TWO_AGENTS } from '../support/samples.js';

const changed = ({ words }) => words.filter(({ kind }) => kind !== 'same').map(({ kind, text }) => `${kind} ${text}`);

describe('against the last build', () => {
  test('one edit that reaches five agents is reported once', () => {
    const agents = range(5).map(
      (index) =>
        `  agent${index}: { fragments: [identity.md, rules.md], vars: { WHO: "${'very '.repeat(index)}busy" } }`,
    );
    const app = builtProject({
      [MANIFEST]: `agents:\n${agents.join('\n')}`,
      'sources/rules.md': '---\nsection: rules\n---\n# Rules\n\n## Style\n\nKeep answers short for {{WHO}} people.\n',
    }).edit('sources/rules.md', 'short', 'brief and plain');

    const { edits, agents: reports } = app.json('diff');
    expect(edits).toMatchObject([
      {
        file: 'sources/rules.md',
        line: 8,
        heading: 'Style',
        tokenDelta: 2,
        agents: range(5).map((index) => `agent${index}`),
      },
    ]);
    expect(changed(edits[0])).toEqual(['removed short', 'added brief and plain']);
    const before = app.prompt('agent0');
    expect(reports[0]).toMatchObject({
      status: 'changed',
      previousTokens: countTokens(before),
      tokens: countTokens(before) + 2,
      unchangedTokens: countTokens(before.slice(0, before.indexOf(' short'))),
      changes: [{ kind: 'changed', section: 'rules', file: 'sources/rules.md', tokenDelta: 2 }],
    });
    expect(app.run('diff').stdout.split('\n').slice(5)).toEqual([
      '    changed  sources/rules.md  +2',
      '',
      '@@ sources/rules.md:8  § Style  +2 tokens  in agent0, agent1, agent2, agent3, agent4',
      '~ Keep answers [-short-]{+brief and plain+} for busy people.',
      '',
      '5 agents changed.',
      '',
    ]);
  });

  test('fragments are added, removed and moved', () => {
    const files = Object.fromEntries(['a', 'b', 'c', 'd', 'e'].map((name) => [`sources/${name}.md`, `text ${name}`]));
    const app = project({ ...files, [MANIFEST]: 'agents: { x: { fragments: [a.md, b.md, c.md, d.md] } }' }).build();
    const { agents, edits } = app.edit(MANIFEST, 'a.md, b.md, c.md, d.md', 'd.md, a.md, c.md, e.md').json('diff');
    expect(agents[0].changes.map(({ kind, section, tokenDelta }) => [kind, section, tokenDelta])).toEqual([
      ['moved', 'd', 0],
      ['added', 'e', 3],
      ['removed', 'b', -3],
    ]);
    expect(edits.map(changed)).toEqual([['removed text b'], ['added text e']]);
  });

  test('a deleted paragraph is reported under the heading that it had', () => {
    const app = builtProject({ 'sources/rules.md': '# Top\n\nfirst\n\n## Sub\n\nsecond\n' });
    expect(app.edit('sources/rules.md', 'first\n\n', '').json('diff').edits).toMatchObject([{ heading: 'Top' }]);
  });

  test('a shared edit names an agent whose output is gone', () => {
    const app = builtProject().remove('dist/a').edit('sources/rules.md', 'short', 'brief');
    expect(app.json('diff').edits).toMatchObject([{ agents: ['a', 'b'] }]);
  });

  test("a new agent's own text is shown", () => {
    const app = builtProject().write({ 'sources/new.md': 'New.' });
    app.edit(MANIFEST, '  b:', '  c:\n    fragments: [rules.md, new.md]\n  b:');
    expect(app.json('diff').edits).toMatchObject([
      { file: 'sources/new.md', words: [{ kind: 'added', text: 'New.' }] },
    ]);
  });

  test.each([[[]], [['--base', 'HEAD']]])("a target's changed setting is shown at the target %j", (args) => {
    const manifest =
      'agents:\n  a:\n    description: d\n    fragments: "*.md"\n    targets: { claude-code: { tools: Read } }';
    const app = builtProject({ [MANIFEST]: manifest }).commit();
    const [edit] = app.edit(MANIFEST, 'Read', '"Read, Bash"').json('diff', ...args).edits;
    expect(edit).toMatchObject({ file: MANIFEST, line: 5, tokenDelta: 0 });
    expect(edit.words).toContainEqual({ kind: 'added', text: ', Bash' });
  });

  test('an edit in an include is reported at the include, once', () => {
    const app = builtProject({
      'sources/identity.md': 'x\n{file:part.md}',
      'sources/rules.md': '{file:part.md}\ny',
      'sources/part.md': 'one\ntwo\n',
    });
    expect(app.edit('sources/part.md', 'two', '2').json('diff').edits).toMatchObject([
      { file: 'sources/part.md', line: 2, agents: ['a', 'b'] },
    ]);
  });

  test('tools and run-time alternatives are compared too', () => {
    const app = builtProject({
      [MANIFEST]:
        'flags: { x: { runtime: true } }\ntools: { t: t.md }\nagents: { a: { fragments: [identity.md, { path: rules.md, when: x }], tools: t } }',
      'sources/t.md': 'Runs it.',
    });
    const { agents, edits } = app
      .edit('sources/t.md', 'Runs', 'Stops')
      .edit('sources/rules.md', 'short', 'brief')
      .json('diff');
    expect(agents[0].changes.map(({ section }) => section)).toEqual(['rules', 'tool:t']);
    expect(edits.map(changed)).toEqual([
      ['removed short', 'added brief'],
      ['removed Runs', 'added Stops'],
    ]);
  });

  test.each([
    ['missing', (app) => app.remove('dist')],
    [
      'not what the lock says',
      (app) => app.edit('dist/a/system_prompt.md', 'short', 'x').edit('dist/b/system_prompt.md', 'short', 'x'),
    ],
  ])('when the outputs are %s, the lock alone gives the deltas', (_name, spoil) => {
    const { agents, edits } = spoil(builtProject()).edit('sources/rules.md', 'short', 'very short').json('diff');
    expect(edits).toEqual([]);
    expect(agents[0]).toMatchObject({ unchangedTokens: 9, changes: [{ kind: 'changed', tokenDelta: 1 }] });
  });

  test('only --exit-code makes a change fail, and nothing is written', () => {
    const app = builtProject();
    expect(app.run('diff', '--exit-code').status).toBe(0);
    const before = app.edit('sources/rules.md', 'short', 'brief').contents();
    expect([app.run('diff').status, app.run('diff', '--exit-code').status]).toEqual([0, 1]);
    expect(app.contents()).toEqual(before);
  });
});

describe('against a git ref', () => {
  test('needs no outputs, and touches neither the work tree nor the index', () => {
    const app = project(TWO_AGENTS).commit().edit('sources/rules.md', 'short', 'brief').write(ONLY_AGENT_A);
    const before = [app.contents(), app.read('.git/index')];
    const { status, agents, edits } = app.json('diff', '--base', 'HEAD');
    expect([status, agents.map((agent) => agent.status), edits.map(changed)]).toEqual([
      0,
      ['changed', 'removed'],
      [['removed short', 'added brief']],
    ]);
    expect([app.contents(), app.read('.git/index')]).toEqual(before);
  });

  test('finds a manifest in a subfolder, globs and deleted files', () => {
    const repository = project({ 'shared/é x.md': 'old' });
    const app = repository
      .inside('my prompts')
      .write({ ...TWO_AGENTS, [MANIFEST]: 'sources: [../shared, sources]\nagents: { a: { fragments: "*.md" } }' });
    repository.commit().write({ 'shared/é x.md': 'new' });
    const { agents } = app.remove('sources/rules.md').json('diff', '--base', 'main');
    expect(agents[0].changes.map(({ kind, file }) => `${kind} ${file}`)).toEqual([
      'changed ../shared/é x.md',
      'removed sources/rules.md',
    ]);
  });

  test('with no manifest there, every agent is added', () => {
    const { status, agents } = project().commit().write(TWO_AGENTS).json('diff', '--base', 'HEAD');
    expect([status, ...agents.map((agent) => agent.status)]).toEqual([0, 'added', 'added']);
  });

  test('with errors there, it warns and compares what it can', () => {
    const app = project({ ...TWO_AGENTS, 'sources/rules.md': '{{CDW}}' })
      .commit()
      .write({ 'sources/rules.md': '{{CWD}}' });
    expect(app.json('diff', '--base', 'HEAD')).toMatchObject({
      status: 0,
      codes: ['base-incomplete'],
      edits: [{ file: 'sources/rules.md' }],
    });
  });

  test("a layer outside the repository is today's, with a warning", () => {
    const outer = project({ 'company/tone.md': 'old' });
    const app = outer
      .inside('app')
      .write({ [MANIFEST]: 'sources: ../company\nagents: { a: { fragments: tone.md } }' })
      .commit();
    outer.write({ 'company/tone.md': 'new' });
    expect(app.json('diff', '--base', 'HEAD')).toMatchObject({
      status: 0,
      codes: ['base-incomplete'],
      agents: [{ status: 'unchanged' }],
    });
  });

  test('a shallow clone gets the command that mends it', () => {
    const origin = project(TWO_AGENTS).commit().edit('sources/rules.md', 'short', 'brief').commit();
    const clone = project();
    clone.git('clone', '--depth=1', `file://${origin.folder}`, '.');
    const { status, diagnostics } = clone.json('diff', '--base', 'HEAD~1');
    expect([status, diagnostics[0].help]).toEqual([2, expect.stringContaining('fetch-depth: 0')]);
    clone.git(.../`git (.*?)`/.exec(diagnostics[0].help)[1].replaceAll("'", '').split(' '));
    expect(clone.json('diff', '--base', 'HEAD~1').edits).toHaveLength(1);
  });

  test('an unknown ref, or no repository, is bad usage', () => {
    expect(builtProject().json('diff', '--base', 'HEAD')).toMatchObject({ status: 2, codes: ['usage-invalid'] });
    expect(builtProject().commit().json('diff', '--base', 'nope')).toMatchObject({
      status: 2,
      codes: ['usage-invalid'],
    });
  });

  test('a ref is never taken as an option', () => {
    const app = project(TWO_AGENTS).commit();
    for (const base of ['--output=stolen', '--all', '-h'])
      expect(app.json('diff', `--base=${base}`)).toMatchObject({ status: 2, codes: ['usage-invalid'] });
    expect([app.has('stolen'), app.has(LOCK)]).toEqual([false, false]);
  });
});
