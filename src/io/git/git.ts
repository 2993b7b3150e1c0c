import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { groupBy, remembered } from '../../base/collections.js';
import { workTreeOf } from '../work-tree.js';

export interface GitOutput {
  /** Null if git could not be started. */
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export const LINK_MODE = '120000';

/** Git gives a hook these for the hook's own working folder. In any other folder they name the wrong files. */
const REPOSITORY_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_IMPLICIT_WORK_TREE',
  'GIT_COMMON_DIR',
  'GIT_INDEX_FILE',
  'GIT_PREFIX',
  'GIT_OBJECT_DIRECTORY',
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_QUARANTINE_PATH',
  'GIT_SHALLOW_FILE',
  'GIT_GRAFT_FILE',
];

/** `git --literal-pathspecs` and its kin pass these on, and `check-ignore` refuses to run with them. */
const PATHSPEC_VARIABLES = ['LITERAL', 'GLOB', 'NOGLOB', 'ICASE'].map((mode) => `GIT_${mode}_PATHSPECS`);

/** Lets git find the repository from the folder, as promptc does. */
function environmentFor(folder: string): NodeJS.ProcessEnv {
  // A work tree with no `.git` in it is known only through the variables.
  const needsVariables = process.env.GIT_WORK_TREE !== undefined && workTreeOf(folder) === undefined;
  const dropped = [...PATHSPEC_VARIABLES, ...(needsVariables ? [] : REPOSITORY_VARIABLES)];
  const kept = Object.entries(process.env).filter(([name]) => !dropped.includes(name));
  // With optional locks, a command that only reads may still rewrite the index.
  return { ...Object.fromEntries(kept), GIT_OPTIONAL_LOCKS: '0' };
}

export function git(folder: string, args: readonly string[], input = ''): GitOutput {
  // Most builds never run git, and this module takes several milliseconds to load.
  const { spawnSync } = createRequire(process.execPath)('node:child_process') as typeof import('node:child_process');
  const { status, stdout, stderr } = spawnSync('git', args, {
    cwd: folder,
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
    env: environmentFor(folder),
  });
  return { status, stdout: stdout ?? Buffer.alloc(0), stderr: stderr?.toString().trim() ?? '' };
}

/** The entries of a listing that was asked for with `-z`. */
export function namesIn({ stdout }: GitOutput): string[] {
  return stdout.toString().split('\0').filter(Boolean);
}

export function whyFailed({ stderr }: GitOutput): string {
  return stderr.split('\n', 1)[0] || 'git could not be run';
}

/**
 * Those of these absolute paths that git ignores. A tracked file never is. Only a path's last part may be a link.
 * Where git fails, `onFailure` is told why, and the answer is incomplete.
 */
export function ignoredByGit(paths: readonly string[], onFailure?: (reason: string) => void): Set<string> {
  // Git gives up at the first path that is in a submodule or outside its work tree, so each repository is asked apart.
  const tops = new Map<string, string | undefined>();
  const topOf = (path: string): string | undefined => remembered(tops, dirname(path), () => workTreeOf(dirname(path)));
  const ignored = new Set<string>();
  for (const [repository, own] of groupBy(paths, topOf)) {
    if (repository === undefined) continue;
    const output = git(repository, ['check-ignore', '-z', '--stdin'], own.join('\0'));
    if (output.status !== 0 && output.status !== 1) onFailure?.(whyFailed(output));
    for (const path of namesIn(output)) ignored.add(path);
  }
  return ignored;
}
