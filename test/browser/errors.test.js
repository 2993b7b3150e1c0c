import { expect, test } from 'vitest';
import { SAMPLE } from '../support/preview.js';
import { MANIFEST } from '../support/project.js';
import { eventually } from '../support/watching.js';
import { RULES, usePreviewPage } from './open-page.js';

const open = usePreviewPage();

test('a mistake shows with its source line beside the text that has it, until it is mended', async () => {
  const { folder, shown, follow } = await open();
  folder.edit(RULES, 'brief', 'brief in {{CDW}}');
  await shown('.problem .source').toBe(`${RULES}:3:13Be brief in {{CDW}}.`);
  await shown('.status').toBe('Build failed');
  await shown('.prompt').toContain('Be brief in {{CDW}}.');

  folder.edit(RULES, 'brief in {{CDW}}', 'kind');
  await shown('.prompt').toContain('Be kind.');
  await shown('.problems').toBe('');
  await follow('Diff');
  await shown('del, ins').toBe('brief\nkind');
});

const LONG = 'Read the code before you change it. '.repeat(20);

test('going over a budget shows the overrun, and what to cut', async () => {
  const { folder, page, shown, preview } = await open();
  folder.edit(MANIFEST, '4000', '100').write({ 'sources/core/gpt.md': LONG });
  await shown('.overrun h2').toMatch(/^Cut \d+ tokens to fit the total budget$/);
  const [, excess] = /cut (\d+) tokens/.exec(await page.locator('.problem .help').textContent());
  await shown('.overrun h2').toContain(`Cut ${excess} `);
  await shown('.budget .chip').toBe(`${excess} over at worst`);
  await shown('.overrun li:first-child .path').toBe('sources/core/gpt.md');
  expect((await page.locator('.excess').boundingBox()).width).toBeGreaterThan(20);
  await page.getByRole('link', { name: 'Show that case' }).click();
  await shown('.budget .count').toBe(`${100 + Number(excess)} / 100`);
  await shown('.prompt').toContain(LONG.trim());
  expect(preview.session.last.ok).toBe(false);
});

test('a project that starts over its budget is shown, in a narrow window too', async () => {
  const files = { ...SAMPLE, [MANIFEST]: SAMPLE[MANIFEST].replace('4000', '100'), [RULES]: LONG };
  const { page, shown } = await open(files, { viewport: { width: 700, height: 800 } });
  await shown('.agents h2').toContain('2 agents');
  expect(await page.locator('.overrun li', { hasText: RULES }).isVisible()).toBe(true);
});

test('no agent is called free of problems while the manifest is broken', async () => {
  const { folder, page, shown } = await open();
  const health = () => eventually(() => page.locator('.health').evaluateAll((dots) => dots.map(({ title }) => title)));
  await health().toEqual(['no problems', 'no problems']);
  folder.write({ [MANIFEST]: 'agents: [\n' });
  await health().toEqual(['not fully checked', 'not fully checked']);
  await shown('.title .chip').toBe('out of date');
  folder.write({ [MANIFEST]: SAMPLE[MANIFEST].replace('reviewer:', 'reviewer:\n    extends: nobody') });
  await shown('.problem').toContain('nobody');
  await health().not.toContain('no problems');
  await shown('.sidebar .chip').toBe('');
  folder.write({ [MANIFEST]: SAMPLE[MANIFEST].replace('core/gpt.md', 'core/gone.md') });
  await health().toEqual(['1 error', 'no problems']);
});

test('a renamed agent is counted once, and nothing links to its old name', async () => {
  const { folder, page, shown, follow } = await open();
  folder.edit(MANIFEST, 'coder:', 'writer:');
  await shown('.agents a .label').toBe('reviewer\nwriter');
  await shown('.agents h2').toContain('2 agents');
  await shown('.empty h2').toBe('coder was removed or renamed');
  await follow('Changes');
  await shown('.deltas tbody th').toBe('writer\ncoder');
  expect(await page.getByRole('link', { name: 'coder', exact: true }).count()).toBe(0);
});

test('in a small window, the problems of a failed build can be closed', async () => {
  const { folder, page, shown } = await open(undefined, { viewport: { width: 900, height: 700 } });
  folder.edit(RULES, 'brief', '{{CDW}} {{DTAE}} {{KIMI_X}}');
  await shown('.problem').toContain('CDW');
  const height = async () => (await page.locator('.content').boundingBox()).height;
  expect(await height()).toBeGreaterThan(250);
  await page.getByRole('link', { name: 'Hide' }).click();
  await shown('.problem').toBe('');
  expect(await height()).toBeGreaterThan(400);
});
