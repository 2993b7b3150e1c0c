import { basename, dirname, resolve } from 'node:path';
import type { EntryKind, Host } from './host.js';

export interface HeldFile {
  readonly kind: 'file' | 'link';
  /** A link's content is its target. */
  readonly read: () => Uint8Array;
}

/** A host over files that are not on disk, given by absolute path. */
export function treeHost(folder: string, root: string, files: ReadonlyMap<string, HeldFile>): Host {
  const listings = new Map<string, Map<string, EntryKind>>([[folder, new Map()]]);
  const enter = (path: string, kind: EntryKind): void => {
    const parent = dirname(path);
    if (parent === path || listings.get(parent)?.has(basename(path))) return;
    listings.set(parent, (listings.get(parent) ?? new Map<string, EntryKind>()).set(basename(path), kind));
    enter(parent, 'folder');
  };
  for (const [path, { kind }] of files) enter(path, kind);
  return {
    folder,
    root,
    list: (path) => listings.get(path),
    read: (path) => files.get(path)?.read(),
    readLink: (path) =>
      files.get(path)?.kind === 'link' ? new TextDecoder().decode(files.get(path)?.read()) : undefined,
    ignoredIn: () => new Set(),
    unmergedIn: () => new Set(),
  };
}

/** A host over texts, given by their paths from the manifest's folder. */
export function memoryHost(texts: Iterable<readonly [string, string | Uint8Array]>): Host {
  // Deep enough for layers and roots that start with `..`.
  const root = resolve('/memory');
  const folder = resolve(root, '_/_/_/_/_/_/_/project');
  const files = new Map<string, HeldFile>();
  for (const [path, content] of texts) {
    const read = (): Uint8Array => (typeof content === 'string' ? new TextEncoder().encode(content) : content);
    files.set(resolve(folder, path.replaceAll('\\', '/')), { kind: 'file', read });
  }
  return treeHost(folder, root, files);
}
