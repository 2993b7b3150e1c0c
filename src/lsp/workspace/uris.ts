import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { isInside } from '../../base/files/paths.js';

/** The path with its links followed, as far as it exists. */
function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
  }
}

/** The compiler knows files by their real paths. The editor knows them by the names that it opened them under. */
export class Uris {
  /** The editor's path of each workspace folder, by its real path. */
  readonly #folders = new Map<string, string>();
  readonly #openUris = new Map<string, string>();
  readonly #openPaths = new Map<string, string>();

  get folders(): string[] {
    return [...this.#folders.keys()];
  }

  addFolder(uri: string): void {
    const path = this.pathOf(uri);
    if (path) this.#folders.set(path, fileURLToPath(uri));
  }

  removeFolder(uri: string): void {
    this.#folders.delete(this.pathOf(uri) ?? '');
  }

  open(uri: string): void {
    const path = this.pathOf(uri);
    if (!path) return;
    this.#openPaths.set(uri, path);
    this.#openUris.set(path, uri);
  }

  close(uri: string): void {
    this.#openUris.delete(this.#openPaths.get(uri) ?? '');
    this.#openPaths.delete(uri);
  }

  /** Nothing for a document that is no file, such as git's view of an old version. */
  pathOf(uri: string): string | undefined {
    return this.#openPaths.get(uri) ?? (uri.startsWith('file:') ? realPathOf(fileURLToPath(uri)) : undefined);
  }

  /** For a name that a file is about to get. It keeps its case, though the disk may know the file under another. */
  newPathOf(uri: string): string {
    const path = fileURLToPath(uri);
    return join(realPathOf(dirname(path)), basename(path));
  }

  uriOf(realPath: string): string {
    const open = this.#openUris.get(realPath);
    if (open) return open;
    const [real, shown] = [...this.#folders].find(([folder]) => isInside(folder, realPath)) ?? [];
    return pathToFileURL(real && shown ? join(shown, realPath.slice(real.length)) : realPath).href;
  }
}
