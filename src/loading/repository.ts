import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { isRecord, remembered } from '../base/collections.js';
import { unlessRefused } from '../base/diagnostic.js';
import type { Files } from '../base/files/file-system.js';
import type { EntryKind } from '../base/files/host.js';
import { childPath, isInside, relativePath } from '../base/files/paths.js';
import { nameOf, parentOf, within } from './paths.js';
import { RepoFile } from './repo-file.js';

/** What is at a path, once links are followed. The last three are links that lead to nothing that can be read. */
export type Found = 'file' | 'folder' | 'dead' | 'loop' | 'outside';

export const LINK_FAULTS: Readonly<Partial<Record<Found, string>>> = {
  dead: 'it is a symbolic link that leads nowhere',
  loop: 'it is a symbolic link that leads in a circle',
  outside: 'it is a symbolic link that leads out of the repository, where promptc does not read',
};

interface Resolved {
  readonly found: Found;
  readonly realPath: string;
}

type Entries = ReadonlyMap<string, { readonly kind: EntryKind; readonly path: string }>;

export type Settings = Readonly<Record<string, unknown>>;

const NO_ENTRIES: Entries = new Map();
/** Packages, git's own files, and the copies of the repository that Claude Code keeps. */
const NEVER_ENTERED = /(?:^|\/)(?:node_modules|\.git|\.claude\/worktrees)$/;

/** A text can hold a longer one, but no disk that runtimes run on. */
const LONGEST_PATH = 1024;
/** Without git, the top is only the working folder, which may be a whole home folder. */
const MOST_PATHS_WITHOUT_GIT = 20_000;

/** A repository's files by their paths from its top. Nothing outside it is read, even through a link. */
export class Repository {
  /** The absolute path of the top. */
  readonly top: string;
  readonly #files: Files;
  readonly #written = new Map<string, string>();
  readonly #added = new Map<string, Map<string, EntryKind>>();
  readonly #entries = new Map<string, Entries>();
  readonly #resolved = new Map<string, Resolved | undefined>([['', { found: 'folder', realPath: '' }]]);
  readonly #read = new Map<string, RepoFile | undefined>();
  readonly #settings = new Map<string, Settings>();
  readonly #filesUnder = new Map<string, readonly string[]>();
  #tree: ReadonlyMap<string, EntryKind> | undefined;

  /** `written` holds the texts that a build will write, by their absolute real paths. */
  constructor(files: Files, written: Iterable<readonly [string, string]> = []) {
    this.top = files.host.root;
    this.#files = files;
    for (const [realPath, text] of written) {
      const file = relativePath(this.top, realPath);
      this.#written.set(file, text);
      for (let path = file; path; path = parentOf(path))
        remembered(this.#added, parentOf(path), () => new Map()).set(nameOf(path), path === file ? 'file' : 'folder');
    }
  }

  #entriesOf(realFolder: string): Entries {
    return remembered(this.#entries, realFolder, () => {
      const absolute = join(this.top, realFolder);
      const entries = unlessRefused(() => this.#files.list(absolute)) ?? NO_ENTRIES;
      const added = this.#added.get(realFolder);
      if (!added) return entries;
      const planned = [...added].map(([name, kind]) => [name, { kind, path: childPath(absolute, name) }] as const);
      return new Map([...planned, ...entries]);
    });
  }

  #entryAt(path: string): { readonly kind: EntryKind; readonly path: string } | undefined {
    const parent = this.#resolve(parentOf(path));
    return parent?.found === 'folder' ? this.#entriesOf(parent.realPath).get(nameOf(path)) : undefined;
  }

  #resolve(path: string): Resolved | undefined {
    if (path.length > LONGEST_PATH) return undefined;
    return remembered(this.#resolved, path, (): Resolved | undefined => {
      const entry = this.#entryAt(path);
      if (!entry) return undefined;
      const realPath = within(this.realPathOf(parentOf(path)), nameOf(path));
      if (entry.kind !== 'link') return { found: entry.kind, realPath };
      const target = this.#files.realPath(entry.path);
      if (target === undefined) return { found: 'loop', realPath };
      if (!isInside(this.top, target)) return { found: 'outside', realPath };
      const inside = relativePath(this.top, target).normalize('NFC');
      return this.#resolve(inside) ?? { found: 'dead', realPath: inside };
    });
  }

  /** Names are matched in exact case, as on Linux. */
  find(path: string): Found | undefined {
    return this.#resolve(path)?.found;
  }

  realPathOf(path: string): string {
    return this.#resolve(path)?.realPath ?? path;
  }

  /** Whether a path that is missing here may be there elsewhere: in a package, or in a submodule that was not fetched. */
  isOutOfSight(path: string): boolean {
    if (/(?:^|\/)node_modules(?:\/|$)/.test(path)) return true;
    let folder = parentOf(path);
    while (!this.find(folder)) folder = parentOf(folder);
    const entries = folder && this.find(folder) === 'folder' ? this.#entriesOf(this.realPathOf(folder)) : undefined;
    return entries !== undefined && this.find('.gitmodules') === 'file' && (!entries.size || entries.has('.git'));
  }

  isLink(path: string): boolean {
    return this.#entryAt(path)?.kind === 'link';
  }

  /** Sorted, so that nothing depends on the disk's order. */
  namesIn(folder: string): string[] {
    return this.find(folder) === 'folder' ? [...this.#entriesOf(this.realPathOf(folder)).keys()].sort() : [];
  }

  file(path: string): RepoFile | undefined {
    return remembered(this.#read, path, () => {
      if (this.find(path) !== 'file') return undefined;
      const realPath = this.realPathOf(path);
      const written = this.#written.get(realPath);
      const bytes =
        written === undefined ? this.#files.read(this.#entryAt(realPath)?.path ?? '') : Buffer.from(written);
      return bytes && new RepoFile(path, realPath, bytes);
    });
  }

  /** A JSON or TOML file's data. It is empty if the file is missing or cannot be parsed. */
  settings(path: string): Settings {
    return remembered(this.#settings, path, () => {
      const text = this.file(path)?.text;
      try {
        const data: unknown = text && (path.endsWith('.toml') ? parseToml(text) : parseJsonc(text));
        return isRecord(data) ? data : {};
      } catch {
        return {};
      }
    });
  }

  /** All but folders, at any depth. Links are followed, and one that leads back to a folder on the way is not. */
  filesUnder(top: string): readonly string[] {
    const visit = (folder: string, entered: readonly string[]): string[] => {
      const realPath = this.realPathOf(folder);
      if (entered.some((other) => other === realPath || other.startsWith(`${realPath}/`)) || !realPath) return [];
      return this.namesIn(folder).flatMap((name) => {
        const path = within(folder, name);
        if (this.find(path) !== 'folder') return path;
        return NEVER_ENTERED.test(path) ? [] : visit(path, [...entered, realPath]);
      });
    };
    return remembered(this.#filesUnder, top, () => visit(top, []));
  }

  /** Every file, folder and link that is the repository's own: not ignored by git, and in no other repository. */
  get tree(): ReadonlyMap<string, EntryKind> {
    if (this.#tree) return this.#tree;
    const tree = new Map<string, EntryKind>();
    const ignored = unlessRefused(() => this.#files.ignoredIn(this.top)) ?? new Set();
    const most = this.#entriesOf('').has('.git') ? Number.POSITIVE_INFINITY : MOST_PATHS_WITHOUT_GIT;
    const folders = [''];
    for (const folder of folders) {
      if (tree.size > most) break;
      const entries = this.#entriesOf(folder);
      if (folder && entries.has('.git')) continue;
      for (const [name, { kind, path: absolute }] of entries) {
        const path = within(folder, name);
        if (NEVER_ENTERED.test(path) || ignored.has(absolute.normalize('NFC'))) continue;
        tree.set(path, kind);
        if (kind === 'folder') folders.push(path);
      }
    }
    this.#tree = tree;
    return tree;
  }
}

/** A setting that is one text or a list of them. */
export function textsOf(setting: unknown): string[] {
  return [setting].flat().filter((item) => typeof item === 'string');
}
