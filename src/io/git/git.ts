import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { workTreeOf } from '../work-tree.js';

export interface GitOutput {
  /** Null if git could not be started. */
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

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
