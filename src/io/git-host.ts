import { dirname, join, resolve } from 'node:path';
import { Refusal } from '../base/diagnostic.js';
import type { Host } from '../base/files/host.js';
import { type HeldFile, treeHost } from '../base/files/memory-host.js';
import { isInside } from '../base/files/paths.js';
import { MAX_SOURCE_BYTES } from '../base/limits.js';
import { git } from './git.js';

const LINK_MODE = '120000';
const DELETED_MODE = '000000';
const SUBMODULE_MODE = '160000';

function resolveCommit(root: string, ref: string): string {
  const refuse = (message: string, help: string): Refusal => new Refusal({ code: 'usage-invalid', message, help });
  if (!/^[^-\0][^\0]*$/.test(ref))
    throw refuse(`\`${ref}\` is not a git ref`, 'give `--base` a branch, a tag or a commit');
  const { status, stdout } = git(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  const commit = stdout.toString().trim();
  if (status === 0 && /^[0-9a-f]+$/.test(commit)) return commit;
  if (status === null) throw refuse('`--base` needs git, which is not installed', 'install git, or leave out `--base`');
  const shallow = git(root, ['rev-parse', '--is-shallow-repository']);
  if (shallow.status !== 0)
    throw refuse(
      `\`--base\` needs a git repository: ${shallow.stderr.split('\n')[0]}`,
      'leave out `--base` to compare with the last build',
    );
  if (shallow.stdout.toString().trim() === 'true') {
    const help =
      "run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, give actions/checkout `fetch-depth: 0`";
    throw refuse(`this shallow clone does not have \`${ref}\``, help);
  }
  throw refuse(`git has no commit \`${ref}\``, 'check the name, or run `git fetch`; in a new repository, commit first');
}

function readBlobs(root: string, ids: readonly string[]): Map<string, Buffer> {
  const { stdout, stderr } = git(root, ['cat-file', '--batch'], ids.map((id) => `${id}\n`).join(''));
  let offset = 0;
  const next = (id: string): [string, Buffer] => {
    const start = stdout.indexOf('\n', offset) + 1;
    const size = Number(stdout.toString('latin1', offset, start).split(' ')[2]);
    if (!start || Number.isNaN(size))
      throw new Refusal({
        code: 'io-error',
        message: `git cannot read the object ${id} ${stderr}`.trim(),
        help: 'run `git fetch`',
      });
    offset = start + size + 1;
    return [id, stdout.subarray(start, start + size)];
  };
  return new Map(ids.map(next));
}

/** The files and whole folders that are on the disk but not in the index. `filter` narrows them. */
function untrackedPaths(root: string, filter: readonly string[]): string[] {
  const listing = git(root, ['ls-files', '-z', '--others', '--directory', ...filter]).stdout.toString();
  return listing.split('\0').flatMap((name) => (name ? [resolve(root, name)] : []));
}

/** What git has no history of: all that it ignores, and each untracked folder that holds a layer. */
function pathsOutsideGit(root: string, layers: readonly string[]): Set<string> {
  return new Set([
    ...untrackedPaths(root, ['--ignored', '--exclude-standard']),
    ...untrackedPaths(root, []).filter((path) => layers.some((layer) => isInside(path, layer))),
  ]);
}

/** The files of a ref or, with `changesOf`, those of the ref with that commit's changed files in their place. */
export interface Revision {
  readonly ref: string;
  readonly changesOf?: string;
}

function treeOf(root: string, { ref, changesOf }: Revision): Map<string, { mode: string; id: string }> {
  const listing = git(root, ['ls-tree', '-r', '-z', '--full-tree', resolveCommit(root, ref)]).stdout.toString();
  const changes = changesOf ? git(root, ['diff-tree', '-r', '-z', '--no-commit-id', changesOf]).stdout.toString() : '';
  const tree = new Map<string, { mode: string; id: string }>();
  for (const [, mode = '', id = '', name = ''] of [
    ...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g),
    ...changes.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]*)\0/g),
  ]) {
    if (mode === DELETED_MODE) tree.delete(name);
    else tree.set(name, { mode, id });
  }
  return tree;
}

export interface GitHost extends Host {
  /** The commit's own files, with nothing from the disk. */
  readonly committed: Host;
  /** The files that were read from the disk, as they are today, since the commit cannot hold them. */
  readonly readToday: ReadonlySet<string>;
  isFromDisk(path: string): boolean;
}

/**
 * The project as it was at a revision, read from git's objects. `likelyFiles` are fetched in one go.
 * `layers` are the absolute paths of today's `sources`.
 */
export function gitHost(
  disk: Host,
  revision: Revision,
  likelyFiles: ReadonlySet<string>,
  layers: readonly string[],
): GitHost {
  const { folder, root } = disk;
  const files = new Map<string, HeldFile>();
  const submodules: string[] = [];
  const likelyIds: string[] = [];
  let blobs: Map<string, Buffer> | undefined;
  for (const [name, { mode, id }] of treeOf(root, revision)) {
    const path = join(root, name);
    const read = (): Uint8Array => {
      blobs ??= readBlobs(root, likelyIds);
      return (blobs.get(id) ?? readBlobs(root, [id]).get(id) ?? Buffer.alloc(0)).subarray(0, MAX_SOURCE_BYTES + 1);
    };
    if (likelyFiles.has(path)) likelyIds.push(id);
    if (mode === SUBMODULE_MODE) submodules.push(path);
    // A submodule gets one made-up entry, so that its parent lists it as a folder.
    files.set(mode === SUBMODULE_MODE ? join(path, '.git') : path, {
      kind: mode === LINK_MODE ? 'link' : 'file',
      read,
    });
  }

  const committed = treeHost(folder, root, files);
  const isCommitted = (path: string): boolean => files.has(path) || committed.list(path) !== undefined;
  const outsideGit = pathsOutsideGit(root, layers);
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
