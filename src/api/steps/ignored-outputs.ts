import { join } from 'node:path';
import { foldersAbove } from '../../base/files/paths.js';
import { hashOf } from '../../base/hash.js';
import type { Finding } from '../../base/problem-list.js';
import { listOf } from '../../base/wording.js';
import { destinationsOf } from '../../compiler/model.js';
import { ignoredByGit } from '../../io/git/git.js';
import type { WriteRecord } from '../../snapshot/lock/write-record.js';
import type { Plan } from '../../snapshot/plan/plan.js';
import type { OpenedProject } from '../context/project.js';
import type { Compiled } from './compile.js';
import { recordTextOf } from './stored.js';

/** A hash of the outputs' paths, and of each .gitignore above them. */
function ignoreRulesFor(paths: readonly string[], { files, observations }: OpenedProject): string {
  const folders = foldersAbove(paths, files.host.root);
  const rules = [...folders].map((folder) => observations.ask('own', join(folder, '.gitignore'))?.toString());
  return hashOf(JSON.stringify([paths, rules]));
}

/**
 * Under `lock: paths`, warns of outputs that git ignores. Git is asked only if an output is missing or new, or if a
 * .gitignore has changed. The record keeps what is needed to tell that next time.
 */
export function withIgnoredOutputs(
  plan: Plan,
  { layouts, askedFor }: Compiled,
  record: WriteRecord,
  project: OpenedProject,
): Plan {
  const { steps, isLockCurrent } = plan;
  // A mirror's source is its snapshot.
  const outputs = [...layouts]
    .filter(([{ name, mirror }]) => !mirror && (!askedFor.length || askedFor.includes(name)))
    .flatMap(([, { layout }]) => destinationsOf(layout));
  const paths = outputs.map(({ realPath }) => realPath);
  const rules = ignoreRulesFor(paths, project);
  const noneIgnored = { ...plan, record: { ...plan.record, notIgnoredUnder: rules } };
  const isFreshClone = recordTextOf(project) === undefined;
  const areAllThere = isLockCurrent && !steps.some(({ state }) => state === 'missing');
  if (areAllThere && (isFreshClone || record.notIgnoredUnder === rules)) return noneIgnored;

  const ignoredPaths = ignoredByGit(paths);
  const ignored = outputs.filter(({ realPath }) => ignoredPaths.has(realPath));
  if (!ignored[0]) return noneIgnored;
  const names = listOf(
    ignored.map(({ path }) => path),
    3,
  );
  const warning: Finding = {
    code: 'output-ignored',
    at: ignored[0].at,
    message: `git ignores ${names}, and with \`lock: paths\` only a committed output has a snapshot`,
    help: 'stop ignoring the outputs, or set `lock: full`',
  };
  return { ...plan, findings: [...plan.findings, warning] };
}
