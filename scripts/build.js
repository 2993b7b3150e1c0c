// Builds lib/, schema.json and docs/diagnostics.md.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { toJsonSchema } from '@valibot/to-json-schema';
import { build } from 'esbuild';
import { buildPreview } from './build-preview.js';
import { diagnosticsPage } from './diagnostics-page.js';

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

function buildLibrary() {
  const standalone = { runtime: 'src/runtime/index.ts', conversation: 'src/conversation/index.ts' };
  return Promise.all([
    build({
      ...common,
      entryPoints: { index: 'src/index.ts', environment: 'src/environment/index.ts', vite: 'src/vite/index.ts' },
      packages: 'external',
      outdir: 'lib/esm',
    }),
    build({ ...common, entryPoints: standalone, platform: 'neutral', target: 'es2022', outdir: 'lib/esm' }),
  ]);
}

/** One script with its dependencies inside, and a CommonJS file that starts it: that is what Node starts soonest. */
async function buildCli() {
  const launcher = 'lib/cli/promptc.cjs';
  const options = { ...common, format: 'cjs', mainFields: ['module', 'main'] };
  await build({
    ...options,
    entryPoints: ['src/cli/launch.ts'],
    outfile: launcher,
    banner: { js: '#!/usr/bin/env node' },
  });
  chmodSync(launcher, 0o755);
  const program = 'lib/cli/program.js';
  const result = await build({
    ...options,
    entryPoints: ['src/cli/main.ts'],
    outfile: program,
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'none',
    alias: YAML_FOR_BROWSERS,
    supported: { 'dynamic-import': false },
    define: { ...common.define, 'import.meta.url': 'bundleUrl' },
    banner: {
      js: '(function (require, __filename) {"use strict";const module = {}, bundleUrl = require("node:url").pathToFileURL(__filename);',
    },
    footer: { js: 'return module.exports})' },
  });
  // esbuild leaves other characters in regular expressions, and a single one doubles the script's size in memory.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(program, readFileSync(program, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
  return result;
}

/** Apart from the program, so that only `promptc lsp` loads the protocol's library. */
function buildLanguageServer() {
  return build({
    ...common,
    format: 'cjs',
    mainFields: ['module', 'main'],
    entryPoints: ['src/lsp/server.ts'],
    outfile: 'lib/cli/language-server.cjs',
    minifyWhitespace: true,
    legalComments: 'none',
    alias: YAML_FOR_BROWSERS,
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
await buildLibrary();
await buildPreview();
writeLicences([await buildCli(), await buildLanguageServer(), await buildTokenizers(source)]);
cpSync('src/templates', 'lib/templates', { recursive: true });
makeCodeCache();
writeSchema(source);
writeFileSync('docs/diagnostics.md', diagnosticsPage(source.codes, source.BUILT_IN.rules));
writeDeclarations();
