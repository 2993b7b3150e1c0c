import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '../base/diagnostic.js';
import { relativePath } from '../base/files/paths.js';
import { readOwnFile, unlessAbsent } from '../io/disk-host.js';
import { ignoredByGit } from '../io/git/git.js';
import { errorCode, ioRefusal } from '../io/io-errors.js';
import { manifestIn } from '../io/manifest/find.js';
import { MANIFEST_NAMES } from '../io/manifest/names.js';
import { packagePath } from '../io/package-files.js';

const INSTALLED_SCHEMA = 'node_modules/promptc/schema.json';

/** Line 1 of a new manifest. It gives editors completion and checking, from the nearest installed promptc. */
export function schemaComment(folder: string): string {
  let home = folder;
  while (!existsSync(join(home, INSTALLED_SCHEMA)) && dirname(home) !== home) home = dirname(home);
  const path = existsSync(join(home, INSTALLED_SCHEMA))
    ? relativePath(folder, join(home, INSTALLED_SCHEMA))
    : INSTALLED_SCHEMA;
  return `# yaml-language-server: $schema=${path.startsWith('.') ? '' : './'}${path}\n`;
}

/** These write to dist/, and most of them empty it first. */
const BUNDLER = /\b(?:vite|astro|nuxt|webpack|rspack|rsbuild|parcel|rollup|rolldown|esbuild|tsup|tsdown|unbuild)\b/;

function usesBundler(folder: string): boolean {
  const names = unlessAbsent(folder, process.cwd(), () => readdirSync(folder)) ?? [];
  const packageJson = names.includes('package.json') && readOwnFile(join(folder, 'package.json'), process.cwd());
  return BUNDLER.test([...names.filter((name) => name.includes('.config.')), packageJson || ''].join('\n'));
}

/** The manifest's lines that depend on the project around it. */
function projectSettings(folder: string): string {
  const outDir = usesBundler(folder) ? 'generated/prompts' : undefined;
  const output = join(realpathSync(folder), outDir ?? 'dist', 'coder/system_prompt.md');
  const isIgnored = ignoredByGit([output]).size > 0;
  return [
    outDir ? `outDir: ${outDir} # not dist, which a bundler empties\n` : '',
    isIgnored ? '' : 'lock: paths # commit the outputs: they are the snapshot\n',
  ].join('');
}

/** Returns whether it wrote the file, which it does only if nothing is there. */
function writeIfAbsent(file: string, content: string): boolean {
  try {
    mkdirSync(dirname(file), { recursive: true });
  } catch (error) {
    throw ioRefusal(error, 'create', dirname(file), process.cwd());
  }
  try {
    writeFileSync(file, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw ioRefusal(error, 'write', file, process.cwd());
  }
}

/** Writes the starter project, and returns the paths of the files that were not there yet. */
export function init(directory: string): string[] {
  const folder = resolve(directory);
  const existing = manifestIn(folder);
  if (existing) {
    throw new Refusal({
      code: 'output-conflict',
      at: existing.name,
      message: 'there is a project here already',
      help: 'run `promptc build`, or name another folder',
    });
  }
  const template = packagePath('lib/templates/init');
  const fragments = readdirSync(template, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.md'));
  const contentOf = (path: string): string => {
    const text = readFileSync(join(template, path), 'utf8');
    if (path.endsWith('.md')) return text;
    return schemaComment(folder) + projectSettings(folder) + text;
  };
  // The manifest comes last, so that an interrupted run can be repeated.
  return [...fragments.sort(), MANIFEST_NAMES[0]]
    .filter((path) => writeIfAbsent(join(folder, path), contentOf(path)))
    .map((path) => relativePath(folder, join(folder, path)));
}
