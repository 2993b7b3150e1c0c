import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { build } from 'promptc';
import { expect, test } from 'vitest';
import { CLI, ENV, LOCK, MANIFEST, project, REPOSITORY } from '../support/project.js';
import { settings } from '../support/property.js';
import { builtProject, range } from '../support/samples.js';

const INJECTOR = fileURLToPath(new URL('../support/inject-fault.cjs', import.meta.url));
const RECORD = '.promptc/prompts.written.json';

/** Each version changes every prompt, drops an agent and adds one. */
function sourcesOf(version, agentCount = 3) {
  const agents = range(agentCount).map((index) => `  agent${version + index}: { fragments: a.md }\n`);
  return { [MANIFEST]: `agents:\n${agents.join('')}`, 'sources/a.md': `version ${version}\n`.repeat(200) };
}

async function builtAt(version, agentCount) {
  const app = project(sourcesOf(version, agentCount));
  await build({ config: app.folder });
  return app;
}

/** Leaves a build of version 1 over version 0 to `interrupt`, then checks the disk and the next build. */
async function withVersions(agentCount) {
  const [before, intended, next] = await Promise.all(
    [0, 1, 2].map(async (version) => (await builtAt(version, agentCount)).contents()),
  );
  return async (interrupt) => {
    const app = (await builtAt(0, agentCount)).write(sourcesOf(1, agentCount));
    const outcome = await interrupt(app);
    const left = app.contents();
    for (const name of Object.keys({ ...before, ...intended }))
      expect([before[name], intended[name]]).toContain(left[name]);
    // If the fault hit the write record, only the lock lists the dropped agent's file, so a copy is kept.
    const isUnrecorded = left[LOCK] === intended[LOCK] && !app.read(RECORD).includes(`"agent${agentCount}"`);
    const backups = isUnrecorded ? [{ path: 'dist/agent1/system_prompt.md' }] : [];
    // The sources move on, so the interrupted build's files match neither the lock nor the new output.
    expect(await build({ config: app.write(sourcesOf(2, agentCount)).folder })).toMatchObject({ ok: true, backups });
    expect(app.contents()).toEqual(next);
    return outcome;
  };
}

async function atEveryCall(fault, calls, expectOutcome) {
  const trial = await withVersions(3);
  let faults = 0;
  for (let at = 1, undisturbed = 0; undisturbed < 6; at++) {
    const env = { FAULT: fault, FAULT_AT: String(at), FAULT_CALLS: calls };
    const { status } = await trial((app) => {
      const before = app.contents();
      const outcome = app.run('build', { node: ['--require', INJECTOR], env });
      if (outcome.status !== 0) expectOutcome(outcome, before, app.contents());
      return outcome;
    });
    undisturbed = status === 0 ? undisturbed + 1 : 0;
    faults += Number(status !== 0);
  }
  return faults;
}

test('killed at each step that changes the disk', async () => {
  const kills = await atEveryCall('KILL', 'writeFileSync,renameSync,rmSync,mkdirSync', ({ status }) =>
    expect(status).toBeNull(),
  );
  expect(kills).toBeGreaterThan(12);
});

test('killed at 200 random moments', async () => {
  const trial = await withVersions(20);
  const start = (app) => spawn(process.execPath, [CLI, 'build'], { cwd: app.folder, env: ENV, stdio: 'ignore' });
  const duration = await trial(async (app) => {
    const startedAt = performance.now();
    await once(start(app), 'exit');
    return performance.now() - startedAt;
  });
  // Node's own start takes the first part of a run, and a kill there shows nothing.
  for (const share of fc.sample(fc.noBias(fc.integer({ min: 400, max: 1100 })), settings(200))) {
    await trial(async (app) => {
      const child = start(app);
      const timer = setTimeout(() => child.kill('SIGKILL'), (duration * share) / 1000);
      await once(child, 'exit');
      clearTimeout(timer);
    });
  }
}, 600_000);

test.each([
  ['ENOSPC', 'the disk is full'],
  ['EACCES', 'permission denied'],
])('%s on any write changes nothing', async (fault, cause) => {
  const failures = await atEveryCall(fault, 'writeFileSync', ({ status, stderr }, before, after) => {
    expect([status, stderr, after]).toEqual([
      2,
      expect.stringMatching(`^error\\[io-error\\]: cannot write \\S+: ${cause}`),
      before,
    ]);
  });
  expect(failures).toBe(4);
});

test('a failed rename leaves each file whole', async () => {
  expect(await atEveryCall('EPERM', 'renameSync', ({ status }) => expect(status).toBe(2))).toBe(4);
});

test('many builds at once all succeed, and one of them does the work', async () => {
  const trial = await withVersions(20);
  const run = (app) =>
    promisify(execFile)(process.execPath, [CLI, 'build', '--format=json'], { cwd: app.folder, env: ENV });
  for (const _round of range(5)) {
    const outputs = await trial((app) => Promise.all(range(4).map(() => run(app))));
    expect(outputs.filter(({ stdout }) => JSON.parse(stdout).written.length)).toHaveLength(1);
  }
});

test('builds in one process take turns', async () => {
  const app = project(sourcesOf(0));
  const results = await Promise.all(
    range(4).map(() =>
      build({ config: app.folder, remarkPlugins: [() => () => new Promise((done) => setTimeout(done, 20))] }),
    ),
  );
  expect(results.map(({ ok, written }) => ok && written.length).sort()).toEqual([0, 0, 0, 4]);
  expect(readdirSync(app.path('.promptc')).filter((name) => name.startsWith('busy'))).toEqual([]);
});

test('real permissions: a read-only cache costs nothing, and a read-only output folder is exit 2', async () => {
  const app = builtProject().edit('sources/rules.md', 'short', 'brief');
  // Root may write anywhere, so the command runs as the user `nobody`, from a copy open to that user.
  const copy = project();
  cpSync(`${REPOSITORY}/lib`, copy.path('lib'), { recursive: true });
  const user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  execFileSync('chmod', ['-R', 'a+rwX', app.folder, copy.folder]);
  const buildWithReadOnly = async (folder) => {
    chmodSync(app.path(folder), 0o555);
    const options = { cwd: app.folder, env: ENV, ...user };
    const { code = 0 } = await promisify(execFile)(
      process.execPath,
      [copy.path('lib/cli/promptc.cjs'), 'build'],
      options,
    ).catch((error) => error);
    chmodSync(app.path(folder), 0o777);
    return [code, app.prompt('a').includes('brief')];
  };
  expect(await buildWithReadOnly('dist/b')).toEqual([2, false]);
  expect(await buildWithReadOnly('.promptc')).toEqual([0, true]);
});
