import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SAMPLE, startPreview } from '../support/preview.js';
import { RULES, usePreviewPage } from './open-page.js';

const open = usePreviewPage();

test('says that a watcher which was started again has a new address', async () => {
  const { folder, preview, page, shown } = await open();
  expect(await preview.session.interrupt()).toBe(0);
  await shown('.status').toContain('A new watcher has a new address');
  const { url } = await startPreview(folder.edit(RULES, 'brief', 'back'), preview.port);
  await page.goto(url);
  await shown('.prompt').toContain('Be back.');
  await shown('.status').toBe('Live');
});

test('a suspended watcher is not called live', async () => {
  const { folder, preview, shown } = await open();
  await shown('.status').toBe('Live');
  process.kill(preview.session.pid, 'SIGSTOP');
  try {
    await shown('.status').toContain('Not connected');
    folder.edit(RULES, 'brief', 'back');
  } finally {
    process.kill(preview.session.pid, 'SIGCONT');
  }
  await shown('.prompt').toContain('Be back.');
  await shown('.status').toBe('Live');
});

test('a watcher that waits for git says so, until git is done', async () => {
  const { folder, shown } = await open({ ...SAMPLE, '.git/HEAD': 'ref: refs/heads/main\n' });
  mkdirSync(folder.path('.git/rebase-merge'));
  folder.write({ [RULES]: SAMPLE[RULES] });
  await shown('.status').toBe("Waiting for git's rebase");
  folder.remove('.git/rebase-merge');
  await shown('.status').toBe('Live');
});

test("with the watcher stopped, another agent's address does not show the last agent", async () => {
  const { preview, page, shown } = await open();
  await preview.session.interrupt();
  await shown('.status').toContain('Not connected');
  await page.getByRole('link', { name: 'reviewer' }).click();
  await shown('main').toContain('This view appears when the watcher answers again.');
  await shown('.agents [aria-current] .label').toBe('reviewer');
  await page.goBack();
  await shown('h1').toBe('coder');
});
