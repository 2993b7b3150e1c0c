import { dirname, join, resolve } from 'node:path';
import type { Host } from '../../base/files/host.js';
import { type HeldFile, treeHost } from '../../base/files/memory-host.js';
import { isInside } from '../../base/files/paths.js';
import { git, LINK_MODE, namesIn } from './git.js';
import { BlobReader, treeOf } from './objects.js';

const SUBMODULE_MODE = '160000';

/** The files and whole folders that are on the disk but not in the index. `filter` narrows them. */
function untrackedPaths(root: string, filter: readonly string[]): string[] {
  return namesIn(git(root, ['ls-files', '-z', '--others', '--directory', ...filter])).map((name) =>
    resolve(root, name),
  );
}

/** What git has no history of: all that it ignores, and each untracked folder that holds a layer. */
function pathsOutsideGit(root: string, layers: readonly string[]): Set<string> {
  return new Set([
    ...untrackedPaths(root, ['--ignored', '--exclude-standard']),
    ...untrackedPaths(root, []).filter((path) => layers.some((layer) => isInside(path, layer))),
  ]);
}

export interface GitHost extends Host {
  /** The commit's own files, with nothing from the disk. */
  readonly committed: Host;
  /** The files that were read from the disk, as they are today, since the commit cannot hold them. */
  readonly readToday: ReadonlySet<string>;
  isFromDisk(path: string): boolean;
}

/** What the hosts of all commits have in common. */
interface Repository {
  readonly disk: Host;
  readonly blobs: BlobReader;
  readonly likelyFiles: ReadonlySet<string>;
  readonly outsideGit: ReadonlySet<string>;
}

function gitHost(commit: string, { disk, blobs, likelyFiles, outsideGit }: Repository): GitHost {
  const { folder, root } = disk;
  const files = new Map<string, HeldFile>();
  const submodules: string[] = [];
  const tree = treeOf(root, commit);
  blobs.fetch(tree.filter(({ path }) => likelyFiles.has(path)));
  for (const entry of tree) {
    const { path, mode } = entry;
    if (mode === SUBMODULE_MODE) submodules.push(path);
    // A submodule gets one made-up entry, so that its parent lists it as a folder.
    files.set(mode === SUBMODULE_MODE ? join(path, '.git') : path, {
      kind: mode === LINK_MODE ? 'link' : 'file',
      read: () => blobs.read(entry),
    });
  }

  const committed = treeHost(folder, root, files);
  const isCommitted = (path: string): boolean => files.has(path) || committed.list(path) !== undefined;
  const isOutsideGit = (path: string): boolean =>
    path !== root && (outsideGit.has(path) || isOutsideGit(dirname(path)));
  const isFromDisk = (path: string): boolean =>
    !isInside(root, path) ||
    submodules.some((submodule) => isInside(submodule, path)) ||
    (!isCommitted(path) && isOutsideGit(path));
  const hostOf = (path: string): Host => (isFromDisk(path) ? disk : committed);
  const uncommittedParts = (path: string): string[] =>
    isCommitted(path)
      ? [...(disk.list(path)?.keys() ?? [])].flatMap((name) => uncommittedParts(join(path, name)))
      : [path];
  const readToday = new Set<string>();
  return {
    folder,
    root,
    committed,
    readToday,
    isFromDisk,
    list(path) {
      if (isFromDisk(path)) return disk.list(path);
      const entries = committed.list(path);
      const uncommitted = [...((entries && disk.list(path)) ?? [])].filter(([name]) => isFromDisk(join(path, name)));
      return entries && new Map([...uncommitted, ...entries]);
    },
    readLink: (path) => hostOf(path).readLink(path),
    ignoredIn: (path) => new Set(disk.list(path) ? [...disk.ignoredIn(path)].flatMap(uncommittedParts) : []),
    unmergedIn: () => new Set(),
    read(path) {
      if (isFromDisk(path)) readToday.add(path);
      return hostOf(path).read(path);
    },
  };
}

/**
 * Gives the project as it was at a commit, read from git's objects. `likelyFiles` are fetched in one go.
 * `layers` are the absolute paths of today's `sources`.
 */
export function gitHosts(
  disk: Host,
  likelyFiles: ReadonlySet<string>,
  layers: readonly string[],
): (commit: string) => GitHost {
  const hosts = new Map<string, GitHost>();
  let repository: Repository | undefined;
  return (commit) => {
    const { root } = disk;
    repository ??= { disk, blobs: new BlobReader(root), likelyFiles, outsideGit: pathsOutsideGit(root, layers) };
    const host = hosts.get(commit) ?? gitHost(commit, repository);
    hosts.set(commit, host);
    return host;
  };
}
