import { dirname, resolve } from 'node:path';
import { Refusal } from '../base/diagnostic.js';
import type { FileSystem } from '../base/files/file-system.js';
import { messageOf } from '../base/wording.js';
import { type FolderEvent, FolderWatcher } from '../io/folder-watcher.js';
import type { Result } from '../snapshot/result.js';
import { buildOnce } from './build.js';
import type { Options } from './context/options.js';
import { failureOf } from './context/results.js';
import type { RunContext } from './context/run-context.js';
import { Workspace } from './context/workspace.js';

export interface WatchOptions extends Options {
  /** Called for the first build, and for each one after a change. */
  readonly onResult?: ((result: Result) => void) | undefined;
}

export interface Watcher {
  /** Stops watching, once a build under way has finished. */
  close(): Promise<void>;
}

/** The context is absent if the build could not even read the project. @internal */
export type OnBuild = (result: Result, context: RunContext | undefined) => void;

/** Saving the cache is put off until the author pauses. */
const CACHE_DELAY_MS = 1000;

/** @internal */
export class WatchSession implements Watcher {
  readonly #workspace: Workspace;
  readonly #onBuild: OnBuild;
  readonly #folders: FolderWatcher;
  #files: FileSystem | undefined;
  #last: Result | undefined;
  #ownFiles: ReadonlySet<string> = new Set();
  #running: Promise<void> | undefined;
  #cacheTimer: NodeJS.Timeout | undefined;
  #isStale = false;
  #isClosed = false;

  private constructor(workspace: Workspace, onBuild: OnBuild) {
    this.#workspace = workspace;
    this.#onBuild = onBuild;
    this.#folders = new FolderWatcher(
      (event) => this.#notice(event),
      (error) => {
        const help = "raise the system's limit on watched files, or set CHOKIDAR_USEPOLLING=1";
        onBuild(
          failureOf(new Refusal({ code: 'io-error', message: `cannot watch for changes: ${messageOf(error)}`, help })),
          undefined,
        );
      },
    );
  }

  /** Resolves after the first build, once changes are being seen. */
  static async start(workspace: Workspace, onBuild: OnBuild): Promise<WatchSession> {
    const session = new WatchSession(workspace, onBuild);
    await session.#rebuild();
    return session;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#running;
    clearTimeout(this.#cacheTimer);
    await this.#folders.watchOnly([]);
    this.#workspace.saveCache();
  }

  #notice({ path, isStructural }: FolderEvent): void {
    const isInput = this.#files?.inputs.has(path) ?? false;
    // While a build runs its inputs are not all known, and after a failure the cure may be any file.
    const mayMatter = !this.#ownFiles.has(path) && (isStructural || this.#running !== undefined);
    if (isInput || mayMatter || !this.#last?.ok) void this.#rebuild();
  }

  #rebuild(): Promise<void> {
    this.#isStale = true;
    this.#running ??= this.#buildUntilFresh();
    return this.#running;
  }

  async #buildUntilFresh(): Promise<void> {
    try {
      // Events of one save, or of one checkout, arrive together.
      await new Promise(setImmediate);
      while (this.#isStale && !this.#isClosed) await this.#build();
    } finally {
      this.#running = undefined;
    }
    clearTimeout(this.#cacheTimer);
    this.#cacheTimer = setTimeout(() => this.#workspace.saveCache(), CACHE_DELAY_MS).unref();
  }

  async #build(): Promise<void> {
    const workspace = this.#workspace;
    const before = workspace.observations;
    this.#isStale = false;
    const files = workspace.open();
    const { result, context } = await buildOnce(workspace, files).catch((error) => ({
      result: failureOf(error),
      context: undefined,
    }));
    this.#files = files;
    this.#ownFiles = new Set([workspace.lockPath, ...(context?.compilation.project?.outputPaths ?? [])]);

    const { folder } = workspace.place;
    const layers = context?.compilation.project?.sources.tree.layers ?? [];
    const faulty = result.ok ? [] : result.diagnostics.flatMap(({ file }) => (file && files.writablePath(file)) || []);
    const paths = [
      ...files.inputs,
      ...faulty,
      ...layers.map(({ path }) => resolve(folder, path)).filter((path) => path !== folder),
    ];
    if (await this.#folders.watchOnly(new Set([folder, ...files.folders, ...paths.map((path) => dirname(path))])))
      this.#isStale = true;

    // One save often makes several events, and should still be reported once.
    const isNews =
      !workspace.observations.hasSameSources(before) ||
      result.written.length + result.removed.length > 0 ||
      JSON.stringify(result.diagnostics) !== JSON.stringify(this.#last?.diagnostics);
    this.#last = result;
    if (isNews) this.#onBuild(result, context);
  }
}

/** Builds now, and again after every change, until it is closed. A failed build keeps the last good outputs. */
export async function watch(options: WatchOptions = {}): Promise<Watcher> {
  let workspace: Workspace;
  try {
    workspace = new Workspace(options);
  } catch (error) {
    options.onResult?.(failureOf(error));
    return { close: async () => {} };
  }
  const session = await WatchSession.start(workspace, (result) => options.onResult?.(result));
  return { close: () => session.close() };
}
