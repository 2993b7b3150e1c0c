import type { Problem, Report } from '../../base/diagnostic.js';
import { type GitOutput, git } from '../../io/git/git.js';

/** Well short of the longest string that Node can hold. */
const MOST_DIFF_BYTES = 256 * 1024 * 1024;

/**
 * The plumbing behind `git diff HEAD`. It reads none of the settings for colour, prefixes, context, order, external
 * tools or textconv, and unlike `git diff` it never rewrites the index.
 */
const RAW_DIFF = ['-c', 'diff.suppressBlankEmpty=false', 'diff-index', '--patch', '--find-renames', 'HEAD', '--'];

function whyNoDiff(folder: string, failure: GitOutput): Problem {
  const because = (cause: string, help: string): Problem => ({
    code: 'diff-unavailable',
    message: `the diff is left out: ${cause}`,
    help,
  });
  if (failure.status === null) return because('git could not be run', 'install git, or put it on the PATH');
  // Status 1 means a repository without that revision, in whatever language git speaks.
  if (git(folder, ['rev-parse', '--quiet', '--verify', 'HEAD']).status === 1)
    return because('the repository has no commit yet', 'make a first commit');
  const [complaint = ''] = failure.stderr.replace(/^fatal: /, '').split('\n');
  return because(complaint, 'run it in a git work tree, or name one with `--work-dir`');
}

/** Empty if nothing has changed, or if git cannot tell. */
export function readDiff(folder: string, report: Report): Buffer {
  const output = git(folder, RAW_DIFF);
  if (output.status !== 0) report(whyNoDiff(folder, output));
  else if (output.stdout.length <= MOST_DIFF_BYTES) return output.stdout;
  else report({ code: 'limit-exceeded', message: 'the diff is over 256 MiB', help: 'commit or stash the large files' });
  return Buffer.alloc(0);
}
