import { range } from './workloads.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 21);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function show(what, value, unit = 'ms', verdict = '') {
  console.log(
    `  ${what.padEnd(44)} ${value.toFixed(unit === 'x' ? 2 : 1).padStart(8)} ${unit.padEnd(2)}  ${verdict}`.trimEnd(),
  );
}

export function judge(what, value, unit, most) {
  show(what, value, unit, `${value <= most ? 'meets' : 'MISSES'} the target of ${most}`);
}

/** Each round runs every contender once, so that a slow spell of the machine falls on all alike. */
export function interleaved(contenders, rounds = ROUNDS) {
  const times = range(rounds + 1)
    .map((round) => Object.values(contenders).map((run) => run(round).milliseconds))
    .slice(1);
  const medians = Object.keys(contenders).map((name, index) => [name, median(times.map((round) => round[index]))]);
  for (const [name, time] of medians) show(name, time);
  return Object.fromEntries(medians);
}
