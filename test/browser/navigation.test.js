import { expect, test } from 'vitest';
import { SAMPLE } from '../support/preview.js';
import { MANIFEST } from '../support/project.js';
import { RULES, usePreviewPage } from './open-page.js';

const open = usePreviewPage();

test('a save keeps the agent, the switches, the focus and the line being read', async () => {
  const rules = Array.from({ length: 200 }, (_, index) => `Rule ${index}.\n\n`).join('');
  const { folder, page, shown } = await open({ ...SAMPLE, [RULES]: rules });
  const git = page.getByRole('switch', { name: 'has_git' });
  await git.press('Space');
  await shown('.prompt').not.toContain('Commit small steps.');
  const line = page.getByText('Rule 120.', { exact: true });
  await line.scrollIntoViewIfNeeded();
  const before = await line.boundingBox();

  folder.edit(MANIFEST, 'agents:\n', 'agents:\n  aide: { fragments: core/rules.md }\n');
  folder.write({ [RULES]: `${'A new line above.\n\n'.repeat(9)}${rules}` });
  await shown('.agents').toContain('aide');
  await shown('.prompt').toContain('A new line above.');
  await shown('h1').toBe('coder');
  expect(Math.abs((await line.boundingBox()).y - before.y)).toBeLessThan(2);
  expect(await git.evaluate((input) => [input.checked, input === document.activeElement])).toEqual([false, true]);

  folder.write({ [RULES]: rules.slice(rules.indexOf('Rule 30.')) });
  await shown('.prompt').toMatch(/tokens.{0,9}Rule 30\./);
  expect(Math.abs((await line.boundingBox()).y - before.y)).toBeLessThan(2);
});

test('the keyboard finds and chooses an agent', async () => {
  const { page, shown } = await open();
  await page.keyboard.type('/rev');
  await shown('.agents a .label').toBe('reviewer');
  await page.keyboard.press('ArrowDown');
  await shown('h1').toBe('reviewer');
  await page.keyboard.press('Tab');
  await shown(':focus').toBe('Copy prompt');
  await page.goBack();
  await shown('h1').toBe('coder');
});

test('each view keeps its place through a visit to Diff, and through edits above it', async () => {
  const rules = Array.from({ length: 200 }, (_, index) => `Rule ${index}.\n\n`).join('');
  const { folder, page, shown, follow } = await open({ ...SAMPLE, [RULES]: rules });
  const line = page.getByText('Rule 120.', { exact: true });
  for (const view of ['Prompt', 'Files']) {
    await follow(view);
    await line.scrollIntoViewIfNeeded();
    const { y } = await line.boundingBox();
    folder.edit(RULES, 'Rule 0.', `${`Seen in ${view}.\n\n`.repeat(9)}Rule 0.`);
    await shown('.content').toContain(`Seen in ${view}.`);
    expect(Math.abs((await line.boundingBox()).y - y)).toBeLessThan(2);

    await follow('Diff');
    folder.edit(RULES, 'Rule 0.', `${`Away from ${view}.\n\n`.repeat(9)}Rule 0.`);
    await shown('.content').toContain(`Away from ${view}.`);
    await follow(view);
    expect(Math.abs((await line.boundingBox()).y - y)).toBeLessThan(2);
  }
});

test('Enter opens the only match, and a slash selects what was typed', async () => {
  const { page, shown } = await open();
  await page.keyboard.type('/rev\n');
  await shown('h1').toBe('reviewer');
  await page.keyboard.type('/cod\n');
  await shown('h1').toBe('coder');
  await page.locator('h1').click();
  await page.keyboard.type('/er');
  expect(await page.getByRole('searchbox').inputValue()).toBe('er');
});
