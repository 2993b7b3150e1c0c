import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isInside, relativePath } from '../base/files/paths.js';
import { git } from './git.js';

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
}

const DEPENDENCY_FILES = ['package.json', 'package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', '*.lock'];

/** What a work tree's git knows of the past. With no git, no repository or no commit, it knows nothing. */
export class GitHistory {
  readonly #root: string;
  readonly #answers = new Map<string, string[]>();

  constructor(root: string) {
    this.#root = root;
  }

  #lines(args: readonly string[], input = ''): string[] {
    const key = JSON.stringify([args, input]);
    let lines = this.#answers.get(key);
    if (!lines) {
      const output = existsSync(join(this.#root, '.git')) ? git(this.#root, args, input) : undefined;
      lines = output?.status === 0 ? output.stdout.toString().split('\n').filter(Boolean) : [];
      this.#answers.set(key, lines);
    }
    return lines;
  }

  /** HEAD, and during a merge the commit that is being merged. */
  get heads(): string[] {
    const idOf = (name: string): string[] => this.#lines(['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
    return [...idOf('HEAD'), ...idOf('MERGE_HEAD')];
  }

  get isShallow(): boolean {
    return this.#lines(['rev-parse', '--is-shallow-repository'])[0] === 'true';
  }

  /** The newest commits up to `from` that changed any of these absolute paths. */
  changes(paths: Iterable<string>, from: string, count: number): string[] {
    const inside = [...paths].filter((path) => isInside(this.#root, path));
    // The paths go through standard input, since hundreds of them would not fit on a command line.
    const input = [from, '--', ...inside.map((path) => `:(literal)${relativePath(this.#root, path)}`), ''].join('\n');
    return inside.length ? this.#lines(['rev-list', `--max-count=${count}`, '--stdin'], input) : [];
  }

  lastChange(path: string, from: string): Commit | undefined {
    const [id] = this.changes([path], from, 1);
    return id === undefined ? undefined : { id, parents: this.#lines(['rev-parse', `${id}^@`]) };
  }

  isTracked(path: string): boolean {
    return this.#lines(['ls-files', '--', `:(literal)${relativePath(this.#root, path)}`]).length > 0;
  }

  /** Whether a line that names the package has changed, since the commit, in a package.json or a package manager's lock. */
  hasChangedPackage(name: string, commit: string): boolean {
    const files = DEPENDENCY_FILES.map((file) => `:(glob)**/${file}`);
    const pattern = `(^|["'/ ])${name.replaceAll('.', '\\.')}["'/@]`;
    return this.#lines(['diff-index', '--name-only', `-G${pattern}`, commit, '--', ...files]).length > 0;
  }
}
