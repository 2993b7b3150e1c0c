export type EntryKind = 'file' | 'folder' | 'link';

/** All that the compiler may ask of the world. Paths are absolute, and only their last part can be a link. */
export interface Host {
  /** The manifest's folder. */
  readonly folder: string;
  /** The project: the git work tree, else the manifest's folder. */
  readonly root: string;
  list(folder: string): ReadonlyMap<string, EntryKind> | undefined;
  /** It may stop once it has more than `MAX_SOURCE_BYTES`. */
  read(file: string): Uint8Array | undefined;
  readLink(path: string): string | undefined;
  /** The files and whole folders below it that git ignores, in NFC. A folder that is itself ignored has none. */
  ignoredIn(folder: string): ReadonlySet<string>;
  /** The files below it that git lists as unmerged, in NFC. */
  unmergedIn(folder: string): ReadonlySet<string>;
}
