// Times whole processes side by side, and verifies every output. Name scenarios to run only those.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { STRESS_CASES } from '../test/support/stress-cases.js';
import { AGAINST } from './against.js';
import { IN_A_FRAGMENT, IN_THE_MANIFEST, Typist } from './editor.js';
import { interleaved, judge, median, show } from './figures.js';
import { timeGrowth } from './growth.js';
import { timeImportedAgents } from './imported.js';
import { timePublicRepository } from './public-repository.js';
import { renderTemplates } from './render.js';
import { Repository } from './repository.js';
import { timeStressCase } from './stress.js';
import { CLI, Copy, promptcRuns, WITH_MEMORY } from './tools.js';
import { Watcher } from './watcher.js';
import { corpusWorkload, largeFragmentWorkload, range, realWorkload, standardWorkload } from './workloads.js';

const scratch = mkdtempSync(join(tmpdir(), 'promptc-bench-'));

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
      ...promptcRuns(new Copy(scratch, 'promptc', workload)),
      ...libraryRuns(workload),
    });
    const fasterPeer = Math.min(times.dotprompt, times['agents-md']);
    judge('cold build / faster peer', times['cold build'] / fasterPeer, 'x', 0.8);
    judge('build, nothing changed / floor', times['build, nothing changed'] / times.floor, 'x', 1.5);
    judge('check, nothing changed / floor', times['check, nothing changed'] / times.floor, 'x', 1.5);
    judge('build after one edit / faster peer', times['build after one edit'] / fasterPeer, 'x', 0.45);
    judge('library / command, cold', times['library, cold'] / times['cold build'], 'x', 1.5);
    judge(
      'library / command, nothing changed',
      times['library, nothing changed'] / times['build, nothing changed'],
      'x',
      1.5,
    );
  },

  async watch() {
    const watcher = await Watcher.start(new Copy(scratch, 'promptc', standardWorkload()));
    const latencies = [];
    for (const save of range(1000)) {
      latencies.push(await watcher.save(save));
      if ([99, 499, 999].includes(save)) show(`live memory after ${save + 1} saves`, await watcher.liveMemory(), 'MB');
    }
    await watcher.stop();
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
      const inManifest = median(await typist.type(40, IN_THE_MANIFEST));
      show(`${name}: 40 keystrokes in the manifest`, inManifest);
      judge(`${name}: manifest / fragment`, inManifest / median(latencies), 'x', 2);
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
    judge('peak memory', large.peakMemory(), 'MB', 400);
  },

  repository() {
    const commands = ['lint', 'adopt', 'check', 'pull'];
    const runs = [1, 10].flatMap((scale) => {
      const repository = new Repository(scratch, scale);
      return commands.map((command) => [`${command}, ${repository.files.length} files`, () => repository[command]()]);
    });
    const times = Object.values(interleaved(Object.fromEntries(runs), 3));
    for (const [index, command] of commands.entries())
      judge(`${command}: ten times / standard`, times[index + commands.length] / times[index], 'x', 10);
  },

  imported: timeImportedAgents,

  real() {
    const workload = realWorkload();
    if (!workload) return console.log('  skipped: set PROMPTC_CORPUS');
    show('text of the fragments', Buffer.byteLength([...workload.fragments.values()].join('')) / 1000, 'KB');
    interleaved(promptcRuns(new Copy(scratch, 'promptc', workload)), 5);
  },

  corpus() {
    const workload = corpusWorkload();
    if (!workload) return console.log('  skipped: set PROMPTC_CORPUS');
    console.log(`  ${workload.agents.size} agents`);
    interleaved({ ...peerRuns(workload, ['floor']), ...promptcRuns(new Copy(scratch, 'promptc', workload)) }, 5);
    const large = new Copy(scratch, 'promptc', largeFragmentWorkload());
    judge('one 2 MB fragment, cold', median(range(5).map(() => large.clean().run(['build']).milliseconds)), 'ms', 3000);
  },

  lint: timePublicRepository,

  stress() {
    const times = Object.keys(STRESS_CASES).map((name) => [name, timeStressCase(name, CLI, scratch)]);
    const [slowest, ...others] = times.sort((a, b) => b[1] - a[1]);
    judge(`slowest of ${times.length}: ${slowest[0]}`, slowest[1], 'ms', 5000);
    for (const [name, time] of others.slice(0, 4)) show(name, time);
  },

  growth: timeGrowth,

  render: renderTemplates,

  ...AGAINST,
};

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
const named = (word) => Object.keys(SCENARIOS).filter((name) => name === word || name.startsWith(`${word}:`));
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2).flatMap(named) : Object.keys(SCENARIOS)) {
    console.log(`\n${name}`);
    await SCENARIOS[name](scratch);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
