import { spawnSync } from 'node:child_process';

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

/** Those of these absolute paths that git ignores. A tracked file never is. */
export function ignoredByGit(folder: string, paths: readonly string[]): Set<string> {
  if (!paths.length) return new Set();
  return new Set(git(folder, ['check-ignore', '-z', '--stdin'], paths.join('\0')).stdout.toString().split('\0'));
}
