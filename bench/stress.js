import { deepStrictEqual } from 'node:assert';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { STRESS_CASES } from '../test/support/stress-cases.js';
import { timed } from './tools.js';
import { writeFiles } from './workloads.js';

/** The milliseconds of one build in a 512 MB heap, which must give the case's verdict. */
export function timeStressCase(name, cli, scratch) {
  const { files, codes } = STRESS_CASES[name];
  const cwd = mkdtempSync(join(scratch, 'stress-'));
  writeFiles(cwd, Object.entries(files()));
  const { stdout, milliseconds } = timed(['--max-old-space-size=512', cli, 'build', '--format=json'], cwd);
  deepStrictEqual([name, ...new Set(JSON.parse(stdout).diagnostics.map(({ code }) => code))], [name, ...codes]);
  rmSync(cwd, { recursive: true });
  return milliseconds;
}
