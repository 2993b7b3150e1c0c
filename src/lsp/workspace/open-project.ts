import { resolve } from 'node:path';
import { type OpenedProject, openProject } from '../../api/context/project.js';
import { compileFiles } from '../../api/steps/compile.js';
import { type Diagnostic, toDiagnostic } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import type { Host } from '../../base/files/host.js';
import type { Compilation } from '../../compiler/index.js';
import { problemOf } from '../../io/io-errors.js';
import { ProjectView } from './project-view.js';

/** One manifest, compiled as `check` compiles it, but from the editor's text. It writes nothing, not even the cache. */
export class OpenProject {
  readonly manifestPath: string;
  diagnostics: readonly Diagnostic[] = [];
  /** While the manifest cannot be read, this is the view from when it last could. */
  view: ProjectView | undefined;
  isViewCurrent = false;
  #project: OpenedProject;
  #files: FileSystem;
  #isStale = true;

  constructor(manifestPath: string) {
    this.manifestPath = manifestPath;
    this.#project = openProject({ config: manifestPath });
    this.#files = new FileSystem(this.disk);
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
    const { view } = this;
    return (
      this.#files.inputs.has(realPath) || Boolean(view && (view.isSource(realPath) || view.outputsAt(realPath).length))
    );
  }

  noteEdit(realPath: string): void {
    this.#isStale ||= this.#files.inputs.has(realPath) || this.view?.isSource(realPath) === true;
  }

  noteDiskChange(): void {
    this.#isStale = true;
  }

  /** Compiles other text than the editor's, and leaves the diagnostics and the view alone. */
  compile(files: FileSystem): Compilation {
    return compileFiles(this.#project, files);
  }

  refresh(hostOver: (disk: Host) => Host): void {
    if (!this.#isStale) return;
    this.#isStale = false;
    this.isViewCurrent = false;
    // This drops what the last run did not need, so that memory stays flat.
    this.#project = openProject(this.#project.options, this.#project);
    this.#files = new FileSystem(hostOver(this.disk));
    try {
      const compilation = this.compile(this.#files);
      this.diagnostics = compilation.problems.diagnostics();
      if (!compilation.project) return;
      this.view = new ProjectView(compilation, compilation.project, this.#files);
      this.isViewCurrent = true;
    } catch (error) {
      this.diagnostics = [toDiagnostic(problemOf(error))];
    }
  }
}
