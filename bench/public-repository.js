// Times `context` and `lint` on sentry-javascript, and on the same repository with ten times its agent files.
import { deepStrictEqual } from 'node:assert';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../test/support/project-folder.js';
import { hasRepositories, layOutRepository, readRepository } from '../test/support/repositories.js';
import { interleaved, judge } from './figures.js';
import { CLI, timed } from './tools.js';
import { range } from './workloads.js';

const NAME = 'sentry-javascript';

/** Each skill again under another name, and each nested AGENTS.md again in another package. No two have one text. */
function copyOf(files, number) {
  return Object.entries(files).flatMap(([path, text]) => {
    const moved = path.replace(/^(?:\.agents\/skills|packages)\/[^/]+/, `$&-${number}`);
    return moved === path
      ? []
      : [[moved, `${text.replace(/^name: .*/m, `$&-${number}`)}\n`.replaceAll(' the ', ` the${number} `)]];
  });
}

function runsOn(scratch, scale) {
  const project = layOutRepository(NAME, new Project(mkdtempSync(join(scratch, 'lint-'))));
  const copies = range(scale - 1).flatMap((number) => copyOf(readRepository(NAME).files, number));
  project.write(Object.fromEntries(copies)).commit();
  const verified = (args, countOf, expected) => () => {
    const run = timed([CLI, ...args, '--format=json'], project.folder);
    deepStrictEqual(countOf(JSON.parse(run.stdout)), expected);
    return run;
  };
  const skills = (paths) => paths.filter((path) => path.endsWith('/SKILL.md')).length;
  const skillCount = skills(Object.keys(readRepository(NAME).files)) * scale;
  const codexPaths = ({ runtimes }) => runtimes.find(({ name }) => name === 'codex').files.map(({ path }) => path);
  return {
    [`lint, ${scale}x`]: verified(['lint'], ({ checked }) => skills(checked), skillCount),
    [`context, ${scale}x`]: verified(
      ['context', 'packages/browser/src/index.ts'],
      (result) => skills(codexPaths(result)),
      skillCount,
    ),
  };
}

export function timePublicRepository(scratch) {
  if (!hasRepositories) return console.log('  skipped: set PROMPTC_REPOSITORIES');
  const times = interleaved({ ...runsOn(scratch, 1), ...runsOn(scratch, 10) }, 9);
  judge("lint of sentry-javascript's 10,000 paths", times['lint, 1x'], 'ms', 1000);
  for (const scale of [1, 10])
    judge(`context / lint, ${scale}x`, times[`context, ${scale}x`] / times[`lint, ${scale}x`], 'x', 1);
  for (const command of ['lint', 'context'])
    judge(`${command}: ten times / standard`, times[`${command}, 10x`] / times[`${command}, 1x`], 'x', 10);
}
