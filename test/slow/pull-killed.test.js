import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { AGENTS, built } from '../pull/support.js';

const INJECTOR = fileURLToPath(new URL('../support/inject-fault.cjs', import.meta.url));
const SOURCES = { 'a.md': 'One.\n', 'b.md': 'Two.\n', 'c.md': 'Three.\n' };
const EDITED = 'First.\n\nTwo.\nAnd {{MORE}}.\n\nThree.\n\n## New\n';

function edited() {
  return built(SOURCES).write({ [AGENTS]: EDITED });
}

test.each(['KILL', 'ENOSPC'])('a pull that meets %s at any write loses no text', (fault) => {
  const intended = edited();
  intended.run('pull');
  const [pulled, rebuilt] = [intended.contents(), intended.build().contents()];
  let faults = 0;
  for (let at = 1, undisturbed = 0; undisturbed < 4; at++) {
    const app = edited();
    const before = app.contents();
    const env = { FAULT: fault, FAULT_AT: String(at), FAULT_CALLS: 'writeFileSync,renameSync' };
    const { status } = app.run('pull', { node: ['--require', INJECTOR], env });
    undisturbed = status === 0 ? undisturbed + 1 : 0;
    faults += Number(status !== 0);
    const left = app.contents();
    for (const name of Object.keys(before)) expect([before[name], pulled[name]]).toContain(left[name]);
    if (fault === 'ENOSPC' && status !== 0) expect(left).toEqual(before);
    // A build may be refused, but it may not drop an edit that has not reached the sources.
    app.run('build');
    expect(app.read(AGENTS)).toBe(EDITED);
    expect(app.json('pull').status).toBe(0);
    expect(app.build().contents()).toEqual(rebuilt);
  }
  expect(faults).toBeGreaterThanOrEqual(6);
});
