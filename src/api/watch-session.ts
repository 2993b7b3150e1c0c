import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type Problem, Refusal } from '../base/diagnostic.js';
import { messageOf } from '../base/wording.js';
import { hasSameSources, isStillTrue } from '../io/disk-observations.js';
import { type FolderEvent, FolderWatcher } from '../io/folder-watcher.js';
import { GitState } from '../io/git/state.js';
import type { Result } from '../snapshot/result.js';
import { clearTemporaryFiles, lockPathOf, type OpenedProject } from './context/project.js';
import { failureOf } from './context/results.js';
import { runBuild } from './run-build.js';
import type { Compiled } from './steps/compile.js';

/** The compilation is absent if the build could not even read the project. */
export type OnBuild = (result: Result, compilation: Compiled | undefined) => void;

/** Saving the cache is put off until the author pauses. */
const CACHE_DELAY_MS = 1000;
/** Outputs are polled: a watcher on each of hundreds of folders would slow the start, and wake on every build. */
const OUTPUT_POLL_MS = 500;
/** A build in the middle of `rm -r` would put files into the folders that are being removed. */
const DELETION_DELAY_MS = 100;
const GIT_POLL_MS = 100;

/** Builds a project after every change to its inputs. */
export class WatchSession {
  /** Resolves once the session has stopped, whether by `close` or because the project's folder was deleted. */
  readonly ended: Promise<void>;
  readonly #onBuild: OnBuild;
  readonly #onWait: ((gitOperation: string | undefined) => void) | undefined;
  readonly #folders: FolderWatcher;
  readonly #git: GitState;
  readonly #poll: NodeJS.Timeout;
  #onEnded: () => void = () => {};
  /** As the last build saw it. */
  #project: OpenedProject;
  #last: Result | undefined;
  #ownFiles: ReadonlySet<string> = new Set();
  /** The outputs and the lock, if the last build succeeded. */
  #builtFiles: readonly string[] = [];
  #running: Promise<void> | undefined;
  #closing: Promise<void> | undefined;
  #cacheTimer: NodeJS.Timeout | undefined;
  #isStale = false;
  #hasNewDeletion = false;

  private constructor(project: OpenedProject, onBuild: OnBuild, onWait?: (gitOperation: string | undefined) => void) {
    this.#project = project;
    this.#onBuild = onBuild;
    this.#onWait = onWait;
    this.#git = new GitState(project.files.host.root);
    this.#folders = new FolderWatcher(
      (event) => this.#notice(event),
      (error) => this.#reportWatchError(error),
    );
    this.#poll = setInterval(() => this.#noticeDeletedOutputs(), OUTPUT_POLL_MS).unref();
    this.ended = new Promise((onEnded) => {
      this.#onEnded = onEnded;
    });
  }

  /** Resolves after the first build, once changes are being seen. `onWait` is told when a wait for git starts and ends. */
  static async start(
    project: OpenedProject,
    onBuild: OnBuild,
    onWait?: (gitOperation: string | undefined) => void,
  ): Promise<WatchSession> {
    const session = new WatchSession(project, onBuild, onWait);
    try {
      await session.#rebuild();
    } catch (error) {
      await session.close();
      throw error;
    }
    return session;
  }

  close(): Promise<void> {
    this.#closing ??= this.#stop();
    return this.#closing;
  }

  async #stop(): Promise<void> {
    clearInterval(this.#poll);
    await Promise.allSettled([this.#running]);
    clearTimeout(this.#cacheTimer);
    await this.#folders.watchOnly([]);
    this.#saveCache();
    this.#onEnded();
  }

  get #hasManifest(): boolean {
    const { folder, name } = this.#project.place;
    return existsSync(join(folder, name));
  }

  /** The cache is not worth bringing back a `.promptc/` that someone has deleted. */
  #saveCache(): void {
    if (this.#hasManifest && this.#project.state.identity()) this.#project.cache.save();
  }

  #reportWatchError(error: unknown): void {
    const help = "raise the system's limit on watched files, or set CHOKIDAR_USEPOLLING=1";
    const message = `cannot watch for changes: ${messageOf(error)}`;
    try {
      this.#onBuild(failureOf(new Refusal({ code: 'io-error', message, help })), undefined);
    } catch (thrown) {
      void this.close().then(() => Promise.reject(thrown));
    }
  }

  #notice({ path, isStructural }: FolderEvent): void {
    const isInput = this.#project.files.inputs.has(path);
    // A save by rename removes a temporary file too, so an input that is there cancels the delay.
    if (isStructural) this.#hasNewDeletion = !existsSync(path) || (this.#hasNewDeletion && !isInput);
    // While a build runs its inputs are not all known, and after a failure any file may be the fix.
    const mayMatter = !this.#ownFiles.has(path) && (isStructural || this.#running !== undefined);
    if (isInput || basename(path) === '.gitignore' || mayMatter || !this.#last?.ok) void this.#rebuild();
  }

  #noticeDeletedOutputs(): void {
    if (this.#running || [this.#project.place.folder, ...this.#builtFiles].every((path) => existsSync(path))) return;
    this.#hasNewDeletion = true;
    void this.#rebuild();
  }

  /** What happened in a folder before it was watched made no event. Looking writes nothing, while a build would. */
  #noticeUnseenChanges({ ok }: Result): void {
    const { observations, files, state } = this.#project;
    if (ok && isStillTrue(observations, files.host, state)) return;
    this.#hasNewDeletion = true;
    this.#isStale = true;
  }

  /** If a build throws, only the call that started it rejects. */
  async #rebuild(): Promise<void> {
    this.#isStale = true;
    if (this.#running) return;
    this.#running = this.#buildUntilFresh();
    await this.#running;
  }

  async #buildUntilFresh(): Promise<void> {
    try {
      // Events of one save, or of one checkout, arrive together.
      await new Promise(setImmediate);
      while (this.#isStale && !this.#closing) {
        // The first build was asked for, as `promptc build` is.
        if (this.#last) await this.#waitForOthers();
        if (!this.#closing) await this.#build();
      }
    } catch (error) {
      void this.close();
      throw error;
    } finally {
      this.#running = undefined;
    }
    clearTimeout(this.#cacheTimer);
    if (!this.#closing) this.#cacheTimer = setTimeout(() => this.#saveCache(), CACHE_DELAY_MS).unref();
  }

  /** Git stops a rebase if a file changes under it, and a half-merged tree is not worth building. */
  async #waitForOthers(): Promise<void> {
    let announced: string | undefined;
    while (!this.#closing) {
      const { operation, isCheckingOut } = this.#git;
      if (!operation && !isCheckingOut && !this.#hasNewDeletion) break;
      if (operation && operation !== announced) this.#onWait?.(operation);
      announced ??= operation;
      this.#hasNewDeletion = false;
      await delay(operation ? GIT_POLL_MS : DELETION_DELAY_MS);
    }
    if (announced) this.#onWait?.(undefined);
  }

  /** Without a manifest nothing is written, not even the mutex, since the whole folder may be on its way out. */
  #reportMissingManifest(): void {
    const { folder, name } = this.#project.place;
    const hasFolder = existsSync(folder);
    const problem: Problem = hasFolder
      ? { code: 'manifest-missing', message: `${name} is gone`, help: 'restore it, and the build goes on' }
      : { code: 'manifest-missing', message: `the folder of ${name} is gone, so watching has ended` };
    const isRepeated = this.#last?.diagnostics[0]?.message === problem.message;
    this.#last = failureOf(new Refusal(problem));
    this.#builtFiles = [];
    if (!hasFolder) void this.close();
    if (!isRepeated) this.#onBuild(this.#last, undefined);
  }

  async #build(): Promise<void> {
    this.#isStale = false;
    if (!this.#hasManifest) return this.#reportMissingManifest();
    const before = this.#project;
    const { project, compilation, result } = await runBuild(before.options, before);
    if (!this.#last) clearTemporaryFiles(project);
    const { files } = project;
    const lockPath = lockPathOf(project);
    this.#project = project;
    this.#ownFiles = new Set([lockPath, ...(compilation?.outputPaths ?? [])]);
    const outputs = result.ok ? compilation?.snapshots.flatMap(({ built }) => built.outputs) : undefined;
    this.#builtFiles = outputs ? [lockPath, ...outputs.map(({ realPath }) => realPath)] : [];

    const { folder } = project.place;
    const layers = compilation?.project?.layers ?? [];
    const faulty = result.ok ? [] : result.diagnostics.flatMap(({ file }) => (file && files.writablePath(file)) || []);
    const paths = [
      ...files.inputs,
      ...faulty,
      ...layers.map(({ path }) => resolve(folder, path)).filter((path) => path !== folder),
    ];
    const folders = new Set([folder, ...files.folders, ...paths.map((path) => dirname(path))]);
    if (await this.#folders.watchOnly(folders)) this.#noticeUnseenChanges(result);

    // One save often makes several events, and should still be reported once.
    const isWorthReporting =
      !hasSameSources(project.observations, before.observations) ||
      result.written.length + result.removed.length > 0 ||
      JSON.stringify(result.diagnostics) !== JSON.stringify(this.#last?.diagnostics);
    this.#last = result;
    if (isWorthReporting) this.#onBuild(result, compilation);
  }
}
