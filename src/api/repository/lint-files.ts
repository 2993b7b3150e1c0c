import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Diagnostic } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import type { Host } from '../../base/files/host.js';
import { isInside } from '../../base/files/paths.js';
import { type Linted, lintOriginals } from '../../import/adopt/lint.js';
import { overlay } from '../../import/prove/overlay.js';
import { diskHost, readOwnFile, unlessAbsent } from '../../io/disk-host.js';
import { ignoredByGit } from '../../io/git/git.js';
import { lockNameOf, MANIFEST_NAMES } from '../../io/manifest/names.js';
import { workTreeOf } from '../../io/work-tree.js';
import { readLock } from '../../snapshot/lock/read-lock.js';
import { filesInLock } from '../../snapshot/plan/ownership.js';

/** It is never written, and no project's manifest takes its place. */
const MANIFEST_IN_MEMORY = '.promptc-lint.yaml';

interface LintPlace {
  /** Where the runtimes are taken to run. */
  readonly folder: string;
  readonly paths: readonly string[];
}

/** Links above the repository are followed. Those inside it stay, since a file's place tells its runtime. */
function withRealTop(path: string): string {
  const top = workTreeOf(path) ?? (isInside(process.cwd(), path) ? process.cwd() : dirname(path));
  const real = unlessAbsent(top, process.cwd(), () => realpathSync.native(top));
  return real ? join(real, path.slice(top.length)) : path;
}

function folderOf(path: string): string {
  const isFolder = unlessAbsent(path, process.cwd(), () => statSync(path).isDirectory());
  let folder = isFolder ? path : dirname(path);
  // Without git, a file in `.claude/agents` still belongs to the folder that holds `.claude`.
  for (let above = folder; above !== dirname(above); above = dirname(above))
    if (basename(above).startsWith('.') && /^(?:agents|skills|rules|commands)\b/.test(path.slice(above.length + 1)))
      folder = dirname(above);
  return folder;
}

export function placeOfPaths(given: readonly string[], workingFolder: string = process.cwd()): LintPlace {
  const paths = given.map((path) => withRealTop(resolve(path)));
  const [first = workingFolder] = paths;
  let folder = workTreeOf(first) ?? (isInside(workingFolder, first) ? workingFolder : folderOf(first));
  while (!paths.every((path) => isInside(folder, path)) && folder !== dirname(folder)) folder = dirname(folder);
  return { folder, paths };
}

function outputsIn(host: Host): Set<string | undefined> {
  const lock = readOwnFile(join(host.folder, lockNameOf(MANIFEST_NAMES[0])), host.folder);
  const files = new FileSystem(host);
  return new Set(lock ? filesInLock(readLock(lock.toString())).map(({ path }) => files.writablePath(path)) : []);
}

function lintIn(host: Host, paths: readonly string[], exclude: readonly string[], takesAnyNamed: boolean): Linted {
  let outputs: ReturnType<typeof outputsIn> | undefined;
  return lintOriginals(
    {
      host,
      paths,
      exclude,
      manifestName: MANIFEST_IN_MEMORY,
      projectMarkers: [],
      manifestHead: '',
      lockName: lockNameOf(MANIFEST_IN_MEMORY),
      lock: undefined,
      strict: false,
      ignoredByGit,
      // No check of an original needs a count of tokens.
      tokenizer: () => () => 0,
      onProgress: () => {},
    },
    {
      takesAnyNamed,
      isOutput(realPath) {
        outputs ??= outputsIn(host);
        return outputs.has(realPath);
      },
    },
  );
}

export function lintPaths({ folder, paths }: LintPlace, exclude: readonly string[]): Linted {
  return lintIn(diskHost(folder), paths, exclude, true);
}

/**
 * For an editor: checks one file as if it held `text`, which need not be saved. It gives nothing if the file is no
 * agent file. The diagnostics' paths are from `folder`, which outside git is `workspace` if that holds the file.
 */
export function lintText(
  file: string,
  text: string,
  workspace?: string,
): { readonly folder: string; readonly diagnostics: readonly Diagnostic[] } | undefined {
  const { folder, paths } = placeOfPaths([file], workspace);
  const disk = diskHost(folder);
  const realPath = new FileSystem(disk).realPath(paths[0] ?? file) ?? file;
  const { checked, problems } = lintIn(overlay(disk, new Map([[realPath, text]])), paths, [], false);
  return checked.length ? { folder, diagnostics: problems.diagnostics() } : undefined;
}
