// Builds lib/, schema.json, docs/diagnostics.md and docs/filters.md.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { toJsonSchema } from '@valibot/to-json-schema';
import { build, transform } from 'esbuild';
import { buildPreview } from './build-preview.js';
import { chunkGroups } from './chunk-groups.js';
import { diagnosticsPage } from './diagnostics-page.js';
import { filtersPage } from './filters-page.js';
import { fileOfPackage, LAZY_PACKAGES, lazyPackages } from './lazy-packages.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const require = createRequire(import.meta.url);

/** Changes with the source and the dependencies, so that no build reads another's cache. */
function buildId() {
  const hash = createHash('sha256');
  const sources = readdirSync('src', { recursive: true }).filter((path) => /\.(ts|py)$/.test(path));
  for (const path of [...sources.sort().map((name) => join('src', name)), 'package.json'])
    hash.update(readFileSync(path));
  return hash.digest('hex');
}

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  metafile: true,
  logLevel: 'warning',
  loader: { '.py': 'text' },
  define: { PROMPTC_BUILD_ID: JSON.stringify(buildId()) },
};

/** yaml's Node build reads `process.env` for every token, which is slow. */
const YAML_FOR_BROWSERS = { yaml: './node_modules/yaml/browser/index.js' };

const withPackages = { ...common, mainFields: ['module', 'main'], legalComments: 'none', alias: YAML_FOR_BROWSERS };

/** Split at each `import()`, so that a run loads a few files and only what it uses. */
const inChunks = (first, ...plugins) => ({
  ...withPackages,
  splitting: true,
  chunkNames: 'chunk-[hash]',
  plugins: [
    ...plugins,
    chunkGroups({
      first,
      compiler: ['src/api/steps/index.ts'],
      light: /^src\/(?:report\/|cli\/commands\/(?:build|check|lsp)\.)/,
    }),
  ],
});

function buildLibrary() {
  const standalone = { runtime: 'src/runtime/index.ts', conversation: 'src/conversation/index.ts' };
  return Promise.all([
    build({
      ...inChunks(['src/index.ts']),
      entryPoints: { index: 'src/index.ts', vite: 'src/vite/index.ts' },
      outdir: 'lib/esm',
      // Some of the packages are CommonJS, and require Node's modules.
      banner: {
        js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
      },
    }),
    // Applications bundle this one themselves, so it stays plain ESM.
    build({
      ...withPackages,
      entryPoints: { environment: 'src/environment/index.ts' },
      outdir: 'lib/esm',
    }),
    build({ ...common, entryPoints: standalone, platform: 'neutral', target: 'es2022', outdir: 'lib/esm' }),
  ]);
}

/** A chunk as a function that takes `require`, since Node can keep a code cache only for a script. */
async function writeAsScript({ path, text }) {
  const { code } = await transform(text, {
    format: 'cjs',
    target: 'node20',
    minifyWhitespace: true,
    minifySyntax: true,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
  });
  // esbuild leaves other characters in regular expressions, and a single one doubles the script's size in memory.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const body = code.replace(/[\u0080-\uffff]/g, escaped);
  writeFileSync(path, `(function (require, module, bundleUrl) {"use strict";${body}})`);
}

/** The program's chunks, and a CommonJS file that starts them: that is what Node starts soonest. */
async function buildCli() {
  const launcher = 'lib/cli/promptc.cjs';
  await build({
    ...common,
    format: 'cjs',
    entryPoints: ['src/cli/launch.ts'],
    outfile: launcher,
    banner: { js: '#!/usr/bin/env node' },
  });
  chmodSync(launcher, 0o755);
  const entryPoints = { program: 'src/cli/main.ts' };
  const first = ['src/cli/main.ts', 'src/cli/commands/build.ts', 'src/cli/commands/check.ts'];
  const packages = LAZY_PACKAGES.map((name) =>
    build({
      ...withPackages,
      stdin: { contents: `export * as namespace from '${name}';`, resolveDir: '.' },
      outfile: `lib/cli/${fileOfPackage(name)}`,
      write: false,
    }),
  );
  const program = build({ ...inChunks(first, lazyPackages), entryPoints, outdir: 'lib/cli', write: false });
  const results = await Promise.all([program, ...packages]);
  await Promise.all(results.flatMap(({ outputFiles }) => outputFiles).map(writeAsScript));
  return results;
}

/** Apart from the program, so that only `promptc lsp` loads the protocol's library. */
function buildLanguageServer() {
  return build({
    ...withPackages,
    format: 'cjs',
    entryPoints: ['src/lsp/server.ts'],
    outfile: 'lib/cli/language-server.cjs',
    minifyWhitespace: true,
    define: { ...common.define, 'import.meta.url': 'bundleUrl' },
    banner: { js: '"use strict";const bundleUrl = require("node:url").pathToFileURL(__filename);' },
  });
}

function makeCodeCache() {
  execFileSync(process.execPath, ['scripts/make-code-cache.cjs'], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
}

/** The build's own use of the source, which Node cannot import as TypeScript. */
async function importFromSource() {
  const contents = `
    export { editorSchema } from './compiler/1-parse/manifest/schema.js';
    export { BUILT_IN } from './built-in.js';
    export * as codes from './base/codes.js';
    export { CALLABLES, spellSignature } from './compiler/syntax.js';
    export { RankTable } from './compiler/tokens/rank-table.js';
    export { TOKENIZER_NAMES } from './compiler/model/tokenizer-name.js';`;
  const outfile = resolve('lib/build-only.js');
  await build({ ...common, stdin: { contents, resolveDir: 'src' }, packages: 'external', outfile });
  return import(pathToFileURL(outfile)).finally(() => rmSync(outfile));
}

function buildTokenizers({ RankTable, TOKENIZER_NAMES }) {
  mkdirSync('lib/data', { recursive: true });
  for (const name of TOKENIZER_NAMES) {
    const lines = readFileSync(require.resolve(`gpt-tokenizer/data/${name}.tiktoken`), 'utf8')
      .trim()
      .split('\n');
    writeFileSync(
      `lib/data/${name}.ranks`,
      RankTable.pack(lines.map((line) => Buffer.from(line.split(' ')[0], 'base64'))),
    );
  }
  const contents = `export { O200K_TOKEN_SPLIT_REGEX as o200k_base, CL100K_TOKEN_SPLIT_REGEX as cl100k_base }
    from 'gpt-tokenizer/encodingParams/constants';`;
  return build({
    ...common,
    stdin: { contents, resolveDir: '.' },
    format: 'cjs',
    outfile: 'lib/data/word-patterns.cjs',
  });
}

function writeSchema({ editorSchema, BUILT_IN }) {
  const schema = { title: 'promptc manifest', ...toJsonSchema(editorSchema(BUILT_IN)) };
  writeFileSync('schema.json', `${JSON.stringify(schema, undefined, 1)}\n`);
}

/** The licences of the packages whose code or data is copied into lib/. */
function writeLicences(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...folders].sort().flatMap((folder) => {
    const names = [...readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name)), 'data/Unicode-LICENSE.txt'];
    const texts = names
      .map((name) => join(folder, name))
      .filter(existsSync)
      .map((path) => readFileSync(path, 'utf8').trim());
    return `${folder.split('node_modules/').at(-1)}\n\n${texts.join('\n\n')}\n`;
  });
  writeFileSync('lib/THIRD-PARTY-LICENSES.txt', notices.join(`\n${'-'.repeat(80)}\n\n`));
}

/** Type errors are `npm run typecheck`'s business: an install from git should not fail on them. */
function writeDeclarations() {
  const tsc = join(dirname(require.resolve('typescript/package.json')), 'bin/tsc');
  execFileSync(process.execPath, [tsc, '--noCheck'], { stdio: 'inherit' });
}

rmSync('lib', { recursive: true, force: true });
const source = await importFromSource();
const bundles = Promise.all([buildLibrary(), buildCli(), buildLanguageServer(), buildTokenizers(source)]);
await buildPreview();
writeLicences((await bundles).flat());
cpSync('src/templates', 'lib/templates', { recursive: true });
makeCodeCache();
writeSchema(source);
writeFileSync('docs/diagnostics.md', diagnosticsPage(source.codes, source.BUILT_IN.rules));
writeFileSync('docs/filters.md', filtersPage(source));
writeDeclarations();
