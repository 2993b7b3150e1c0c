import { expect, test } from 'vitest';
import { SAMPLE } from '../support/preview.js';
import { MANIFEST } from '../support/project.js';
import { eventually } from '../support/watching.js';
import { RULES, usePreviewPage } from './open-page.js';

const open = usePreviewPage();

test('shows the prompt with its origins, placeholders, charts and cacheable prefix', async () => {
  const { folder, page, faults, shown } = await open();
  await shown('.line').toBe(folder.prompt('coder').trimEnd());
  await shown('.origin .path').toBe(`${RULES}\nsources/env/git.md\nsources/env/system.md`);
  await shown('.prefix-end + .line .placeholder').toBe('{{CWD}}');
  const [whole, prefix] = await Promise.all(['.shares', '.prefix'].map((part) => page.locator(part).boundingBox()));
  expect(prefix.width).toBeGreaterThan(whole.width / 2);
  expect(prefix.width).toBeLessThan(whole.width);
  await shown('.budget').toContain('/ 4,000');
  expect(faults).toEqual([]);
});

test('the switches change the prompt, and Copy takes exactly what they give', async () => {
  const { page, shown, follow } = await open();
  await page.getByRole('switch', { name: 'has_git' }).click();
  await page.getByRole('combobox', { name: 'model' }).selectOption('gpt');
  await page.getByRole('combobox', { name: 'target' }).selectOption('kimi-cli');
  await shown('.prompt .placeholder').toBe('${KIMI_WORK_DIR}');
  await page.getByRole('button', { name: 'Copy prompt' }).click();
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe(
    '# Rules\n\nBe brief.\n\nSay what you did not check.\n\nUse plain lists.\n\nYou work in ${KIMI_WORK_DIR}.\n',
  );
  await page.getByRole('link', { name: 'Reset flags' }).click();
  await shown('.prompt').toContain('Commit small steps.');
  expect(await page.getByRole('switch').isChecked()).toBe(true);
  expect(await page.getByRole('combobox', { name: 'model' }).inputValue()).toBe('claude');
  await follow('Files');
  await shown('.panel .path').toContain('.yaml');
});

test('markup in a fragment, a file name or a message is only text', async () => {
  const markup = '<script>document.title = "ran"</script><img src=x onerror="document.title = 1">';
  const name = 'sources/<img src=x onerror=alert(1)>.md';
  const { folder, page, faults, shown, follow } = await open({
    [MANIFEST]: 'agents:\n  coder: { description: "<img src=x>", fragments: "*.md" }\n',
    [name]: 'Plain.\n',
  });
  folder.write({ [name]: `${markup}\u202e\n` });
  await shown('.line').toBe(`${markup}U+202E`);
  await page.getByRole('link', { name: 'Show' }).click();
  await shown('.problem .source').toContain(markup);
  for (const view of ['Tokens', 'Diff', 'Files', 'Changes', 'Fragments']) {
    await follow(view);
    await shown('.content').toContain('<img src=x onerror=');
    expect(await page.locator('main :is(img, script)').count()).toBe(0);
  }
  expect(faults).toEqual([]);
});

test('follows a dark scheme, and fits a narrow window', async () => {
  const { page, follow } = await open(SAMPLE, { colorScheme: 'dark', viewport: { width: 375, height: 700 } });
  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  const dark = await background();
  await page.emulateMedia({ colorScheme: 'light' });
  expect(await background()).not.toBe(dark);
  for (const view of ['Prompt', 'Tokens', 'Files', 'Fragments']) {
    await follow(view);
    const overflows = await page
      .locator('html, .content')
      .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
    expect(overflows).toEqual([0, 0]);
  }
});

test('the Diff tab has one token count, whatever is switched', async () => {
  const { folder, page, shown, follow } = await open();
  folder.edit(RULES, 'brief', 'very brief');
  await shown('.prompt').toContain('very brief');
  const count = await page.locator('.total strong').textContent();
  await page.getByRole('switch', { name: 'has_git' }).click();
  await shown('.total').toContain('as shown');
  await follow('Diff');
  await shown('.total').toBe(`${count} tokens`);
  await shown('.deltas tbody td:nth-child(3)').toBe(count);
  await follow('Prompt');
  await shown('.total').toContain('as shown');
});
