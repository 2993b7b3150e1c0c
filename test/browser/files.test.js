import { expect, test } from 'vitest';
import { SAMPLE } from '../support/preview.js';
import { MANIFEST, Project, REPOSITORY } from '../support/project.js';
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

test('every file of the example equals the disk, guards included', async () => {
  const example = Object.entries(new Project(REPOSITORY).inside('sources').contents());
  const { folder, page, follow, shown } = await open({
    [MANIFEST]: new Project(REPOSITORY).read(MANIFEST),
    ...Object.fromEntries(example.map(([name, text]) => [`sources/${name}`, text])),
  });
  await follow('Files');
  const compared = [];
  for (const agent of await page.locator('.agents a .label').allTextContents()) {
    await page.locator(`.agents a[data-key="${agent}"]`).click();
    await shown('h1').toBe(agent);
    const targets = await page.locator('[name=target] option').evaluateAll((all) => all.map(({ value }) => value));
    for (const target of targets.length ? targets : ['']) {
      const answer = page.waitForResponse((response) => response.url().includes('api/files'));
      await page.evaluate(
        (hash) => Object.assign(location, { hash }),
        `agent=${agent}&view=files&target=${target}&n=${compared.length}`,
      );
      await shown('.file > header .path').toBe((await (await answer).json()).map(({ path }) => path).join('\n'));
      for (const file of await page.locator('.file').all()) {
        const path = await file.getAttribute('data-key');
        const lines = await file.locator('.line .text').allTextContents();
        expect(lines.join('\n'), path).toBe(folder.read(path).replace(/\n$/, ''));
        compared.push(path);
      }
    }
  }
  expect(compared.sort()).toEqual(
    folder
      .json('check')
      .agents.flatMap(({ outputs }) => outputs.map(({ path }) => path))
      .sort(),
  );
});

test('text that the file does not hold is marked as a preview', async () => {
  const { folder, page, follow, shown } = await open();
  await follow('Files');
  await shown('.file .chip').toBe('');
  expect(await page.getByRole('switch').count()).toBe(0);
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
