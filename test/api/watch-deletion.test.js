import { readdirSync } from 'node:fs';
import { watch } from 'promptc';
import { expect, onTestFinished, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { TWO_AGENTS } from '../support/samples.js';
import { eventually } from '../support/watching.js';

const BROKEN = { ...TWO_AGENTS, 'sources/rules.md': '{{CDW}}' };

async function watchWith(app, onResult) {
  const watcher = await watch({ config: app.folder, onResult });
  onTestFinished(() => watcher.close());
  return watcher;
}

// `rm -r` fails if anything appears in a folder that it has emptied.
test.each([
  ['succeeded', TWO_AGENTS, ['.promptc', 'dist', LOCK]],
  ['failed', BROKEN, ['.promptc']],
])('puts nothing back into a folder that is emptied just after a first build that %s', async (_how, files, built) => {
  const app = project(files);
  const codes = [];
  await watchWith(app, ({ diagnostics }) => {
    if (codes.push(diagnostics[0]?.code) > 1) return;
    for (const name of built) app.remove(name);
    // Timers fire in order, so this one comes before the end of any wait that the watcher starts later.
    setTimeout(() => app.remove(MANIFEST).remove('sources'));
  });
  await eventually(() => codes).toContain('manifest-missing');
  expect(readdirSync(app.folder)).toEqual([]);
});

test('does not bring back a deleted .promptc folder to save its cache', async () => {
  const app = project(TWO_AGENTS);
  const watcher = await watchWith(app);
  app.remove('.promptc');
  await watcher.close();
  expect(app.has('.promptc')).toBe(false);
});
