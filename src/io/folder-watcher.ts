import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { STATE_FOLDER } from './state-folder.js';

export interface FolderEvent {
  readonly path: string;
  /** Something appeared or went, as opposed to being saved. */
  readonly isStructural: boolean;
}

function isIgnored(path: string): boolean {
  return basename(path).startsWith(STATE_FOLDER) || basename(path) === '.git';
}

/** The folder itself or, if it is missing, the one in which it would appear. The key changes if it is replaced. */
function identify(folder: string): { readonly key: string; readonly folder: string } {
  try {
    const stats = statSync(folder);
    if (stats.isDirectory()) return { key: `${folder} ${stats.ino} ${stats.birthtimeMs}`, folder };
  } catch {
    // Fall through to the parent.
  }
  return dirname(folder) === folder ? { key: folder, folder } : identify(dirname(folder));
}

/** Watches a changing set of folders, each without its subfolders. */
export class FolderWatcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #onEvent: (event: FolderEvent) => void;
  readonly #onError: (error: unknown) => void;

  constructor(onEvent: (event: FolderEvent) => void, onError: (error: unknown) => void) {
    this.#onEvent = onEvent;
    this.#onError = onError;
  }

  /** Returns whether any folder is new. What happened in it before now has not been seen. */
  async watchOnly(folders: Iterable<string>): Promise<boolean> {
    const wanted = new Map([...folders].map(identify).map(({ key, folder }) => [key, folder]));
    for (const [key, watcher] of [...this.#watchers].filter(([known]) => !wanted.has(known))) {
      this.#watchers.delete(key);
      await watcher.close();
    }
    const added = [...wanted].filter(([key]) => !this.#watchers.has(key));
    await Promise.all(added.map(([key, folder]) => this.#start(key, folder)));
    return added.length > 0;
  }

  #start(key: string, folder: string): Promise<void> {
    const watcher = watch(folder, {
      depth: 0,
      ignoreInitial: true,
      followSymlinks: false,
      ignorePermissionErrors: true,
      ignored: (path) => path !== folder && isIgnored(path),
    });
    this.#watchers.set(key, watcher);
    watcher.on('all', (event, path) => this.#onEvent({ path, isStructural: event !== 'change' }));
    // A folder or link can be replaced so fast that chokidar finds the same names as before. The system still tells.
    watcher.on('raw', (event, name) => {
      if (event === 'rename' && name && !isIgnored(name))
        this.#onEvent({ path: resolve(folder, name), isStructural: true });
    });
    return new Promise((ready) => {
      watcher.once('ready', ready).on('error', (error) => {
        this.#onError(error);
        ready();
      });
    });
  }
}
