import { resolve } from 'node:path';
import { decodeSource } from '../../base/decode.js';
import { ignoreProblems } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { isGlob } from '../../base/files/glob.js';
import { isInside, relativePath } from '../../base/files/paths.js';
import { askOnce } from '../../base/memo.js';
import type { SourceFile } from '../../base/source-file.js';
import { type Compilation, FRAGMENT_EXTENSION, SourceTree } from '../../compiler/index.js';
import type { BuiltAgent, Fragment, FragmentFile, Manifest, Output, Project, SourceRef } from '../../compiler/model.js';
import { JINJA_FILE, parseFragment } from '../../compiler/syntax.js';

/** What one compilation found out, in the form that the editor's requests need. */
export class ProjectView {
  readonly manifest: Manifest;
  readonly agents: readonly BuiltAgent[];
  readonly declarations: Project['declarations'];
  readonly layers: Project['layers'];
  readonly files: FileSystem;
  readonly #compiled: readonly FragmentFile[];
  readonly #outputPaths: ReadonlySet<string>;
  readonly #tree: SourceTree;
  #texts: Map<string, FragmentFile> | undefined;

  constructor({ agents, files: compiled }: Compilation, project: Project, files: FileSystem) {
    this.manifest = project.manifest;
    this.agents = agents;
    this.declarations = project.declarations;
    this.layers = project.layers;
    this.files = files;
    this.#compiled = compiled;
    this.#outputPaths = project.outputPaths;
    this.#tree = new SourceTree(this.layers, files);
  }

  realPathOf({ path }: SourceFile): string {
    const absolute = resolve(this.files.host.folder, path);
    return this.files.realPath(absolute) ?? absolute;
  }

  /** A file's name from `sources`, if it is one that the manifest uses or that waits to be used. */
  nameOf(realPath: string): string | undefined {
    const used = this.#compiled.find(({ ref }) => ref.realPath === realPath);
    if (used) return used.ref.name;
    const layer = this.layers.findLast((each) => isInside(each.realPath, realPath));
    if (!layer || !FRAGMENT_EXTENSION.test(realPath) || this.#outputPaths.has(realPath)) return undefined;
    const isUsed = this.files.inputs.has(realPath);
    return isUsed || this.#holdsOnlyFragments(layer) ? relativePath(layer.realPath, realPath) : undefined;
  }

  /** A build checks little in such a file, so the editor goes on linting it. */
  isMirrored(realPath: string): boolean {
    return this.manifest.agents.some(({ mirror }) => mirror?.ref.realPath === realPath);
  }

  isSource(realPath: string): boolean {
    return this.nameOf(realPath) !== undefined;
  }

  /** A layer that holds the manifest holds much else, such as the project's own documentation. */
  #holdsOnlyFragments({ realPath }: Project['layers'][number]): boolean {
    return !isInside(realPath, this.files.host.folder);
  }

  find(name: string): SourceRef | undefined {
    const found = this.#tree.find(name);
    return typeof found === 'object' ? found : undefined;
  }

  /** A file, or else what the path matches as a glob. */
  matches(path: string, takesIgnored = false): readonly SourceRef[] {
    const found = this.find(path);
    if (found || !isGlob(path)) return found ? [found] : [];
    return this.#tree.glob(path, (realPath) => this.#outputPaths.has(realPath), { takesIgnored }).refs;
  }

  read({ path, realPath }: FragmentFile['ref']): SourceFile | undefined {
    const bytes = this.files.read(realPath);
    return bytes && decodeSource(path, bytes, ignoreProblems);
  }

  /** Every text by its real path. Those that no agent uses today count too, or a rename would leave them behind. */
  get texts(): ReadonlyMap<string, FragmentFile> {
    if (this.#texts) return this.#texts;
    const descriptions = this.declarations.map(({ ref, content }) => ({ ref, fragment: content }));
    const texts = new Map([...this.#compiled, ...descriptions].map((file) => [file.ref.realPath, file]));
    for (const ref of this.matches('**', true)) {
      const source = !texts.has(ref.realPath) && this.#holdsOnlyFragments(ref.layer) && this.read(ref);
      if (source) texts.set(ref.realPath, { ref, fragment: this.parse(source) });
    }
    this.#texts = texts;
    return texts;
  }

  isTemplate(realPath: string): boolean {
    return this.texts.get(realPath)?.fragment.isJinja ?? JINJA_FILE.test(realPath);
  }

  parse(source: SourceFile): Fragment {
    const { jinja, logic } = this.manifest;
    return parseFragment(source, askOnce, JINJA_FILE.test(source.path) ? { jinja } : { logic });
  }

  /** The name of an agent that has this source or output. */
  firstUserOf(realPath: string): string | undefined {
    const file = this.#compiled.find(({ ref }) => ref.realPath === realPath);
    return (file ? this.agents.find(({ texts }) => texts.has(file.fragment)) : this.outputsAt(realPath)[0]?.agent)
      ?.name;
  }

  /** A file may hold the blocks of several agents. */
  outputsAt(realPath: string): { readonly agent: BuiltAgent; readonly output: Output }[] {
    if (!this.#outputPaths.has(realPath)) return [];
    return this.agents.flatMap((agent) =>
      agent.outputs.filter((output) => output.realPath === realPath).map((output) => ({ agent, output })),
    );
  }
}
