import { dirname, posix, resolve } from 'node:path';
import type { Files } from './file-system.js';
import { isInside, relativePath } from './paths.js';

/** The search for a file that has moved gives up after this many folders. */
const MOST_FOLDERS = 400;

// Every agent asks about the same set of outputs.
const withFoldersByOutputs = new WeakMap<ReadonlySet<string>, Set<string>>();

export function withFolders(outputs: ReadonlySet<string>): ReadonlySet<string> {
  const known = withFoldersByOutputs.get(outputs);
  if (known) return known;
  const paths = new Set(outputs);
  for (const path of paths) paths.add(dirname(path));
  withFoldersByOutputs.set(outputs, paths);
  return paths;
}

/** The project's files by their paths from its root, which start with `/`. Outputs count before they are written. */
export class ProjectTree {
  readonly #files: Files;
  readonly #outputs: ReadonlySet<string>;

  /** `outputs` holds real paths. */
  constructor(files: Files, outputs: ReadonlySet<string>) {
    this.#files = files;
    this.#outputs = outputs;
  }

  /** For a path from the manifest's folder. It is undefined outside the project. */
  pathOf(path: string): string | undefined {
    const { folder, root } = this.#files.host;
    const absolute = resolve(folder, path);
    return isInside(root, absolute) ? `/${relativePath(root, absolute)}` : undefined;
  }

  /** Undefined if the way leaves the project. */
  follow(folder: string, way: string): string | undefined {
    const path = posix.join(`.${folder}`, way);
    return /^\.\.(?:\/|$)/.test(path) ? undefined : posix.resolve('/', path);
  }

  #realPath(path: string): string | undefined {
    const { root } = this.#files.host;
    const real = path.includes('\0') ? undefined : this.#files.realPath(resolve(root, `.${path}`));
    return real && isInside(root, real) ? real : undefined;
  }

  #list(path: string): ReturnType<Files['list']> {
    const real = this.#realPath(path);
    return real === undefined ? undefined : this.#files.list(real);
  }

  #isOutput(path: string): boolean {
    const real = this.#realPath(path);
    return real !== undefined && withFolders(this.#outputs).has(real);
  }

  /** The path as the disk spells it, which may be in another case, or undefined if nothing is there. */
  spellingOf(path: string): string | undefined {
    let found = '';
    for (const name of path.normalize('NFC').split('/').filter(Boolean)) {
      const entries = this.#list(found);
      const lower = name.toLowerCase();
      const [only, rival] = entries?.has(name)
        ? [name]
        : [...(entries?.keys() ?? [])].filter((each) => each.toLowerCase() === lower);
      if (only !== name && this.#isOutput(path)) return path;
      if (only === undefined || rival !== undefined) return undefined;
      found += `/${only}`;
      // What lies behind a link that leaves the project is not read, and is taken on trust.
      if (entries?.get(only)?.kind === 'link' && !this.#realPath(found)) return path;
    }
    return found || '/';
  }

  has(path: string | undefined): path is string {
    return path !== undefined && this.spellingOf(path) === path.normalize('NFC');
  }

  /** The one file of this name below a folder. Packages, hidden folders and outputs are passed over. */
  onlyFileNamed(name: string, folder: string): string | undefined {
    const found: string[] = [];
    const folders = [folder];
    for (const current of folders) {
      if (folders.length > MOST_FOLDERS) return undefined;
      for (const [entry, { kind, path }] of this.#list(current) ?? []) {
        if (kind === 'file' && entry === name && !this.#outputs.has(path)) found.push(posix.join(current, entry));
        if (kind === 'folder' && !entry.startsWith('.') && entry !== 'node_modules')
          folders.push(posix.join(current, entry));
      }
    }
    return found.length === 1 ? found[0] : undefined;
  }
}
