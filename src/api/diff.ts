import { isFatal } from '../base/codes.js';
import { Refusal } from '../base/diagnostic.js';
import { FileSystem } from '../base/files/file-system.js';
import { relativePath } from '../base/files/paths.js';
import { listOf, plural } from '../base/wording.js';
import { gitHost } from '../io/git-host.js';
import { type Baseline, compiledBaseline } from '../snapshot/baseline.js';
import { readLock } from '../snapshot/read-lock.js';
import type { Result } from '../snapshot/result.js';
import type { DiffOptions } from './context/options.js';
import { guarded, resultSoFar } from './context/results.js';
import { RunContext } from './context/run-context.js';
import { Workspace } from './context/workspace.js';

/** Compiles the sources at a git ref, without touching the work tree. With no manifest there, every agent is new. */
function baselineAt(ref: string, { workspace, files, compilation }: RunContext): Baseline {
  const { folder, name } = workspace.place;
  const host = gitHost(workspace.host, ref, files.inputs);
  const otherSpelling = name.endsWith('.yml') ? name.replace(/yml$/, 'yaml') : name.replace(/yaml$/, 'yml');
  const manifestName = [name, otherSpelling].find((candidate) => host.list(folder)?.has(candidate));
  if (!manifestName) return compiledBaseline([]);

  const past = workspace.compile(
    new FileSystem(host),
    { stored: readLock(undefined), record: { files: [], texts: [] } },
    manifestName,
  );
  const errors = past.problems.diagnostics(workspace.options.agents).filter(({ severity }) => severity === 'error');
  const fatal = errors.find(({ code }) => isFatal(code));
  if (fatal) throw new Refusal({ code: fatal.code, message: fatal.message, help: fatal.help });
  if (errors[0]) {
    const message = `the sources at ${ref} have ${plural(errors.length, 'error')}, so the comparison may be incomplete`;
    compilation.problems.report({
      code: 'base-incomplete',
      message,
      help: `the first is in ${errors[0].file}: ${errors[0].message}`,
    });
  }
  if (host.readToday.length) {
    const paths = listOf(
      host.readToday.map((path) => relativePath(folder, path)),
      3,
    );
    const message = `files outside this repository are taken as they are today, not as at ${ref}: ${paths}`;
    compilation.problems.report({
      code: 'base-incomplete',
      message,
      help: 'review changes to them in their own repository',
    });
  }
  return compiledBaseline(workspace.snapshots(past));
}

/** Reports what differs from the previous build, or from the sources at `base`. It writes only the cache. */
export function diff(options: DiffOptions = {}): Promise<Result> {
  return guarded(async () => {
    const { base } = options;
    const workspace = new Workspace(options);
    const context = await RunContext.of(workspace);
    if (base === undefined) context.checkLock();
    const compare = (): ReturnType<RunContext['compareWith']> =>
      base === undefined ? context.compareWithLastBuild(true) : context.compareWith(baselineAt(base, context), true);
    const comparison = context.hasErrors ? undefined : compare();
    workspace.saveCache();
    return { ...resultSoFar(context.compilation, options), ...comparison };
  });
}
