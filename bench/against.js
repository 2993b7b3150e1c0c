// Times this checkout beside another.
import { STRESS_CASES } from '../test/support/stress-cases.js';
import { interleaved, judge, median, show } from './figures.js';
import { timeStressCase } from './stress.js';
import { CLI, Copy, OTHER_CLI, promptcRuns } from './tools.js';
import { Watcher } from './watcher.js';
import { corpusWorkload, largeFragmentWorkload, range, standardWorkload } from './workloads.js';

const MOST = 1.1;

function copiesOf(workload, scratch) {
  return ['promptc', 'other checkout'].map((tool) => new Copy(scratch, tool, workload));
}

function compare(what, [ours, theirs], unit = 'ms') {
  show(what, ours, unit);
  show(`other: ${what}`, theirs, unit);
  judge(`${what} / other`, ours / theirs, 'x', MOST);
}

function compareRuns(copies, runsOf) {
  const [ours, theirs] = copies.map(runsOf);
  const pairs = Object.keys(ours).flatMap((name) => [
    [name, ours[name]],
    [`other: ${name}`, theirs[name]],
  ]);
  const times = interleaved(Object.fromEntries(pairs));
  for (const name of Object.keys(ours)) judge(`${name} / other`, times[name] / times[`other: ${name}`], 'x', MOST);
}

const coldRun = (copy) => ({ 'cold build': promptcRuns(copy)['cold build'] });

const PARTS = {
  standard: (scratch) => compareRuns(copiesOf(standardWorkload(), scratch), promptcRuns),

  async watch(scratch) {
    const watchers = await Promise.all(copiesOf(standardWorkload(), scratch).map(Watcher.start));
    const latencies = watchers.map(() => []);
    for (const save of range(1000))
      for (const [index, watcher] of watchers.entries()) latencies[index].push(await watcher.save(save));
    compare('save to output', latencies.map(median));
    compare('live memory after 1,000 saves', await Promise.all(watchers.map((each) => each.liveMemory())), 'MB');
    await Promise.all(watchers.map((watcher) => watcher.stop()));
  },

  scale(scratch) {
    const copies = copiesOf(standardWorkload(10), scratch);
    compareRuns(copies, coldRun);
    compare(
      'peak memory',
      copies.map((copy) => copy.peakMemory()),
      'MB',
    );
  },

  corpus(scratch) {
    const workload = corpusWorkload();
    if (!workload) return console.log('  skipped: set PROMPTC_CORPUS');
    compareRuns(copiesOf(workload, scratch), promptcRuns);
    console.log('  one 2 MB fragment');
    compareRuns(copiesOf(largeFragmentWorkload(), scratch), coldRun);
  },

  stress(scratch) {
    const names = Object.keys(STRESS_CASES);
    const times = names.map((name) => [CLI, OTHER_CLI].map((cli) => timeStressCase(name, cli, scratch)));
    const sides = [0, 1].map((side) => times.map((pair) => pair[side]));
    compare(
      `slowest of ${names.length}`,
      sides.map((side) => Math.max(...side)),
    );
    compare(
      'all of them',
      sides.map((side) => side.reduce((sum, time) => sum + time)),
    );
  },
};

/** The parts are named `against:standard` and so on. */
export const AGAINST = Object.fromEntries(
  Object.entries(PARTS).map(([name, run]) => [
    `against:${name}`,
    (scratch) =>
      process.env.BENCH_AGAINST ? run(scratch) : console.log('  skipped: set BENCH_AGAINST to another built checkout'),
  ]),
);
