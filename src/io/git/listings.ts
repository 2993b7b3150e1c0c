// What git says of the files on the disk, for the compiler. Outside a work tree it is never run.
import { resolve } from 'node:path';
import { Refusal } from '../../base/diagnostic.js';
import { relativePath } from '../../base/files/paths.js';
import { workTreeOf } from '../work-tree.js';
import { type GitOutput, git, ignoredByGit } from './git.js';

const LINK_MODE = '120000';

function namesIn({ stdout }: GitOutput): string[] {
  return stdout.toString().split('\0').filter(Boolean);
}

/** An entry of the index is its mode, object and stage, then a tab and its name. */
function nameOfEntry(entry: string): string {
  return entry.slice(entry.indexOf('\t') + 1);
}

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
  if (mayBeIgnored && ignoredByGit([folder], () => {}).size) return new Set();
  if (listing.status === 0) return pathsOf(names, folder);
  const reason = listing.stderr.split('\n', 1)[0] || 'git could not be run';
  throw new Refusal({
    code: 'io-error',
    message: `git could not say which files under ${relativePath(manifestFolder, folder) || '.'} are private: ${reason}`,
    help: `${listing.status === null ? 'install git' : 'correct that'}, or name each file outright`,
  });
}

export function unmergedIn(folder: string): Set<string> {
  const entries = workTreeOf(folder) ? namesIn(git(folder, ['ls-files', '-z', '--unmerged'])) : [];
  return pathsOf(entries.map(nameOfEntry), folder);
}

export function trackedLinks(folder: string): string[] {
  const entries = workTreeOf(folder) ? namesIn(git(folder, ['ls-files', '-z', '--stage'])) : [];
  return [...pathsOf(entries.filter((entry) => entry.startsWith(LINK_MODE)).map(nameOfEntry), folder)];
}
