import { basename, dirname, resolve } from 'node:path';
import type { Report } from '../../../base/diagnostic.js';
import type { Files } from '../../../base/files/file-system.js';
import { coverTest, globTest, isGlob } from '../../../base/files/glob.js';
import { relativePath } from '../../../base/files/paths.js';
import type { Located } from '../../../base/source-file.js';
import type { SourceRef } from '../../model/fragment.js';
import type { Manifest } from '../../model/manifest.js';
import { leadsOutside, type Matches, normalizeName, OUTSIDE, SourceTree } from '../source-tree.js';

/** Paths and globs from `root`, of which those that start with `!` leave files out. */
export class Patterns {
  readonly wanted: readonly Located<string>[];
  readonly #exclusions: readonly ((name: string) => boolean)[];
  readonly #tests: readonly ((name: string) => boolean)[];

  constructor(patterns: readonly Located<string>[], report: Report) {
    const tidy = ({ value, at }: Located<string>): Located<string> => ({
      value: normalizeName(value.replace(/^!/, '')),
      at,
    });
    this.wanted = patterns.filter(({ value }) => !value.startsWith('!')).map(tidy);
    this.#exclusions = patterns
      .filter(({ value }) => value.startsWith('!'))
      .map((each) => coverTest(tidy(each), report));
    this.#tests = this.wanted.map((glob) => globTest(glob, report));
  }

  leavesOut(name: string): boolean {
    return this.#exclusions.some((covers) => covers(name));
  }

  /** Whether or not there is such a file. */
  matches(name: string): boolean {
    const isWanted = this.wanted.some(({ value }) => value === name) || this.#tests.some((test) => test(name));
    return isWanted && !this.leavesOut(name);
  }
}

/** The repository's own files, by their paths from `root`. A glob stays out of what git ignores, and of other repositories. */
export class OwnFiles {
  readonly #files: Files;
  readonly #root: string;
  readonly #isPassedOver: (realPath: string) => boolean;

  constructor(manifest: Manifest, files: Files, isPassedOver: (realPath: string) => boolean) {
    this.#files = files;
    this.#root = resolve(files.host.folder, manifest.root?.value ?? '.');
    this.#isPassedOver = isPassedOver;
  }

  #treeAt(folder: string): SourceTree {
    const files = this.#files;
    const absolute = resolve(this.#root, folder);
    const realPath = files.writablePath(absolute);
    return new SourceTree(realPath ? [{ path: relativePath(files.host.folder, absolute), realPath }] : [], files);
  }

  #glob(folder: string, pattern: string, takesHidden: boolean): Matches {
    const files = this.#files;
    const isClosed = (realPath: string): boolean =>
      files.list(dirname(realPath))?.get(basename(realPath))?.kind === 'folder' &&
      (files.ignoredIn(files.host.root).has(realPath) || files.list(realPath)?.has('.git') === true);
    const isSkipped = (realPath: string): boolean => this.#isPassedOver(realPath) || isClosed(realPath);
    return this.#treeAt(folder).glob(pattern, isSkipped, { fileName: /./, takesHidden });
  }

  #matches({ value, at }: Located<string>, report: Report): readonly SourceRef[] {
    const file = this.#treeAt('.').find(value);
    if (file === OUTSIDE) report(leadsOutside(value, at));
    if (file || !isGlob(value)) return file && file !== OUTSIDE ? [file] : [];
    const { refs, problems, isOverLimit } = this.#glob('.', value, false);
    // A repository may well have links that lead out of it, and what lies behind them is not its own.
    for (const problem of problems) if (problem.code !== 'path-outside') report({ ...problem, at });
    if (isOverLimit)
      report({ code: 'limit-exceeded', at, message: `\`${value}\` leads to too many files`, help: 'narrow it' });
    return refs;
  }

  /** Each file once, under its own name rather than a link's, with the pattern that found it. */
  find(patterns: Patterns, report: Report): Located<SourceRef>[] {
    const found = new Map<string, Located<SourceRef>>();
    for (const pattern of patterns.wanted) {
      for (const ref of this.#matches(pattern, report).filter(({ name }) => !patterns.leavesOut(name))) {
        const isLink = resolve(ref.layer.realPath, ref.name) !== ref.realPath;
        if (!found.has(ref.realPath) || !isLink) found.set(ref.realPath, { value: ref, at: pattern.at });
      }
    }
    return [...found.values()];
  }

  /** The plain paths at which there is no file. */
  missing({ wanted }: Patterns): Located<string>[] {
    return wanted.filter(({ value }) => !isGlob(value) && !this.#treeAt('.').find(value));
  }

  /** Every file below a folder, named from there. */
  filesIn(folder: string): readonly SourceRef[] {
    return this.#glob(folder, '**', true).refs;
  }
}
