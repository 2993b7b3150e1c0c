import { join } from 'node:path';
import { remembered } from '../../base/collections.js';
import { git, ignoredByGit } from './git.js';
import { isShallow } from './history.js';

function renamesBy(root: string, args: readonly string[]): Map<string, string> {
  const run = (similarity: string): ReturnType<typeof git> =>
    git(root, [...args.slice(0, 1), similarity, '-z', '--name-status', '--diff-filter=R', ...args.slice(1), '--']);
  const similar = run('-M');
  // A clone that lacks a file's old text can still tell which files moved unchanged.
  const listing = (similar.status === 0 ? similar : run('-M100%')).stdout.toString().normalize('NFC');
  return new Map(Array.from(listing.matchAll(/R\d+\0([^\0]*)\0([^\0]*)\0/g), ([, from = '', to = '']) => [from, to]));
}

/** The new path of each file that has moved since a commit. */
export function renamesSince(root: string, commit: string): Map<string, string> {
  return renamesBy(root, ['diff-index', commit]);
}

/** When each path came and went, from one pass over the history that reads no file's text. */
export class GitPathHistory {
  readonly removed: Map<string, { readonly commit: string; readonly time: number }> = new Map();
  readonly added: Map<string, number> = new Map();
  readonly isShallow: boolean;
  readonly #root: string;
  readonly #renames = new Map<string, Map<string, string>>();

  constructor(root: string) {
    this.#root = root;
    this.isShallow = isShallow(root);
    const flags = [
      '-z',
      '--no-renames',
      '--name-status',
      '--diff-filter=AD',
      '--no-show-signature',
      '--no-color',
      '--root',
    ];
    const log = git(root, ['log', '--format=%x01%H %ct', ...flags, 'HEAD', '--'])
      .stdout.toString()
      .normalize('NFC');
    for (const entry of log.split('\x01')) {
      const [head = '', ...changes] = entry.split('\0');
      const [commit = '', seconds] = head.split(' ');
      const removal = { commit, time: Number(seconds) };
      for (let index = 0; index + 1 < changes.length; index += 2) {
        const path = changes[index + 1] ?? '';
        if (changes[index]?.endsWith('A')) this.added.set(path, removal.time);
        else if (!this.removed.has(path)) this.removed.set(path, removal);
      }
    }
  }

  renamesIn(commit: string): Map<string, string> {
    return remembered(this.#renames, commit, () =>
      renamesBy(this.#root, ['diff-tree', '-r', '--no-commit-id', commit]),
    );
  }

  ignored(paths: readonly string[]): Set<string> {
    const ignored = ignoredByGit([...new Set(paths.map((path) => join(this.#root, path)))]);
    return new Set(paths.filter((path) => ignored.has(join(this.#root, path))));
  }
}
