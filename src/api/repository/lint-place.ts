import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isInside } from '../../base/files/paths.js';
import { isFolder, unlessAbsent } from '../../io/disk-host.js';
import { workTreeOf } from '../../io/work-tree.js';

export interface LintPlace {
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
  let folder = isFolder(path) ? path : dirname(path);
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
