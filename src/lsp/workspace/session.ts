import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { normalizeLineEnds } from '../../base/decode.js';
import type { Host } from '../../base/files/host.js';
import { isInside } from '../../base/files/paths.js';
import { overlay } from '../../import/prove/overlay.js';
import { manifestsAbove, manifestsBelow } from '../../io/manifest/search.js';
import { DiskCache } from './disk-cache.js';
import { LoneFiles } from './lone-files.js';
import { OpenProject } from './open-project.js';
import { Uris } from './uris.js';

/** Long enough for keystrokes that queued up during a compilation to be taken together. */
const DELAY_MILLISECONDS = 2;

interface SessionEvents {
  onRefreshed(): void;
  onError(error: unknown): void;
}

/** The editor's open texts, and the projects in its workspace. */
export class Session {
  readonly uris = new Uris();
  /** By real path, with LF line ends as the compiler has them. */
  readonly texts = new Map<string, string>();
  readonly loneFiles = new LoneFiles();
  readonly #projects = new Map<string, OpenProject>();
  readonly #events: SessionEvents;
  readonly #cache: DiskCache;
  readonly #named: readonly string[];
  #inWorkspace: readonly string[] = [];
  #mustSearch = true;
  #timer: NodeJS.Timeout | undefined;

  /** `named` are manifests to serve besides those that it finds. */
  constructor(named: readonly string[], events: SessionEvents) {
    this.#named = named;
    this.#events = events;
    this.#cache = new DiskCache(() => this.noteDiskChange(), events.onError);
  }

  get projects(): OpenProject[] {
    return [...this.#projects.values()];
  }

  /** The disk, with the editor's texts in place of their files. */
  readonly hostOver = (disk: Host): Host => overlay(this.#cache.over(disk), this.texts);

  searchWorkspace(): void {
    this.#inWorkspace = this.uris.folders.flatMap(manifestsBelow);
    this.noteDiskChange();
  }

  setText(realPath: string, text: string): void {
    const isNew = !this.texts.has(realPath);
    this.texts.set(realPath, normalizeLineEnds(text));
    if (isNew) this.#noteOpenOrClose(realPath);
    else this.#noteEdit(realPath);
  }

  close(realPath: string): void {
    this.texts.delete(realPath);
    this.#noteOpenOrClose(realPath);
  }

  #noteOpenOrClose(realPath: string): void {
    this.#mustSearch = true;
    this.#cache.forget(realPath);
    // A file that exists only in the editor changes its folder's listing.
    if (existsSync(realPath)) this.#noteEdit(realPath);
    else this.noteDiskChange();
  }

  #noteEdit(realPath: string): void {
    for (const project of this.#projects.values()) project.noteEdit(realPath);
    this.#schedule();
  }

  noteDiskChange(): void {
    this.#cache.clear();
    this.#mustSearch = true;
    this.loneFiles.noteDiskChange();
    for (const project of this.#projects.values()) project.noteDiskChange();
    this.#schedule();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), DELAY_MILLISECONDS);
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#events.onError(error);
    }
  }

  #findProjects(): void {
    const starts = new Set([...this.uris.folders, ...[...this.texts.keys()].map(dirname)]);
    const isInWorkspace = (path: string): boolean => this.uris.folders.some((folder) => isInside(folder, path));
    const known = [...this.#named, ...this.#inWorkspace, ...[...this.#projects.keys()].filter(isInWorkspace)];
    const wanted = new Set([...known.filter((path) => existsSync(path)), ...[...starts].flatMap(manifestsAbove)]);
    for (const path of this.#projects.keys()) if (!wanted.has(path)) this.#projects.delete(path);
    for (const path of wanted)
      if (!this.#projects.has(path)) this.#guarded(() => this.#projects.set(path, new OpenProject(path)));
  }

  #lintLoneFiles(): void {
    const texts = [...this.texts].filter(
      ([path]) => !this.projects.some((project) => project.has(path) && !project.lastView?.isMirrored(path)),
    );
    this.loneFiles.refresh(texts, (path) => this.uris.folders.find((folder) => isInside(folder, path)));
  }

  /** Brings every project up to date. Each request starts with this, so no answer is about older text. */
  refresh(): void {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#mustSearch) this.#guarded(() => this.#findProjects());
    this.#mustSearch = false;
    for (const project of this.#projects.values()) this.#guarded(() => project.refresh(this.hostOver));
    this.#guarded(() => this.#lintLoneFiles());
    this.#guarded(() => this.#events.onRefreshed());
    // A manifest that a checkout removes may come back.
    const files = [...this.#named, ...this.#inWorkspace, ...this.loneFiles.results.map(({ realPath }) => realPath)];
    this.#cache.watch([...this.uris.folders, ...files.map(dirname)]);
  }
}
