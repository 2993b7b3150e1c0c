import { basename, dirname, isAbsolute, posix, resolve } from 'node:path';
import { ignoreProblems, Refusal, type Report } from '../../base/diagnostic.js';
import type { FileSystem, FolderEntry } from '../../base/files/file-system.js';
import { globTest, isGlob } from '../../base/files/glob.js';
import { isInGitFolder, isInside, relativePath } from '../../base/files/paths.js';
import { MAX_SOURCE_FILES } from '../../base/limits.js';
import { compareNaturally } from '../../base/order.js';
import type { Located, Span } from '../../base/source-file.js';
import { suggest } from '../../base/suggest.js';
import { formatNumber } from '../../base/wording.js';
import type { Manifest } from '../model/manifest.js';

export interface Layer {
  /** From the manifest's folder. */
  readonly path: string;
  readonly realPath: string;
}

export interface SourceRef {
  /** From `sources`, the same in every layer. */
  readonly name: string;
  /** From the manifest's folder. */
  readonly path: string;
  readonly realPath: string;
  readonly layer: Layer;
}

export const FRAGMENT_EXTENSION: RegExp = /\.(?:md|mdc|txt|xml)$/i;
const MAY_BE_UNTIDY = /[^ -~]|^\.|\/[./]|^$/;
const OUTSIDE = 'outside';

export function normalizeName(path: string): string {
  return MAY_BE_UNTIDY.test(path) ? posix.normalize(path.normalize('NFC')) : path;
}

function refIn(layer: Layer, name: string, realPath: string): SourceRef {
  const path = layer.path && !name.startsWith('../') ? `${layer.path}/${name}` : posix.join(layer.path, name);
  return { name, path, realPath, layer };
}

/** The layers of `sources` seen as one folder, and the fence that keeps reads inside the project. */
export class SourceTree {
  readonly layers: Layer[] = [];
  /** False if a layer is missing, which would make every file in it seem missing too. */
  readonly isComplete: boolean;
  readonly #files: FileSystem;
  readonly #isGenerated: (realPath: string) => boolean;

  constructor(manifest: Manifest, files: FileSystem, isGenerated: (realPath: string) => boolean, report: Report) {
    this.#files = files;
    this.#isGenerated = isGenerated;
    const { folder, root } = files.host;
    const declared = manifest.layers.length ? manifest.layers : [{ value: 'sources', at: undefined }];
    for (const { value, at = manifest.source.path } of declared) {
      const absolute = resolve(folder, value);
      const realPath = files.realPath(absolute);
      if (realPath && !manifest.layers.length && !isInside(root, realPath)) {
        const help = 'name the folder that it leads to under `sources` in the manifest';
        report({ code: 'path-outside', at, message: '`sources` is a link that leads out of the project', help });
      } else if (realPath && files.list(realPath)) {
        this.layers.push({ path: relativePath(folder, absolute), realPath });
      } else {
        const help = suggest(
          basename(value),
          files.list(dirname(absolute))?.keys() ?? [],
          'create it, or set `sources` to the folder of your fragments',
        );
        report({ code: 'fragment-missing', at, message: `the sources folder \`${value}\` does not exist`, help });
      }
    }
    this.isComplete = this.layers.length === declared.length;
  }

  #mayRead(realPath: string): boolean {
    const home = [this.#files.host.root, ...this.layers.map((layer) => layer.realPath)].find((folder) =>
      isInside(folder, realPath),
    );
    return home !== undefined && !isInGitFolder(realPath.slice(home.length));
  }

  #follow(entry: FolderEntry | undefined): FolderEntry | typeof OUTSIDE | undefined {
    if (entry?.kind !== 'link') return entry;
    const real = this.#files.realPath(entry.path);
    if (!real) return undefined;
    return this.#mayRead(real) ? this.#files.list(dirname(real))?.get(basename(real).normalize('NFC')) : OUTSIDE;
  }

  #entryAt(layer: Layer, name: string): FolderEntry | typeof OUTSIDE | undefined {
    const leavesLayer = name.startsWith('..') || name.includes('.git');
    if (isAbsolute(name) || /^[a-z]:\//i.test(name) || (leavesLayer && !this.#mayRead(resolve(layer.realPath, name))))
      return OUTSIDE;
    let entry: FolderEntry | typeof OUTSIDE | undefined = { kind: 'folder', path: layer.realPath };
    for (const segment of name.split('/')) {
      if (entry === OUTSIDE || entry?.kind !== 'folder') return entry === OUTSIDE ? entry : undefined;
      if (segment === '..') entry = { kind: 'folder', path: dirname(entry.path) };
      else if (segment && segment !== '.') entry = this.#follow(this.#files.list(entry.path)?.get(segment));
    }
    return entry;
  }

  #reportOutside(name: string, at: Span, report: Report): void {
    const help = isAbsolute(name)
      ? 'write it relative to `sources`'
      : 'move the file into the project, or add its folder to `sources`';
    report({
      code: 'path-outside',
      at,
      message: `\`${name}\` leads out of the project and its sources, or into .git`,
      help,
    });
  }

  /** The file of this name in the last layer that has one. Null means that it was refused, and reported. */
  find({ value, at }: Located<string>, report: Report): SourceRef | undefined | null {
    const name = normalizeName(value);
    let outsideCount = 0;
    for (const layer of this.layers.toReversed()) {
      const entry = this.#entryAt(layer, name);
      if (entry !== OUTSIDE && entry?.kind === 'file') return refIn(layer, name, entry.path);
      // `..` may leave one layer and be fine in another. A link that leads out is refused in any.
      if (entry === OUTSIDE && (!name.startsWith('..') || ++outsideCount === this.layers.length)) {
        this.#reportOutside(value, at, report);
        return null;
      }
    }
    return undefined;
  }

  isFolder(name: string): boolean {
    return this.layers.some((layer) => {
      const entry = this.#entryAt(layer, normalizeName(name));
      return entry !== OUTSIDE && entry?.kind === 'folder';
    });
  }

  /** The fragments that match, in natural order. */
  glob(pattern: Located<string>, report: Report, layers: readonly Layer[] = this.layers): SourceRef[] {
    const segments = normalizeName(pattern.value).split('/');
    const fixed = Math.max(0, segments.findIndex(isGlob));
    const base = segments
      .slice(0, fixed)
      .map((segment) => `${segment}/`)
      .join('');
    const rest = segments.slice(fixed).join('/');
    const matches = globTest({ value: rest, at: pattern.at }, report);
    const mostDepth = rest.includes('**') ? Number.POSITIVE_INFINITY : segments.length - fixed;
    const seesHidden = /(?:^|[/{,])\./.test(rest);
    const found = new Map<string, SourceRef>();
    let visited = 0;

    const walk = (layer: Layer, folder: string, prefix: string, ancestors: readonly string[]): void => {
      for (const [name, listed] of this.#files.list(folder) ?? []) {
        if (name === 'node_modules' || (name.startsWith('.') && (!seesHidden || isInGitFolder(name)))) continue;
        const isWanted = FRAGMENT_EXTENSION.test(name) && matches(prefix + name);
        const mayDescend = ancestors.length < mostDepth && listed.kind !== 'file';
        if (!isWanted && !mayDescend) continue;
        if (++visited > MAX_SOURCE_FILES) throw tooManyFiles(pattern.at);
        const entry = this.#follow(listed);
        if (entry === OUTSIDE) {
          if (isWanted || !name.includes('.')) this.#reportOutside(base + prefix + name, pattern.at, report);
        } else if (!entry || this.#isGenerated(entry.path)) {
        } else if (entry.kind === 'file') {
          if (isWanted) found.set(base + prefix + name, refIn(layer, base + prefix + name, entry.path));
        } else if (mayDescend && !ancestors.some((ancestor) => isInside(entry.path, ancestor))) {
          walk(layer, entry.path, `${prefix}${name}/`, [...ancestors, entry.path]);
        }
      }
    };
    for (const layer of layers) {
      const start = this.#entryAt(layer, base);
      if (start === OUTSIDE) this.#reportOutside(pattern.value, pattern.at, report);
      else if (start?.kind === 'folder') walk(layer, start.path, '', [start.path]);
    }
    return [...found.values()].sort((a, b) => compareNaturally(a.name, b.name));
  }

  /** Every fragment in these layers, or none if there are too many to be of use. */
  allFragments(at: Span, layers: readonly Layer[] = this.layers): SourceRef[] {
    try {
      return this.glob({ value: '**', at }, ignoreProblems, layers);
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  }
}

export function tooManyFiles(at: Span): Refusal {
  const message = `there are over ${formatNumber(MAX_SOURCE_FILES)} source files`;
  return new Refusal({
    code: 'limit-exceeded',
    at,
    message,
    help: 'point `sources` and its globs at the fragments alone',
  });
}
