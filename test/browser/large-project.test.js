import { expect, test } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { eventually } from '../support/watching.js';
import { manyAgents, RULES, usePreviewPage } from './open-page.js';

const open = usePreviewPage();

test('names stay over their dots when the table is scrolled sideways', async () => {
  const { page, follow } = await open(manyAgents(158), { viewport: { width: 900, height: 700 } });
  await follow('Fragments');
  await page.locator('.usage .panel').evaluate((panel) => panel.scrollTo(300, 100));
  const [corner, pinned] = await Promise.all(
    ['thead th', 'tbody th'].map((cell) => page.locator(cell).first().boundingBox()),
  );
  expect([corner.x, corner.width]).toEqual([pinned.x, pinned.width]);
  const onTop = await page.evaluate(
    ({ x, y, width }) => document.elementFromPoint(x + width - 9, y + 9).textContent,
    corner,
  );
  expect(onTop).toBe('File');
  const edges = (selector) =>
    page.locator(selector).evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().x));
  expect(await edges('thead th')).toEqual(await edges('tbody tr:first-child > *'));
});

test('a filter starts on the first page', async () => {
  const { page, follow, shown } = await open(manyAgents(158));
  await follow('Fragments');
  for (const range of ['51–100', '101–150']) {
    await page.getByRole('link', { name: 'Next files' }).click();
    await shown('.pager').toContain(range);
  }
  await page.getByRole('searchbox', { name: 'Filter files' }).fill('engineer');
  await shown('.pager').toContain('1–50 of 158 files');
});

test('after a shared edit, names are whole at 900 px and the list of agents unfolds', async () => {
  const { folder, page, follow, shown } = await open(manyAgents(118), { viewport: { width: 900, height: 700 } });
  folder.edit(RULES, 'brief', 'very brief');
  await shown('.agents .chip').toContain('+1');
  const cut = await page
    .locator('.agents .label')
    .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth));
  expect(cut).toEqual([]);
  expect((await page.locator('.agents .label').first().boundingBox()).width).toBeGreaterThan(120);

  await follow('Changes');
  const footer = () => eventually(() => page.locator('.panel footer').innerText());
  await footer().not.toContain('engineer-117');
  await page.getByText('and 112 more').click();
  folder.edit(RULES, 'very', 'quite');
  await shown('ins').toContain('quite');
  await footer().toContain('engineer-117');
});

test('watching one agent still shows who else uses a file', async () => {
  const files = { ...manyAgents(3), 'sources/spare.md': 'Spare.\n' };
  const { folder, page, follow, shown } = await open(files, { args: ['infrastructure-engineer-0'] });
  await follow('Fragments');
  await shown('tbody .number').toBe('3\n1\n1\n1\nunused');
  expect(await page.locator('th.agent a').allTextContents()).toEqual(['infrastructure-engineer-0']);
  folder.edit(MANIFEST, 'engineer-2: {', 'engineer-2: { extends: nobody,');
  await shown('tbody .number').toBe('2\n1\n1\nunknown\nunknown');
});
