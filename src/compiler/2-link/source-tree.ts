import { basename, dirname, isAbsolute, posix, resolve } from 'node:path';
import type { Problem } from '../../base/diagnostic.js';
import type { Files, FolderEntry } from '../../base/files/file-system.js';
import { globTest, isGlob } from '../../base/files/glob.js';
import { isIgnoredByGit } from '../../base/files/ignored.js';
import { isInGitFolder, isInside } from '../../base/files/paths.js';
import { MAX_SOURCE_FILES } from '../../base/limits.js';
import { compareNaturally } from '../../base/order.js';
import { NOWHERE, type Span } from '../../base/source-file.js';
import { keyOf } from '../1-parse/parse-files.js';
import type { Layer, SourceRef } from '../model/fragment.js';

export const FRAGMENT_EXTENSION: RegExp = /\.(?:md|mdc|txt|xml|j2|jinja2?)$/i;
const MAY_BE_UNTIDY = /[^ -~]|^\.|\/[./]|^$/;
export const OUTSIDE = 'outside';

export function normalizeName(path: string): string {
  return MAY_BE_UNTIDY.test(path) ? posix.normalize(path.normalize('NFC')) : path;
}

function refIn(layer: Layer, name: string, realPath: string): SourceRef {
  const path = layer.path && !name.startsWith('../') ? `${layer.path}/${name}` : posix.join(layer.path, name);
  return { name, path, realPath, layer, key: keyOf(name, path, realPath) };
}

/** Like any glob, `**` leaves out a name such as the `Icon\r` of macOS. */
function isOneLine(name: string): boolean {
  return /^.*$/.test(name);
}

interface GlobOptions {
  readonly firstLayer?: number;
  readonly fileName?: RegExp;
  readonly takesIgnored?: boolean;
  readonly takesHidden?: boolean;
}

export interface Matches {
  /** In natural order. */
  readonly refs: readonly SourceRef[];
  /** What matches too, but git ignores. */
  readonly ignored: readonly SourceRef[];
  /** For the caller to locate. */
  readonly problems: readonly Problem[];
  readonly isOverLimit: boolean;
}

export function passedOverHelp({ path }: SourceRef): string {
  return `a glob passes over ${path}, since git ignores it; to take it all the same, name it outright`;
}

export function leadsOutside(name: string, at?: Span): Problem {
  const help = isAbsolute(name)
    ? 'write it relative to `sources`'
    : 'move the file into the project, or add its folder to `sources`';
  return {
    code: 'path-outside',
    at,
    message: `\`${name}\` leads out of the project and its sources, or into .git`,
    help,
  };
}

/** The layers of `sources` seen as one folder. Nothing outside them and the project is read. */
export class SourceTree {
  readonly #layers: readonly Layer[];
  readonly #files: Files;

  constructor(layers: readonly Layer[], files: Files) {
    this.#layers = layers;
    this.#files = files;
  }

  #mayRead(realPath: string): boolean {
    const home = [this.#files.host.root, ...this.#layers.map((layer) => layer.realPath)].find((folder) =>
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

  /** The file of this name in the last layer that has one. */
  find(path: string): SourceRef | typeof OUTSIDE | undefined {
    const name = normalizeName(path);
    let outsideCount = 0;
    for (const layer of this.#layers.toReversed()) {
      const entry = this.#entryAt(layer, name);
      if (entry !== OUTSIDE && entry?.kind === 'file') return refIn(layer, name, entry.path);
      // `..` may leave one layer and be fine in another. A link that leads out is refused in any.
      if (entry === OUTSIDE && (!name.startsWith('..') || ++outsideCount === this.#layers.length)) return OUTSIDE;
    }
    return undefined;
  }

  isFolder(name: string): boolean {
    return this.#layers.some((layer) => {
      const entry = this.#entryAt(layer, normalizeName(name));
      return entry !== OUTSIDE && entry?.kind === 'folder';
    });
  }

  #isIgnored(realPath: string): boolean {
    const chosen = [this.#files.host.root, ...this.#layers.map((layer) => layer.realPath)];
    return isIgnoredByGit(realPath, chosen, this.#files);
  }

  /** Outputs get committed, so a glob passes over what git ignores, unless it `takesIgnored`. */
  glob(
    pattern: string,
    isGenerated: (realPath: string) => boolean,
    { firstLayer = 0, fileName = FRAGMENT_EXTENSION, takesIgnored = false, takesHidden = false }: GlobOptions = {},
  ): Matches {
    const problems: Problem[] = [];
    const segments = normalizeName(pattern).split('/');
    const fixed = Math.max(0, segments.findIndex(isGlob));
    const base = segments
      .slice(0, fixed)
      .map((segment) => `${segment}/`)
      .join('');
    const rest = segments.slice(fixed).join('/');
    // Nearly every build asks for `**`, and should not load picomatch for that. The walk passes over hidden names.
    const matches =
      rest === '**' ? isOneLine : globTest({ value: rest, at: NOWHERE }, (problem) => problems.push(problem));
    const mostDepth = rest.includes('**') ? Number.POSITIVE_INFINITY : segments.length - fixed;
    const seesHidden = takesHidden || /(?:^|[/{,])\./.test(rest);
    const found = new Map<string, SourceRef>();
    const ignored: SourceRef[] = [];
    let visited = 0;

    const walk = (
      layer: Layer,
      folder: string,
      prefix: string,
      ancestors: readonly string[],
      links: readonly string[],
    ): void => {
      for (const [name, listed] of this.#files.list(folder) ?? []) {
        if (name === 'node_modules' || (name.startsWith('.') && (!seesHidden || isInGitFolder(name)))) continue;
        const isWanted = fileName.test(name) && matches(prefix + name);
        const mayDescend = ancestors.length < mostDepth && listed.kind !== 'file';
        if (!isWanted && !mayDescend) continue;
        if (++visited > MAX_SOURCE_FILES) return;
        const entry = this.#follow(listed);
        if (entry === OUTSIDE && (isWanted || !name.includes('.'))) problems.push(leadsOutside(base + prefix + name));
        if (!entry || entry === OUTSIDE || isGenerated(entry.path)) continue;
        // Git does not follow links, so it may ignore either a link or what that leads to.
        const followed = listed.kind === 'link' ? [...links, listed.path] : links;
        if (entry.kind === 'file' && isWanted) {
          const ref = refIn(layer, base + prefix + name, entry.path);
          if (!takesIgnored && [...followed, entry.path].some((path) => this.#isIgnored(path))) ignored.push(ref);
          else found.set(ref.name, ref);
        } else if (entry.kind !== 'file' && mayDescend && !ancestors.some((above) => isInside(entry.path, above))) {
          walk(layer, entry.path, `${prefix}${name}/`, [...ancestors, entry.path], followed);
        }
      }
    };
    for (const layer of this.#layers.slice(firstLayer)) {
      const start = this.#entryAt(layer, base);
      if (start === OUTSIDE) problems.push(leadsOutside(pattern));
      else if (start?.kind === 'folder') walk(layer, start.path, '', [start.path], []);
    }
    const refs = [...found.values()].sort((a, b) => compareNaturally(a.name, b.name));
    return { refs, ignored, problems, isOverLimit: visited > MAX_SOURCE_FILES };
  }
}
