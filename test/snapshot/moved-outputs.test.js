import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

const IGNORING_CASE = { node: ['--require', fileURLToPath(new URL('../support/ignore-case.cjs', import.meta.url))] };

const agent = (name, target = '') =>
  `  ${name}: { fragments: a.md, description: D${target && `, targets: { ${target} }`} }\n`;
const manifest = (...agents) => ({ [MANIFEST]: `agents:\n${agents.join('')}` });
const built = (...agents) => project({ ...manifest(...agents), 'sources/a.md': 'One.\n' }).build();
const outputsOf = (app) => Object.keys(app.contents()).filter((name) => !/^(sources|prompts)/.test(name));

describe.each([
  ['ignores case', [IGNORING_CASE]],
  ['respects case', []],
])('on a disk that %s', (_name, disk) => {
  test.each(['One.\n', 'Two.\n'])('an agent renamed in case alone has its files, holding %j', (text) => {
    const app = built(agent('Coder', 'opencode: {}'));
    app.write({ ...manifest(agent('coder', 'opencode: {}')), 'sources/a.md': text });
    expect(app.json('build', ...disk)).toMatchObject({ status: 0, codes: [] });
    expect(outputsOf(app)).toEqual(['.opencode/agents/coder.md', 'dist/coder/system_prompt.md']);
    expect(app.prompt('coder')).toBe(text);
    expect(app.json('build', ...disk)).toMatchObject({ status: 0, written: [], removed: [] });
    expect(app.json('check').status).toBe(0);
  });

  test('so does one that is built alone first, or whose outDir changes case', () => {
    const app = built(agent('Coder')).write({ [MANIFEST]: `outDir: Dist\nagents:\n${agent('coder')}` });
    expect([app.json('build', 'coder', ...disk).status, app.json('build', ...disk).status]).toEqual([0, 0]);
    expect(outputsOf(app)).toEqual(['Dist/coder/system_prompt.md']);
  });
});

describe('a path changed in case alone, on a disk that ignores case', () => {
  test("keeps the text around a managed block, and the name of the user's folder", () => {
    const at = (path) => manifest(agent('a', `agents-md: { path: ${path}, managed: true }`));
    const app = project({
      ...at('Docs/agents.md'),
      'sources/a.md': 'One.\n',
      'Docs/agents.md': 'Ours.\n',
      'Docs/x': '',
    });
    const text = app.build().read('Docs/agents.md');
    expect(app.write(at('docs/AGENTS.md')).json('build', IGNORING_CASE).status).toBe(0);
    expect(outputsOf(app)).toEqual(['Docs/AGENTS.md', 'Docs/x', 'dist/a/system_prompt.md']);
    expect(app.read('Docs/AGENTS.md')).toBe(text);
  });

  test('still protects a hand edit', () => {
    const app = built(agent('Coder')).write({ ...manifest(agent('coder')), 'dist/Coder/system_prompt.md': 'Mine.\n' });
    expect([app.json('build', IGNORING_CASE).codes, app.prompt('Coder')]).toEqual([['output-modified'], 'Mine.\n']);
  });
});

test.each([
  ['a', 'b'],
  ['b', 'a'],
])('a target moves from a to b, and %s is built before %s', (first, second) => {
  const app = built(agent('a', 'agents-md: {}'), agent('b')).remove('.promptc');
  app.write({ ...manifest(agent('a'), agent('b', 'agents-md: {}')), 'sources/a.md': 'Two.\n' });
  app.build(first).build(first).build(second);
  expect([app.read('AGENTS.md'), app.json('check').status]).toEqual(['Two.\n', 0]);
});

describe('a file and a folder trade places', () => {
  const at = (path) => agent('a', `agents-md: { path: ${path} }`);
  const moves = [
    ['.clinerules', '.clinerules/main.md'],
    ['.clinerules/deep/main.md', '.clinerules'],
  ];

  test.each(moves)('from %s to %s', (from, to) => {
    const app = built(at(from)).write(manifest(at(to)));
    expect(app.json('build')).toMatchObject({ status: 0, removed: [from] });
    expect([outputsOf(app), app.json('check').status]).toEqual([[to, 'dist/a/system_prompt.md'], 0]);
  });

  test.each(moves)('but not over an edit of %s', (from, to) => {
    const app = built(at(from)).write({ ...manifest(at(to)), [from]: 'Mine.\n', 'sources/a.md': 'Two.\n' });
    const before = app.contents();
    expect([app.json('build').ok, app.contents()]).toEqual([false, before]);
  });
});

describe("a former output in a glob's folder", () => {
  const withTarget = (target) => ({ [MANIFEST]: `agents:\n  a: { fragments: '*.md', targets: { ${target} } }\n` });
  const former = (options, files) =>
    project({ ...withTarget(`agents-md: { path: sources/b.md, ${options} }`), 'sources/a.md': 'One.\n', ...files })
      .build()
      .write(withTarget(''));
  const twoBuilds = (app) => [app.build().prompt('a'), app.build().prompt('a')];

  test('is removed, and never read', () => {
    const app = former('');
    expect([twoBuilds(app), app.has('sources/b.md')]).toEqual([['One.\n', 'One.\n'], false]);
  });

  test('is kept with a warning if new text was saved there, and is a fragment in the next build', () => {
    const app = former('').write({ 'sources/b.md': 'New.\n' });
    expect(app.json('build').diagnostics).toMatchObject([
      { code: 'output-kept', help: expect.stringContaining('the next build reads it') },
    ]);
    expect([app.json('check').status, app.build().prompt('a')]).toEqual([1, 'One.\n\nNew.\n']);
  });

  test('loses its managed block, and the rest is a fragment in the next build', () => {
    expect(twoBuilds(former('managed: true', { 'sources/b.md': 'Ours.\n' }))).toEqual(['One.\n', 'One.\n\nOurs.\n']);
  });
});

test("removing an imported agent saves a copy of the team's file, and says so", () => {
  const file = '.claude/agents/reviewer.md';
  const app = project({ [file]: '---\nname: reviewer\ndescription: Reviews code.\n---\nBe strict.\n' });
  expect(app.run('import', file).status).toBe(0);
  const text = app.build().build().read(file);
  const { stdout } = app.write({ ...manifest(agent('a')), 'sources/a.md': 'One.\n' }).run('build');
  const copies = [...stdout.matchAll(/^Saved a copy of (\S+) as (\S+)$/gm)];
  expect(copies.map(([, path, copy]) => [path, app.read(copy)])).toEqual([[file, text]]);
  expect(app.has(file)).toBe(false);
});

describe('two manifests with one lock', () => {
  const text = manifest(agent('a'))[MANIFEST];

  test('are both refused', () => {
    const app = project({ 'agents.yaml': text, 'agents.yml': text, 'sources/a.md': 'One.\n', 'b.md': 'B.\n' });
    for (const command of [['build'], ['import', 'b.md']]) {
      for (const name of ['agents.yaml', 'agents.yml']) {
        const { status, stderr } = app.run(...command, '--config', name);
        expect([status, stderr]).toEqual([2, expect.stringContaining('would share agents.lock.json')]);
      }
    }
  });

  test("are not confused with another tool's file of that name", () => {
    const app = project({ 'agents.yaml': 'writer:\n  role: x\n', 'agents.yml': text, 'sources/a.md': 'One.\n' });
    expect(app.build('--config', 'agents.yml').prompt('a')).toBe('One.\n');
  });
});

describe.each(['\n', '\r\n'])('a managed block that a formatter padded with %j', (end) => {
  const file = (text) => `Ours.\n\n<!-- promptc:start -->\n\n${text}\n\n<!-- promptc:end -->\n`.replaceAll('\n', end);
  const padded = () => built(agent('a', 'agents-md: { managed: true }')).write({ 'AGENTS.md': file('One.') });

  test('is up to date, and keeps its padding when it changes', () => {
    const app = padded();
    expect([app.json('check', '--strict').status, app.json('build').written]).toEqual([0, []]);
    expect(app.write({ 'sources/a.md': 'Two.\n' }).json('build')).toMatchObject({ status: 0, backups: [] });
    expect(app.read('AGENTS.md')).toBe(file('Two.'));
  });

  test('is removed with its target', () => {
    expect(
      padded()
        .write(manifest(agent('a')))
        .build()
        .read('AGENTS.md'),
    ).toBe(`Ours.${end}`);
  });

  test('still protects a hand edit', () => {
    expect(
      padded()
        .write({ 'AGENTS.md': file('Mine.') })
        .json('build').codes,
    ).toEqual(['output-modified']);
  });
});
