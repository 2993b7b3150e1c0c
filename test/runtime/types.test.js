import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

// tsc fails on a `@ts-expect-error` line that has no error, so one clean run proves both directions.
it('accepts right calls and both SDKs, and refuses a missing or misspelt name', () => {
  const tsc = pathOf('../../node_modules/typescript/bin/tsc');
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, '--project', pathOf('types')], {
    encoding: 'utf8',
  });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: '' });
});
