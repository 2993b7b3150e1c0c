import { dirname, join } from 'node:path';
import { isInside } from '../../base/files/paths.js';
import { hashOf } from '../../base/hash.js';
import { listOf } from '../../base/wording.js';
import { ignoredByGit } from '../../io/git.js';
import type { Plan } from '../../snapshot/plan/plan.js';
import type { RunContext } from './run-context.js';

/** A hash of the outputs' paths, and of each .gitignore above them. */
function ignoreRulesFor(paths: readonly string[], { workspace }: RunContext): string {
  const folders = new Set<string>();
  for (const path of paths) {
    let folder = dirname(path);
    for (; isInside(workspace.host.root, folder) && !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  const rules = [...folders].map((folder) => workspace.read(join(folder, '.gitignore'))?.toString());
  return hashOf(JSON.stringify([paths, rules]));
}

/**
 * Under `lock: paths`, warns of outputs that git ignores. Git is asked only if an output is missing or new, or if a
 * .gitignore has changed. It returns what the record needs to tell that next time.
 */
export function warnOfIgnoredOutputs(context: RunContext, { steps, isLockCurrent }: Plan): string | undefined {
  const { compilation, snapshots, history } = context;
  const outputs = snapshots.flatMap(({ built }) => built.outputs);
  const paths = outputs.map(({ realPath }) => realPath);
  const rules = ignoreRulesFor(paths, context);
  const isFreshClone = history.recordText === undefined;
  const areAllThere = isLockCurrent && !steps.some(({ state }) => state === 'missing');
  if (areAllThere && (isFreshClone || history.record.notIgnoredUnder === rules)) return rules;

  const ignoredPaths = ignoredByGit(paths, () => {});
  const ignored = outputs.filter(({ realPath }) => ignoredPaths.has(realPath));
  if (!ignored[0]) return rules;
  const names = listOf(
    ignored.map(({ path }) => path),
    3,
  );
  compilation.problems.report({
    code: 'output-ignored',
    at: ignored[0].at,
    message: `git ignores ${names}, and with \`lock: paths\` only a committed output has a snapshot`,
    help: 'stop ignoring the outputs, or set `lock: full`',
  });
  return undefined;
}
