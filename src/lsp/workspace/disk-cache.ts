import { basename, dirname } from 'node:path';
import type { Host } from '../../base/files/host.js';
import { FolderWatcher } from '../../io/folder-watcher.js';

/** Longer than the 50 ms in which the watcher drops further changes to a file. */
const SETTLE_MILLISECONDS = 60;

function cached<Value>(answers: Map<string, Value>, path: string, ask: (path: string) => Value): Value {
  if (!answers.has(path)) answers.set(path, ask(path));
  return answers.get(path) as Value;
}

/** Keeps the disk's answers until a file changes, so that a keystroke costs no reading. */
export class DiskCache {
  readonly #listings = new Map<string, ReturnType<Host['list']>>();
  readonly #contents = new Map<string, ReturnType<Host['read']>>();
  readonly #links = new Map<string, string | undefined>();
  readonly #ignored = new Map<string, ReadonlySet<string>>();
  readonly #unmerged = new Map<string, ReadonlySet<string>>();
  readonly #watcher: FolderWatcher;
  readonly #onChange: () => void;
  #timer: NodeJS.Timeout | undefined;
  #watching: Promise<void> = Promise.resolve();
  #watchedKey = '';

  constructor(onChange: () => void, onError: (error: unknown) => void) {
    this.#onChange = onChange;
    this.#watcher = new FolderWatcher(({ path, isStructural }) => {
      if (isStructural || this.#contents.has(path) || basename(path) === '.gitignore') this.#noteChange();
    }, onError);
  }

  #noteChange(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#onChange();
    }, SETTLE_MILLISECONDS);
  }

  over(disk: Host): Host {
    return {
      ...disk,
      list: (folder) => cached(this.#listings, folder, disk.list),
      read: (file) => cached(this.#contents, file, disk.read),
      readLink: (path) => cached(this.#links, path, disk.readLink),
      ignoredIn: (folder) => cached(this.#ignored, folder, disk.ignoredIn),
      unmergedIn: (folder) => {
        // `git add` changes no file that is watched, so git is asked again for as long as there is a conflict.
        if (this.#unmerged.get(folder)?.size) this.#unmerged.delete(folder);
        return cached(this.#unmerged, folder, disk.unmergedIn);
      },
    };
  }

  forget(file: string): void {
    this.#contents.delete(file);
  }

  clear(): void {
    for (const answers of [this.#listings, this.#contents, this.#links, this.#ignored, this.#unmerged]) answers.clear();
    this.#watchedKey = '';
  }

  /** Watches the folders that answers came from, and `others`. */
  watch(others: readonly string[]): void {
    const key = [this.#listings.size, this.#contents.size, ...others].join('\0');
    if (key === this.#watchedKey) return;
    this.#watchedKey = key;
    const folders = new Set([...others, ...this.#listings.keys(), ...[...this.#contents.keys()].map(dirname)]);
    this.#watching = this.#watching.then(async () => {
      // A file may have changed between its reading and the start of its folder's watcher.
      if (await this.#watcher.watchOnly(folders)) this.#noteChange();
    });
  }
}
