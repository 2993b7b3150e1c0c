// What git says of the files on the disk, for the compiler. Outside a work tree it is never run.
import { resolve } from 'node:path';
import { Refusal } from '../../base/diagnostic.js';
import { relativePath } from '../../base/files/paths.js';
import { workTreeOf } from '../work-tree.js';
import { git, ignoredByGit, LINK_MODE, namesIn, whyFailed } from './git.js';

function pathsOf(names: readonly string[], folder: string): Set<string> {
  return new Set(names.map((name) => resolve(folder, name).normalize('NFC')));
}

/** A guess could put a private file into a prompt, so it is refused if git cannot answer. */
export function ignoredIn(folder: string, manifestFolder: string): Set<string> {
  const top = workTreeOf(folder);
  if (!top) return new Set();
  const listing = git(folder, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const names = namesIn(listing);
  // In an ignored folder git lists the folder itself, and further down some versions of it fail.
  const mayBeIgnored = folder !== top && (listing.status !== 0 || names.includes('./'));
  if (mayBeIgnored && ignoredByGit([folder]).size) return new Set();
  if (listing.status === 0) return pathsOf(names, folder);
  const reason = whyFailed(listing);
  throw new Refusal({
    code: 'io-error',
    message: `git could not say which files under ${relativePath(manifestFolder, folder) || '.'} are private: ${reason}`,
    help: `${listing.status === null ? 'install git' : 'correct that'}, or name each file outright`,
  });
}

/** The files below a folder that the index lists, or those that a merge left unmerged. */
function indexEntries(folder: string, which: '--stage' | '--unmerged'): { mode: string; path: string }[] {
  const entries = workTreeOf(folder) ? namesIn(git(folder, ['ls-files', '-z', which])) : [];
  // An entry is its mode, object and stage, then a tab and its name.
  return entries.map((entry) => ({
    mode: entry.slice(0, 6),
    path: resolve(folder, entry.slice(entry.indexOf('\t') + 1)),
  }));
}

export function trackedFiles(root: string, which: '--stage' | '--unmerged' = '--stage'): Set<string> {
  return new Set(indexEntries(root, which).map(({ path }) => path));
}

export function unmergedIn(folder: string): Set<string> {
  return pathsOf([...trackedFiles(folder, '--unmerged')], folder);
}

export function trackedLinks(folder: string): string[] {
  return indexEntries(folder, '--stage').flatMap(({ mode, path }) => (mode === LINK_MODE ? path.normalize('NFC') : []));
}
