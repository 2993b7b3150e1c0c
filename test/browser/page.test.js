import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { SAMPLE, startPreview } from '../support/preview.js';
import { MANIFEST, project } from '../support/project.js';
import { eventually } from '../support/watching.js';
import { launchChromium } from './chromium.js';

const RULES = 'sources/core/rules.md';

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** `faults` gathers script errors, breaches of the policy and requests to other places. */
async function open(files = SAMPLE, options = {}) {
  const folder = project(files);
  const preview = await startPreview(folder);
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(preview.url) || faults.push(request.url()));
  await page.goto(preview.url);
  await page.locator('.prompt').waitFor();
  const shown = (selector) => eventually(async () => (await page.locator(selector).allTextContents()).join('\n'));
  const follow = async (name) => {
    await page.getByRole('link', { name }).first().click();
    await page.locator('a[aria-current]', { hasText: name }).waitFor();
  };
  return { folder, preview, page, faults, shown, follow };
}

test('shows the prompt with its origins, placeholders, charts and cacheable prefix', async () => {
  const { folder, page, faults, shown } = await open();
  await shown('.line').toBe(folder.prompt('coder').trimEnd());
  await shown('.origin .path').toBe(`${RULES}\nsources/env/git.md\nsources/env/system.md`);
  await shown('.prefix-end + .line .placeholder').toBe('{{CWD}}');
  expect(await page.locator('[data-line="5"]').getAttribute('title')).toBe('sources/core/honesty.md:1');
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

test('a mistake shows with its source line beside the last good prompt, until it is mended', async () => {
  const { folder, shown, follow } = await open();
  folder.edit(RULES, 'brief', 'brief in {{CDW}}');
  await shown('.problem .source').toBe(`${RULES}:3:13Be brief in {{CDW}}.`);
  await shown('.status').toBe('Build failed');
  await shown('.prompt').toContain('Be brief.');

  folder.edit(RULES, 'brief in {{CDW}}', 'kind');
  await shown('.prompt').toContain('Be kind.');
  await shown('.problems').toBe('');
  await follow('Diff');
  await shown('del, ins').toBe('brief\nkind');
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

test('reconnects to a watcher that was started again', async () => {
  const { folder, preview, shown } = await open();
  expect(await preview.session.interrupt()).toBe(0);
  await shown('.status').toContain('Not connected');
  await startPreview(folder.edit(RULES, 'brief', 'back'), preview.port);
  await shown('.prompt').toContain('Be back.');
  await shown('.status').toBe('Live');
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
