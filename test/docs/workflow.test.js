import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CLI, ENV, Project, project, REPOSITORY } from '../support/project.js';

const [, WORKFLOW] = /```yaml\n(name: .*?)```/s.exec(new Project(REPOSITORY).read('docs/repositories.md'));

/** Runs the job's commands as GitHub does, on the merge of a pull request. `gh` only records its call. */
function runJob(origin) {
  const runner = project({
    npm: '#!/bin/sh\n',
    npx: `#!/bin/sh\nshift\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    gh: '#!/bin/sh\nfor last; do :; done\n{ echo "$1 $2 $3"; cat "$last"; } > "$RUNNER_TEMP/comment"\n',
  });
  for (const name of ['npm', 'npx', 'gh']) chmodSync(runner.path(name), 0o755);
  const clone = project();
  clone.git('clone', origin.folder, '.');
  clone.git('checkout', '--detach', 'origin/main');
  clone.git('merge', '--no-ff', '--no-edit', 'origin/work');
  const env = {
    ...ENV,
    PATH: `${runner.folder}:${process.env.PATH}`,
    GITHUB_ACTIONS: 'true',
    GITHUB_BASE_REF: 'main',
    GITHUB_STEP_SUMMARY: runner.path('summary'),
    RUNNER_TEMP: runner.folder,
    PR: '7',
  };
  const steps = Object.values(parse(WORKFLOW).jobs)[0].steps.filter(({ run }) => run);
  const runs = steps.map(({ run }) =>
    spawnSync('bash', ['-e', '-c', run], { cwd: clone.folder, env, encoding: 'utf8' }),
  );
  return { runs, summary: runner.read('summary'), comment: runner.read('comment') };
}

test('the documented job fails on what a pull request breaks, and posts what it changes, with no manifest', () => {
  const origin = project({ 'AGENTS.md': 'See [gone](gone.md) and `src/api/a.ts`.\n', 'src/api/a.ts': 'a\n' }).commit();
  origin.git('switch', '--create', 'work');
  origin.write({ 'web/AGENTS.md': 'Use the design system.\n' }).commit();
  const passing = runJob(origin);
  expect(passing.runs.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
  expect(passing.summary).toContain('| `web/AGENTS.md` | +5 | added; at start in web |');
  expect(passing.comment).toBe(`pr comment 7\n${passing.summary}`);

  const { runs } = runJob(origin.remove('src').commit());
  expect(runs.map(({ status }) => status)).toEqual([0, 1, 0, 0]);
  expect(runs[1].stdout.match(/^::warning .*/gm)).toEqual([
    expect.stringMatching(/file=AGENTS.md,line=1.*a\.ts` was deleted/),
  ]);
});
