import { basename, dirname, isAbsolute, resolve, sep } from 'node:path';
import type { EntryKind, Host } from './host.js';
import { childPath, isInGitFolder, isInside } from './paths.js';

export interface FolderEntry {
  readonly kind: EntryKind;
  readonly path: string;
}

/** What may be asked of a project's files. */
export interface Files extends Pick<FileSystem, 'list' | 'read' | 'realPath' | 'writablePath'> {
  readonly host: Pick<Host, 'folder' | 'root'>;
}

const MOST_LINK_HOPS = 40;

/** The files as one run sees them. It records what was read, so that a watcher knows what to watch. */
export class FileSystem {
  readonly host: Host;
  /** The real paths of the files that were read. */
  readonly inputs = new Set<string>();
  readonly #listings = new Map<string, ReadonlyMap<string, FolderEntry> | undefined>();
  readonly #realPaths = new Map<string, string | undefined>();

  constructor(host: Host) {
    this.host = host;
    this.#realPaths.set(host.folder, host.folder).set(host.root, host.root);
  }

  /** The folders that were listed, or found missing. */
  get folders(): string[] {
    return [...this.#listings.keys()];
  }

  /** Names are composed (NFC), since macOS may store accents apart, and are matched in exact case everywhere. */
  list(folder: string): ReadonlyMap<string, FolderEntry> | undefined {
    if (this.#listings.has(folder)) return this.#listings.get(folder);
    const listing = this.host.list(folder);
    const entries = listing && new Map<string, FolderEntry>();
    for (const [name, kind] of listing ?? [])
      entries?.set(name.normalize('NFC'), { kind, path: childPath(folder, name) });
    this.#listings.set(folder, entries);
    return entries;
  }

  read(file: string): Uint8Array | undefined {
    this.inputs.add(file);
    return this.host.read(file);
  }

  /** The path with every link followed, whether or not it exists. It is undefined if the links loop. */
  realPath(path: string, hops = 0): string | undefined {
    if (this.#realPaths.has(path)) return this.#realPaths.get(path);
    if (dirname(path) === path) return path;
    const parent = hops > MOST_LINK_HOPS ? undefined : this.realPath(dirname(path), hops);
    const here = parent && childPath(parent, basename(path));
    const target = here && this.host.readLink(here);
    const real = parent && target ? this.#followLink(parent, target, hops + 1) : here;
    this.#realPaths.set(path, real);
    return real;
  }

  /** In a link's target, `..` leaves the folder that the parts before it lead to. Only Windows cancels it as text. */
  #followLink(folder: string, target: string, hops: number): string | undefined {
    if (sep === '\\') return this.realPath(resolve(folder, target), hops);
    let current: string | undefined = isAbsolute(target) ? sep : folder;
    for (const name of target.split(sep)) current &&= this.realPath(resolve(current, name), hops);
    return current;
  }

  /** The real path of a place given from the manifest's folder, if promptc may write there. */
  writablePath(path: string): string | undefined {
    const { folder, root } = this.host;
    const real = path.includes('\0') ? undefined : this.realPath(resolve(folder, path));
    return real && isInside(root, real) && !isInGitFolder(real.slice(root.length)) ? real : undefined;
  }
}
