// Times whole processes side by side, and verifies every output. Name scenarios to run only those.
import { deepStrictEqual } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Project } from '../test/support/project-folder.js';
import { hasRepositories, layOutRepository } from '../test/support/repositories.js';
import { STRESS_CASES } from '../test/support/stress-cases.js';
import { IN_A_FRAGMENT, IN_THE_MANIFEST, Typist } from './editor.js';
import { Repository } from './repository.js';
import { CLI, Copy, ENV, timed } from './tools.js';
import {
  corpusWorkload,
  largeFragmentWorkload,
  range,
  realWorkload,
  standardWorkload,
  writeFiles,
} from './workloads.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 21);
const WITH_MEMORY = ['--expose-gc', '--require', fileURLToPath(new URL('report-memory.cjs', import.meta.url))];
const scratch = mkdtempSync(join(tmpdir(), 'promptc-bench-'));

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function show(what, value, unit = 'ms', verdict = '') {
  console.log(
    `  ${what.padEnd(44)} ${value.toFixed(unit === 'x' ? 2 : 1).padStart(8)} ${unit.padEnd(2)}  ${verdict}`.trimEnd(),
  );
}

function judge(what, value, unit, most) {
  show(what, value, unit, `${value <= most ? 'meets' : 'MISSES'} the target of ${most}`);
}

/** Each round runs every contender once, so that a slow spell of the machine falls on all alike. */
function interleaved(contenders, rounds = ROUNDS) {
  const times = range(rounds + 1)
    .map((round) => Object.values(contenders).map((run) => run(round).milliseconds))
    .slice(1);
  const medians = Object.keys(contenders).map((name, index) => [name, median(times.map((round) => round[index]))]);
  for (const [name, time] of medians) show(name, time);
  return Object.fromEntries(medians);
}

function promptcRuns(workload, tool = 'promptc') {
  const copy = new Copy(scratch, tool, workload);
  return {
    'cold build': () => copy.clean().run(['build']),
    'build, nothing changed': () => copy.run(['build']),
    'check, nothing changed': () => copy.run(['check']),
    'build after one edit': (round) => copy.edit('part-0', round).run(['build']),
  };
}

function libraryRuns(workload) {
  const copy = new Copy(scratch, 'library', workload);
  return { 'library, cold': () => copy.clean().run(), 'library, nothing changed': () => copy.run() };
}

function peerRuns(workload, tools) {
  const copies = tools.map((tool) => [tool, new Copy(scratch, tool, workload)]);
  // The floor keeps its folders, as promptc does in the runs that are compared with it.
  return Object.fromEntries(copies.map(([tool, copy]) => [tool, () => (tool === 'floor' ? copy : copy.clean()).run()]));
}

const SCENARIOS = {
  standard() {
    const workload = standardWorkload();
    const times = interleaved({
      ...peerRuns(workload, ['floor', 'dotprompt', 'agents-md']),
      ...promptcRuns(workload),
      ...libraryRuns(workload),
    });
    const fasterPeer = Math.min(times.dotprompt, times['agents-md']);
    judge('cold build / faster peer', times['cold build'] / fasterPeer, 'x', 0.8);
    judge('build, nothing changed / floor', times['build, nothing changed'] / times.floor, 'x', 1.5);
    judge('check, nothing changed / floor', times['check, nothing changed'] / times.floor, 'x', 1.5);
    judge('build after one edit / faster peer', times['build after one edit'] / fasterPeer, 'x', 0.5);
    judge('library / command, cold', times['library, cold'] / times['cold build'], 'x', 1.5);
    judge(
      'library / command, nothing changed',
      times['library, nothing changed'] / times['build, nothing changed'],
      'x',
      1.5,
    );
  },

  async watch() {
    const copy = new Copy(scratch, 'promptc', standardWorkload());
    const child = spawn(process.execPath, [...WITH_MEMORY, CLI, 'watch', '--format=json'], {
      cwd: copy.folder,
      env: ENV,
    });
    const [results, notes] = [child.stdout, child.stderr].map((stream) =>
      createInterface(stream)[Symbol.asyncIterator](),
    );
    const nextWrite = async () => {
      while (!JSON.parse((await results.next()).value).written.length);
    };
    await nextWrite();
    const latencies = [];
    for (const save of range(1000)) {
      await sleep(20);
      const startedAt = performance.now();
      copy.edit(`part-${(save * 7) % 200}`, save);
      await nextWrite();
      latencies.push(performance.now() - startedAt);
      if (save % 10 === 9) copy.verify();
      if (![99, 499, 999].includes(save)) continue;
      child.kill('SIGUSR2');
      show(`live memory after ${save + 1} saves`, Number((await notes.next()).value.split(' ')[1]), 'MB');
    }
    child.kill('SIGINT');
    await once(child, 'exit');
    judge('save to output, first 20 saves', median(latencies.slice(0, 20)), 'ms', 15);
    judge('save to output, 1,000 saves', median(latencies), 'ms', 15);
  },

  async editor() {
    for (const [name, scale, most] of [
      ['standard', 1, 30],
      ['ten times', 10, 100],
    ]) {
      const copy = new Copy(scratch, 'promptc', standardWorkload(scale));
      copy.run(['build']);
      const typist = await Typist.start(copy.folder, WITH_MEMORY);
      judge(`${name}: first 20 keystrokes`, median(await typist.type(20, IN_A_FRAGMENT)), 'ms', most);
      const [latencies, usages] = [[], [await typist.usage()]];
      for (const count of [100, 200]) {
        latencies.push(...(await typist.type(count, IN_A_FRAGMENT)));
        usages.push(await typist.usage());
        show(`${name}: live memory after ${latencies.length} more`, usages.at(-1).memory, 'MB');
      }
      judge(`${name}: 300 keystrokes`, median(latencies), 'ms', most);
      show(`${name}: mean CPU time of one`, (usages.at(-1).cpu - usages[0].cpu) / latencies.length);
      judge(`${name}: 40 keystrokes in the manifest`, median(await typist.type(40, IN_THE_MANIFEST)), 'ms', most);
      show(`${name}: mean CPU time of one`, ((await typist.usage()).cpu - usages.at(-1).cpu) / 40);
      await typist.editor.stop();
    }
  },

  scale() {
    const [small, large] = [1, 10].map((scale) => new Copy(scratch, 'promptc', standardWorkload(scale)));
    const times = interleaved(
      { standard: () => small.clean().run(['build']), 'ten times': () => large.clean().run(['build']) },
      5,
    );
    judge('ten times / standard', times['ten times'] / times.standard, 'x', 10);
    judge('peak memory', Number(/peak (\S+)/.exec(large.clean().run(['build'], WITH_MEMORY).stderr)[1]), 'MB', 400);
  },

  repository() {
    const commands = ['lint', 'adopt', 'pull'];
    const runs = [1, 10].flatMap((scale) => {
      const repository = new Repository(scratch, scale);
      return commands.map((command) => [`${command}, ${repository.files.length} files`, () => repository[command]()]);
    });
    const times = Object.values(interleaved(Object.fromEntries(runs), 3));
    for (const [index, command] of commands.entries())
      judge(`${command}: ten times / standard`, times[index + commands.length] / times[index], 'x', 10);
  },

  real() {
    const workload = realWorkload();
    if (!workload) return console.log('  skipped: set PROMPTC_CORPUS');
    show('text of the fragments', Buffer.byteLength([...workload.fragments.values()].join('')) / 1000, 'KB');
    interleaved(promptcRuns(workload), 5);
  },

  corpus() {
    const workload = corpusWorkload();
    if (!workload) return console.log('  skipped: set PROMPTC_CORPUS');
    console.log(`  ${workload.agents.size} agents`);
    interleaved({ ...peerRuns(workload, ['floor']), ...promptcRuns(workload) }, 5);
    const large = new Copy(scratch, 'promptc', largeFragmentWorkload());
    judge('one 2 MB fragment, cold', median(range(5).map(() => large.clean().run(['build']).milliseconds)), 'ms', 3000);
  },

  lint() {
    if (!hasRepositories) return console.log('  skipped: set PROMPTC_REPOSITORIES');
    const { folder: cwd } = layOutRepository('sentry-javascript', new Project(mkdtempSync(join(scratch, 'lint-'))));
    const run = () => {
      const { stdout, milliseconds } = timed([CLI, 'lint', '--format=json'], cwd);
      deepStrictEqual(JSON.parse(stdout).checked.length, 21);
      return { milliseconds };
    };
    judge("sentry-javascript's 10,000 paths", interleaved({ lint: run }, 9).lint, 'ms', 1000);
  },

  stress() {
    const times = Object.entries(STRESS_CASES).map(([name, { files, codes }]) => {
      const cwd = mkdtempSync(join(scratch, 'stress-'));
      writeFiles(cwd, Object.entries(files()));
      const { stdout, milliseconds } = timed(['--max-old-space-size=512', CLI, 'build', '--format=json'], cwd);
      deepStrictEqual([name, ...new Set(JSON.parse(stdout).diagnostics.map(({ code }) => code))], [name, ...codes]);
      return [name, milliseconds];
    });
    const [slowest, ...others] = times.sort((a, b) => b[1] - a[1]);
    judge(`slowest of ${times.length}: ${slowest[0]}`, slowest[1], 'ms', 5000);
    for (const [name, time] of others.slice(0, 4)) show(name, time);
  },

  /** On manifest version 1, which every release reads. */
  against() {
    if (!process.env.BENCH_AGAINST) return console.log('  skipped: set BENCH_AGAINST to another built checkout');
    const workload = { ...standardWorkload(), version: 1 };
    const [ours, theirs] = ['promptc', 'other checkout'].map((tool) => promptcRuns(workload, tool));
    const others = Object.entries(theirs).map(([name, run]) => [`other: ${name}`, run]);
    const times = interleaved({ ...ours, ...Object.fromEntries(others) });
    for (const name of Object.keys(ours)) judge(`${name} / other`, times[name] / times[`other: ${name}`], 'x', 1.1);
  },
};

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENARIOS)) {
    console.log(`\n${name}`);
    await SCENARIOS[name]();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
