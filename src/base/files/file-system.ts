import { basename, dirname, isAbsolute, resolve, sep } from 'node:path';
import type { EntryKind, Host } from './host.js';
import { type HostAnswers, Observations, readersOf } from './observations.js';
import { childPath, isInGitFolder, isInside } from './paths.js';

export interface FolderEntry {
  readonly kind: EntryKind;
  readonly path: string;
}

/** What may be asked of a project's files. */
export interface Files
  extends Pick<FileSystem, 'list' | 'read' | 'ignoredIn' | 'unmergedIn' | 'realPath' | 'writablePath'> {
  readonly host: Pick<Host, 'folder' | 'root'>;
}

const MOST_LINK_HOPS = 40;

/** The part of a run's observations that concerns its host. */
interface HostObservations {
  ask<Question extends keyof HostAnswers>(question: Question, path: string): HostAnswers[Question];
  pathsOf(question: keyof HostAnswers): ReadonlySet<string>;
}

/** The files as one run sees them. */
export class FileSystem {
  readonly host: Host;
  readonly #observations: HostObservations;
  readonly #listings = new Map<string, ReadonlyMap<string, FolderEntry> | undefined>();
  readonly #realPaths = new Map<string, string | undefined>();

  constructor(host: Host, observations: HostObservations = new Observations(readersOf(host))) {
    this.host = host;
    this.#observations = observations;
    this.#realPaths.set(host.folder, host.folder).set(host.root, host.root);
  }

  /** The real paths of the files that were read. */
  get inputs(): ReadonlySet<string> {
    return this.#observations.pathsOf('source');
  }

  /** The folders that were listed, or found missing. */
  get folders(): ReadonlySet<string> {
    return this.#observations.pathsOf('list');
  }

  /** Names are composed (NFC), since macOS may store accents apart, and are matched in exact case everywhere. */
  list(folder: string): ReadonlyMap<string, FolderEntry> | undefined {
    if (this.#listings.has(folder)) return this.#listings.get(folder);
    const listing = this.#observations.ask('list', folder);
    const entries = listing && new Map<string, FolderEntry>();
    for (const [name, kind] of listing ?? [])
      entries?.set(name.normalize('NFC'), { kind, path: childPath(folder, name) });
    this.#listings.set(folder, entries);
    return entries;
  }

  read(file: string): Uint8Array | undefined {
    return this.#observations.ask('source', file);
  }

  ignoredIn(folder: string): ReadonlySet<string> {
    return this.#observations.ask('ignored', folder);
  }

  unmergedIn(folder: string): ReadonlySet<string> {
    return this.#observations.ask('unmerged', folder);
  }

  /** The path with every link followed, whether or not it exists. It is undefined if the links loop. */
  realPath(path: string, hops = 0): string | undefined {
    if (this.#realPaths.has(path)) return this.#realPaths.get(path);
    if (dirname(path) === path) return path;
    const parent = hops > MOST_LINK_HOPS ? undefined : this.realPath(dirname(path), hops);
    const here = parent && childPath(parent, basename(path));
    const target = here && this.#observations.ask('link', here);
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
