import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { SAMPLE, startPreview } from '../support/preview.js';
import { MANIFEST, project } from '../support/project.js';
import { eventually } from '../support/watching.js';
import { launchChromium } from './chromium.js';

export const RULES = 'sources/core/rules.md';

/** Agents with long names, each with a file of its own and one that all share. */
export function manyAgents(count) {
  const names = Array.from({ length: count }, (_, index) => `infrastructure-engineer-${index}`);
  return {
    [MANIFEST]: `agents:\n${names.map((name) => `  ${name}: { fragments: [core/rules.md, ${name}.md] }\n`).join('')}`,
    [RULES]: 'Be brief.\n',
    ...Object.fromEntries(names.map((name) => [`sources/${name}.md`, `You are ${name}.\n`])),
  };
}

/**
 * Starts Chromium for a test file, and returns a function that opens a project's preview in it.
 * Its options are `args` for `watch`, `address` to open another page than the preview, and those of a browser context.
 */
export function usePreviewPage() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async (files = SAMPLE, { args = [], address = ({ url }) => url, ...options } = {}) => {
    const folder = project(files);
    const preview = await startPreview(folder, '0', ...args);
    const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
    onTestFinished(() => context.close());
    const page = await context.newPage();
    // Script errors, breaches of the policy and requests to other places.
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => request.url().startsWith(preview.url) || faults.push(request.url()));
    await page.goto(await address(preview));
    await page.locator('main, iframe').waitFor();
    const shown = (selector) => eventually(async () => (await page.locator(selector).allTextContents()).join('\n'));
    const follow = async (name) => {
      await page.getByRole('link', { name }).first().click();
      await page.locator('a[aria-current]', { hasText: name }).waitFor();
    };
    const clipboard = () => eventually(() => page.evaluate(() => navigator.clipboard.readText()));
    return { folder, preview, page, faults, shown, follow, clipboard };
  };
}
