// What a work tree's git knows of the past. With no git, no repository or no commit, it knows nothing.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../../base/diagnostic.js';
import { isInside, relativePath } from '../../base/files/paths.js';
import { git } from './git.js';

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
}

function answerOf(root: string, args: readonly string[], input = ''): string | undefined {
  const output = existsSync(join(root, '.git')) ? git(root, args, input) : undefined;
  return output?.status === 0 ? output.stdout.toString() : undefined;
}

/** Every build asks for this, so git is run only if the branch is not a plain file. */
export function headOf(root: string): string | undefined {
  const read = (name: string): string => readFileSync(join(root, '.git', name), 'utf8').trim();
  try {
    const head = read('HEAD');
    return head.startsWith('ref: ') ? read(head.slice('ref: '.length)) : head;
  } catch {
    return answerOf(root, ['rev-parse', '--verify', '--quiet', 'HEAD'])?.trim();
  }
}

/** The newest commits up to `heads` that changed any of these absolute paths. Each comes before its parents. */
export function commitsOf(root: string, heads: readonly string[], paths: readonly string[], most: number): Commit[] {
  const inside = [...new Set(paths)].filter((path) => isInside(root, path));
  // The paths go through standard input, since hundreds of them would not fit on a command line.
  const input = [...heads, '--', ...inside.map((path) => `:(literal)${relativePath(root, path)}`), ''].join('\n');
  const args = ['rev-list', '--parents', '--date-order', `--max-count=${most}`, '--ignore-missing', '--stdin'];
  const lines = answerOf(root, args, input)?.split('\n').filter(Boolean) ?? [];
  return lines.map((line) => line.split(' ')).map(([id = '', ...parents]) => ({ id, parents }));
}

export interface Deletion {
  readonly realPath: string;
  /** The last commit that had the file, and the one that deleted it, unless that is not committed yet. */
  readonly before: string;
  readonly commit?: string | undefined;
}

/** The files in these folders that were deleted since HEAD, or by one of the last `most` commits. The newest come first. */
export function deletionsIn(root: string, folders: readonly string[], most: number): Deletion[] {
  const ids = answerOf(root, ['rev-list', `--max-count=${most}`, 'HEAD', '--']);
  if (!ids) return [];
  const inside = folders.filter((folder) => isInside(root, folder));
  const deleted = ['-r', '-z', '--name-only', '--no-renames', '--diff-filter=D'];
  const paths = ['--', ...inside.map((folder) => `:(literal)${relativePath(root, folder) || '.'}`)];
  const namesIn = (output = ''): string[] => output.split('\0').filter(Boolean);
  let commit: string | undefined;
  let before = ids.slice(0, ids.indexOf('\n'));
  const uncommitted = namesIn(answerOf(root, ['diff-index', ...deleted, 'HEAD', ...paths]));
  const committed = namesIn(answerOf(root, ['diff-tree', '--stdin', '--format=%x01%H %P', ...deleted, ...paths], ids));
  return [...uncommitted, ...committed].flatMap((entry) => {
    if (!entry.startsWith('\x01')) return { realPath: join(root, entry.replace(/^\n/, '')), before, commit };
    [commit, before = ''] = entry.slice(1).split(' ');
    return [];
  });
}

export function isAncestor(root: string, older: string, newer: string): boolean {
  return answerOf(root, ['merge-base', '--is-ancestor', '--end-of-options', older, newer]) !== undefined;
}

/** Where HEAD left the history of `commit`. If they share none that this clone has, it is `commit` itself. */
export function forkPointOf(root: string, commit: string): string {
  return answerOf(root, ['merge-base', commit, 'HEAD'])?.trim() ?? commit;
}

export function isShallow(root: string): boolean {
  return answerOf(root, ['rev-parse', '--is-shallow-repository'])?.trim() === 'true';
}

/** The commit that `--base` names. */
export function resolveCommit(root: string, ref: string): string {
  if (!/^[^-\0][^\0]*$/.test(ref))
    throw usageError(`\`${ref}\` is not a git ref`, 'give `--base` a branch, a tag or a commit');
  const { status, stdout } = git(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  const commit = stdout.toString().trim();
  if (status === 0 && /^[0-9a-f]+$/.test(commit)) return commit;
  if (status === null)
    throw usageError('`--base` needs git, which is not installed', 'install git, or leave out `--base`');
  const shallow = git(root, ['rev-parse', '--is-shallow-repository']);
  if (shallow.status !== 0)
    throw usageError(
      `\`--base\` needs a git repository: ${shallow.stderr.split('\n')[0]}`,
      'leave out `--base` to compare with the last build',
    );
  if (shallow.stdout.toString().trim() === 'true') {
    const help =
      "run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, give actions/checkout `fetch-depth: 0`";
    throw usageError(`this shallow clone does not have \`${ref}\``, help);
  }
  throw usageError(
    `git has no commit \`${ref}\``,
    'check the name, or run `git fetch`; in a new repository, commit first',
  );
}
