// Holds src/ to the diagram in docs/architecture.md.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, posix, sep } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from './support/project.js';

/** Each may import only those after it. */
const LAYERS = [
  ...[
    'index.ts',
    'cli',
    'lsp',
    'preview',
    'vite',
    'api',
    'history',
    'environment',
    'io',
    'pull',
    'lint',
    'import',
    'assemble',
    'report',
  ],
  ...['snapshot', 'built-in.ts', 'rules', 'targets', 'loading', 'compiler', 'base', 'conversation', 'runtime'],
];
const SOURCE = join(REPOSITORY, 'src');

const imports = readdirSync(SOURCE, { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .flatMap((path) => {
    const from = path.replaceAll(sep, '/');
    const found = readFileSync(join(SOURCE, path), 'utf8').matchAll(/(?:from |import\(|^import )'([^']+)'/gm);
    return Array.from(found, ([, name]) => {
      const isOwn = name.startsWith('.');
      return { from, isOwn, to: isOwn ? posix.join(posix.dirname(from), name).replace(/\.js$/, '.ts') : name };
    });
  });
const own = imports.filter(({ isOwn }) => isOwn);
const layerOf = (path) => LAYERS.indexOf(path.split('/')[0]);
const named = (list) => list.map(({ from, to }) => `${from} -> ${to}`);

test('every file is in a layer, and imports go down', () => {
  expect(named(own.filter(({ from, to }) => layerOf(from) === -1 || layerOf(to) < layerOf(from)))).toEqual([]);
});

test('the compiler is entered only through its three entries', () => {
  const entering = own.filter(({ from, to }) => !from.startsWith('compiler/') && to.startsWith('compiler/'));
  expect(named(entering.filter(({ to }) => !/^compiler\/(?:index|model|syntax)\.ts$/.test(to)))).toEqual([]);
});

test('no phase of the compiler imports a later one', () => {
  const phaseOf = (path) => Number(/^compiler\/(\d)-/.exec(path)?.[1] ?? 0);
  const inFolders = own.filter(({ from }) => /^compiler\/.*\//.test(from));
  expect(named(inFolders.filter(({ from, to }) => phaseOf(to) > phaseOf(from)))).toEqual([]);
});

test('nothing below io/ touches the disk, a process or the network', () => {
  const impure = imports.filter(({ to }) => /^node:(?:fs|child_process|net|http|os)\b/.test(to));
  expect(named(impure.filter(({ from }) => layerOf(from) > LAYERS.indexOf('io')))).toEqual([]);
});

test("no export is assigned again, since the command's launcher copies exports once", () => {
  const files = [...new Set(imports.map(({ from }) => from))];
  expect(files.filter((path) => /^export (?:let|var) /m.test(readFileSync(join(SOURCE, path), 'utf8')))).toEqual([]);
});

/** The nodes that lead back to themselves. */
function inCircles(pairs) {
  const edges = new Map();
  for (const { from, to } of pairs) edges.set(from, [...(edges.get(from) ?? []), to]);
  return [...edges.keys()].filter((start) => {
    const reached = new Set(edges.get(start));
    for (const node of reached) for (const next of edges.get(node) ?? []) reached.add(next);
    return reached.has(start);
  });
}

test('no files import each other in a circle, even through types', () => {
  expect(inCircles(own)).toEqual([]);
});

test('no folders import each other in a circle', () => {
  const betweenFolders = own.flatMap(({ from, to }) => {
    const [a, b] = [from, to].map((path) => path.split('/'));
    const depth = a.findIndex((name, index) => name !== b[index]) + 1;
    if (depth >= a.length || depth >= b.length) return [];
    return { from: a.slice(0, depth).join('/'), to: b.slice(0, depth).join('/') };
  });
  expect(inCircles(betweenFolders)).toEqual([]);
});

test('no folder but rules/ has over twenty files', () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((path) => statSync(join(SOURCE, path)).isFile());
  const folders = files.map((path) => dirname(path)).filter((folder) => folder !== 'rules');
  const isCrowded = (folder) => folders.filter((other) => other === folder).length > 20;
  expect([...new Set(folders)].filter(isCrowded)).toEqual([]);
});
