import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface GitOutput {
  /** Null if git could not be started. */
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export function git(folder: string, args: readonly string[], input = ''): GitOutput {
  const { status, stdout, stderr } = spawnSync('git', args, {
    cwd: folder,
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
    // Without this, merely looking rewrites the index.
    env: { ...process.env, GIT_OPTIONAL_LOCKS: '0' },
  });
  return { status, stdout: stdout ?? Buffer.alloc(0), stderr: stderr?.toString().trim() ?? '' };
}

function repositoryOf(folder: string, known: Map<string, string | undefined>): string | undefined {
  if (known.has(folder)) return known.get(folder);
  const isTop = existsSync(join(folder, '.git'));
  const top = isTop ? folder : dirname(folder) === folder ? undefined : repositoryOf(dirname(folder), known);
  known.set(folder, top);
  return top;
}

/**
 * Those of these absolute paths that git ignores. A tracked file never is. Only a path's last part may be a link.
 * Where git fails, `onFailure` is told why, and the answer is incomplete.
 */
export function ignoredByGit(paths: readonly string[], onFailure: (reason: string) => void): Set<string> {
  // Git gives up at the first path that is in a submodule or outside its work tree, so each repository is asked apart.
  const known = new Map<string, string | undefined>();
  const repositories = paths.map((path) => repositoryOf(dirname(path), known));
  const ignored = new Set<string>();
  for (const repository of new Set(repositories)) {
    if (repository === undefined) continue;
    const own = paths.filter((_path, index) => repositories[index] === repository);
    const { status, stdout, stderr } = git(repository, ['check-ignore', '-z', '--stdin'], own.join('\0'));
    if (status !== 0 && status !== 1) onFailure(stderr.split('\n', 1)[0] || 'git could not be run');
    for (const path of stdout.toString().split('\0')) if (path) ignored.add(path);
  }
  return ignored;
}
