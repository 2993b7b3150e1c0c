import { basename, dirname } from 'node:path';
import type { Files } from './file-system.js';

/**
 * Whether git ignores a file, or a folder on the way down to it. The way starts at the nearest of `chosenFolders`,
 * repository or `node_modules`. If git ignores all of that folder, someone asked for it as it is, and nothing in it counts.
 */
export function isIgnoredByGit(realPath: string, chosenFolders: readonly string[], files: Files): boolean {
  const isStart = (folder: string): boolean =>
    chosenFolders.includes(folder) ||
    folder === dirname(folder) ||
    basename(folder) === 'node_modules' ||
    files.list(folder)?.has('.git') === true;
  const way = [realPath];
  let start = dirname(realPath);
  for (; !isStart(start); start = dirname(start)) way.push(start);
  const ignored = files.ignoredIn(start);
  return ignored.size > 0 && way.some((path) => ignored.has(path.normalize('NFC')));
}
