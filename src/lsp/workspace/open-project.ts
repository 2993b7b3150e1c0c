import { resolve } from 'node:path';
import { type OpenedProject, openProject } from '../../api/context/project.js';
import { compileFiles } from '../../api/steps/compile.js';
import { type Diagnostic, toDiagnostic } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import type { Host } from '../../base/files/host.js';
import type { Compilation, Earlier } from '../../compiler/index.js';
import { problemOf } from '../../io/io-errors.js';
import { ProjectView } from './project-view.js';

/** One manifest, compiled as `check` compiles it, but from the editor's text. It writes nothing, not even the cache. */
export class OpenProject {
  readonly manifestPath: string;
  diagnostics: readonly Diagnostic[] = [];
  /** From the last compilation of every agent. That is enough to tell which files are the project's. */
  lastView: ProjectView | undefined;
  isViewCurrent = false;
  #project: OpenedProject;
  #files: FileSystem;
  #isStale = true;
  /** The last compilation, for as long as only the manifest is edited. */
  #last: Compilation | undefined;
  #earlier: Earlier | undefined;
  #isViewPending = false;

  constructor(manifestPath: string) {
    this.manifestPath = manifestPath;
    this.#project = openProject({ config: manifestPath });
    this.#files = new FileSystem(this.disk);
  }

  /** While the manifest cannot be read, this is the view from when it last could. */
  get view(): ProjectView | undefined {
    if (this.#isViewPending) this.#take(this.compile(this.#files));
    return this.lastView;
  }

  get disk(): Host {
    return this.#project.files.host;
  }

  /** Of a path from the manifest's folder, as diagnostics and spans have them. */
  realPathOf(path: string): string {
    const absolute = resolve(this.disk.folder, path);
    return this.#files.realPath(absolute) ?? absolute;
  }

  /** Whether a file is its manifest, one of its sources or one of its outputs. */
  has(realPath: string): boolean {
    const view = this.lastView;
    return (
      this.#files.inputs.has(realPath) || Boolean(view && (view.isSource(realPath) || view.outputsAt(realPath).length))
    );
  }

  noteEdit(realPath: string): void {
    if (!this.#files.inputs.has(realPath) && !this.lastView?.isSource(realPath)) return;
    if (realPath === this.manifestPath) this.#isStale = true;
    else this.noteDiskChange();
  }

  noteDiskChange(): void {
    this.#isStale = true;
    this.#last = undefined;
    this.#earlier = undefined;
  }

  /** Compiles other text than the editor's, and leaves the diagnostics and the view alone. */
  compile(files: FileSystem): Compilation {
    this.#saveAgents();
    return compileFiles(this.#project, files);
  }

  #saveAgents(): void {
    const last = this.#last;
    this.#last = undefined;
    if (!last?.project) return;
    const byKey = new Map(last.save().map((agent) => [agent.key, agent]));
    this.#earlier = { manifestText: last.project.manifest.source.text, find: (key) => byKey.get(key) };
  }

  #take(compilation: Compilation): void {
    this.#isViewPending = compilation.reused.length > 0;
    if (compilation.project && !this.#isViewPending)
      this.lastView = new ProjectView(compilation, compilation.project, this.#files);
  }

  refresh(hostOver: (disk: Host) => Host): void {
    if (!this.#isStale) return;
    this.#isStale = false;
    this.isViewCurrent = false;
    this.#isViewPending = false;
    this.#saveAgents();
    // This drops what the last run did not need, so that memory stays flat.
    this.#project = openProject(this.#project.options, this.#project);
    this.#files = new FileSystem(hostOver(this.disk));
    try {
      const compilation = compileFiles(this.#project, this.#files, { earlier: this.#earlier });
      this.diagnostics = compilation.problems.diagnostics();
      this.#last = compilation;
      this.#take(compilation);
      this.isViewCurrent = compilation.project !== undefined;
    } catch (error) {
      this.diagnostics = [toDiagnostic(problemOf(error))];
    }
  }
}
