import { expect, test } from 'vitest';
import { SAMPLE } from '../support/preview.js';
import { MANIFEST } from '../support/project.js';
import { RULES, usePreviewPage } from './open-page.js';

const open = usePreviewPage();

test('each file has a button that copies its exact text, escapes included', async () => {
  const { folder, page, follow, shown, clipboard } = await open({
    ...SAMPLE,
    [RULES]: 'Keep `${HOME}` and `{% raw %}`.\n',
  });
  await follow('Files');
  for (const target of ['kimi-cli', 'claude-code', 'module']) {
    const before = await page.locator('.file .path').first().textContent();
    await page.getByRole('combobox', { name: 'target' }).selectOption(target);
    await shown('.file:first-child .path').not.toBe(before);
    for (const file of await page.locator('.file').all()) {
      await file.getByRole('button').click();
      await clipboard().toBe(folder.read(await file.locator('.path').textContent()));
    }
    await shown('.file .chip').toBe('');
  }
  expect(await page.getByRole('button', { name: 'Copy prompt' }).count()).toBe(0);
});

test('text that the file does not hold is marked as a preview', async () => {
  const { folder, page, follow, shown } = await open();
  await follow('Files');
  await shown('.file .chip').toBe('');
  await page.getByRole('switch', { name: 'has_git' }).click();
  await shown('.file header').toContain('previewThe file does not hold this text, since a build takes the defaults.');
  await page.getByRole('link', { name: 'Reset flags' }).click();
  await shown('.file .chip').toBe('');
  folder.edit(RULES, 'brief', '{{CDW}}');
  await shown('.file header').toContain('previewThe file does not hold this text, since the build failed.');
});

test("a managed block is on disk among the user's own lines", async () => {
  const { follow, shown, page } = await open({
    [MANIFEST]: 'agents:\n  team: { fragments: core/rules.md, targets: { agents-md: { managed: true } } }\n',
    [RULES]: 'Be brief.\n',
    'AGENTS.md': 'Our own notes.\n',
  });
  await follow('Files');
  await page.getByRole('combobox', { name: 'target' }).selectOption('agents-md');
  await shown('.file header').toBe('AGENTS.mdThis is only the block that promptc manages.Copy');
});
