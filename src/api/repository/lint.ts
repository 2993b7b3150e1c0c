import { passes } from '../../base/diagnostic.js';
import { OPTIONAL, parseOptions } from '../../base/options.js';
import { type Result, resultOf } from '../../snapshot/result.js';
import { failureOf } from '../context/results.js';

export interface LintOptions {
  /** Files and folders to check. By default it is the working folder. */
  readonly paths?: readonly string[] | undefined;
  /** Globs of the files to leave out, from `folder`. */
  readonly exclude?: readonly string[] | undefined;
  /** Codes of warnings to leave out. */
  readonly allow?: readonly string[] | undefined;
  /** Report only what is new since this git ref. */
  readonly base?: string | undefined;
  /** The manifest or its folder, for its `rules`, `runtimes` and `context`. By default it is the nearest, if any. */
  readonly config?: string | undefined;
  /** Make the safe corrections in the files. */
  readonly fix?: boolean | undefined;
  /** Let warnings fail the run. */
  readonly strict?: boolean | undefined;
}

export interface LintResult extends Result {
  /** The absolute path that all others are from: the top of the git work tree, if there is one. */
  readonly folder: string;
  readonly checked: readonly string[];
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];
  /** What limited the run, such as a shallow clone. */
  readonly notes: readonly string[];
}

const OPTIONS = {
  paths: OPTIONAL.paths,
  exclude: OPTIONAL.texts,
  allow: OPTIONAL.texts,
  base: OPTIONAL.text,
  config: OPTIONAL.path,
  fix: OPTIONAL.boolean,
  strict: OPTIONAL.boolean,
};

/** Runs the checks on a repository's agent files where they are. It needs no manifest, and writes only fixes. */
export async function lint(given: LintOptions = {}): Promise<LintResult> {
  try {
    const { paths = [], exclude = [], allow = [], base, config, fix, strict } = parseOptions(given, OPTIONS);
    const { lintPaths, placeOfPaths, withRemarksOnce } = await import('./run-lint.js');
    const place = placeOfPaths(paths.length ? paths : ['.']);
    const run = (): ReturnType<typeof lintPaths> => lintPaths({ ...place, exclude, allow, base, config });
    const fixes = fix ? await (await import('../apply-fixes.js')).applyFixes(run) : {};
    const { problems, checked, skipped, notes } = run();
    const diagnostics = withRemarksOnce(problems.diagnostics());
    return {
      ...resultOf(diagnostics, passes(diagnostics, strict)),
      ...fixes,
      folder: place.folder,
      checked,
      skipped,
      notes,
    };
  } catch (error) {
    return { ...failureOf(error), folder: process.cwd(), checked: [], skipped: [], notes: [] };
  }
}
