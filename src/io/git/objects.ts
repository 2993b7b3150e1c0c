import { join } from 'node:path';
import { remembered } from '../../base/collections.js';
import { Refusal } from '../../base/diagnostic.js';
import { relativePath } from '../../base/files/paths.js';
import { git } from './git.js';

/** An entry of a commit's tree. Its path is absolute. */
export interface TreeEntry {
  readonly path: string;
  readonly mode: string;
  readonly id: string;
}

/** With any of these attributes, as under git-crypt or LFS, a blob is not the file that a checkout gives. */
const FILTER_ATTRIBUTES = ['filter', 'working-tree-encoding', 'ident'];

function unreadable(id: string, reason: string): Refusal {
  const message = `git cannot read the object ${id} ${reason}`.trim();
  return new Refusal({ code: 'io-error', message, help: 'run `git fetch`' });
}

export function treeOf(root: string, commit: string): TreeEntry[] {
  const listing = git(root, ['ls-tree', '-r', '-z', '--full-tree', '--end-of-options', commit]).stdout.toString();
  const entries = listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g);
  return Array.from(entries, ([, mode = '', id = '', name = '']) => ({ path: join(root, name), mode, id }));
}

/** Reads objects in one go. A name is an id or `COMMIT:PATH`, and one that names nothing gives undefined. */
export function readObjects(root: string, names: readonly string[]): (Buffer | undefined)[] {
  if (!names.length) return [];
  const { stdout } = git(root, ['cat-file', '--batch'], names.map((name) => `${name}\n`).join(''));
  let offset = 0;
  return names.map(() => {
    const start = stdout.indexOf('\n', offset) + 1;
    const size = /^\w+ \w+ (\d+)\n$/.exec(stdout.toString('latin1', offset, start))?.[1];
    offset = size === undefined ? start : start + Number(size) + 1;
    return size === undefined ? undefined : stdout.subarray(start, offset - 1);
  });
}

/** An object as a checkout would write it to `path`, with the repository's filters and line ends. */
export function readAsCheckedOut(root: string, name: string, path: string): Buffer {
  const { status, stdout, stderr } = git(root, ['cat-file', '--filters', `--path=${relativePath(root, path)}`, name]);
  if (status !== 0) throw unreadable(name, stderr);
  return stdout;
}

/** Reads the files of many commits, and asks git once for what they share. */
export class BlobReader {
  readonly #root: string;
  readonly #isFiltered = new Map<string, boolean>();
  readonly #blobs = new Map<string, Buffer | undefined>();
  readonly #filteredBlobs = new Map<string, Buffer>();

  constructor(root: string) {
    this.#root = root;
  }

  #findFilters(paths: readonly string[]): void {
    if (!paths.length) return;
    const { stdout } = git(this.#root, ['check-attr', '-z', '--stdin', ...FILTER_ATTRIBUTES], paths.join('\0'));
    for (const path of paths) this.#isFiltered.set(path, false);
    for (const [, path = '', value] of stdout.toString().matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g))
      if (value !== 'unspecified' && value !== 'unset') this.#isFiltered.set(path, true);
  }

  /** Starting git costs more than reading, so files that are likely to be needed are fetched together. */
  fetch(entries: readonly TreeEntry[]): void {
    this.#findFilters(entries.map(({ path }) => path).filter((path) => !this.#isFiltered.has(path)));
    const ids = entries.map(({ id }) => id).filter((id) => !this.#blobs.has(id));
    for (const [index, blob] of readObjects(this.#root, ids).entries()) this.#blobs.set(ids[index] ?? '', blob);
  }

  read(entry: TreeEntry): Buffer {
    const { id, path } = entry;
    this.fetch([entry]);
    const blob = this.#blobs.get(id);
    if (!blob) throw unreadable(id, '');
    if (!this.#isFiltered.get(path)) return blob;
    return remembered(this.#filteredBlobs, id + path, () => readAsCheckedOut(this.#root, id, path));
  }
}
