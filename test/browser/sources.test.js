import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { eventually } from '../support/watching.js';
import { RULES, usePreviewPage } from './open-page.js';

const open = usePreviewPage();

const FILES = {
  [MANIFEST]: 'vars: { PRODUCT: Forge }\nagents:\n  coder: { fragments: core/rules.md }\n',
  [RULES]: '# Rules\n\nBe brief. Ask first. {file:my #1.md} Then use {{PRODUCT}}\n\n{file:my #1.md}\n',
  'sources/core/my #1.md': '\nSay what you did not check.\n',
};

const linkTo = (folder, file, position) => `vscode://file${pathToFileURL(folder.path(file)).pathname}:${position}`;
const linksIn = (page) =>
  eventually(() => page.locator('.source-bar a').evaluateAll((links) => links.map(({ href }) => href)));

test('a click on a sentence links to its source, on either side of an include', async () => {
  const { folder, page, follow } = await open(FILES);
  const included = linkTo(folder, 'sources/core/my #1.md', '2:1');
  for (const view of ['Prompt', 'Files']) {
    await follow(view);
    for (const [sentence, links] of [
      [page.getByText('Ask first.'), [linkTo(folder, RULES, '3:11')]],
      [page.getByText('Say what').first(), [included, linkTo(folder, RULES, '3:22')]],
      [page.getByText('Then use'), [linkTo(folder, RULES, '3:37')]],
      [page.getByText('Forge'), [linkTo(folder, RULES, '3:47'), linkTo(folder, MANIFEST, '1:18')]],
      [page.getByText('Say what').last(), [included, linkTo(folder, RULES, '5:1')]],
    ]) {
      await sentence.click();
      await linksIn(page).toEqual(links);
    }
  }
  expect(await page.getByText('Ask first.').getAttribute('title')).toBe(`${RULES}:3`);
});

test('the keyboard reaches each sentence and its link, which follows an edit', async () => {
  const { folder, page, shown } = await open(FILES);
  await page.getByRole('group', { name: 'The prompt' }).focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
  await shown(':focus').toBe('Ask first. ');
  await page.keyboard.press('Tab');
  await shown(':focus').toBe(`${RULES}:3`);
  folder.edit(RULES, 'Be brief', 'New.\n\nBe brief');
  await shown(':focus').toBe(`${RULES}:5`);
});

/** Stands in for an editor: a page on another origin that frames the preview through a proxy, under a prefix. */
async function editorFor({ url }) {
  const { port, pathname } = new URL(url);
  const server = createServer((incoming, response) => {
    if (!incoming.url.startsWith('/proxy/')) {
      const frame = `<iframe width="900" height="600" src="http://127.0.0.1:${server.address().port}/proxy${pathname}"></iframe>`;
      const script = '<script>messages = []; onmessage = ({ data }) => messages.push(data)</script>';
      return response.setHeader('Content-Type', 'text/html').end(script + frame);
    }
    const options = { host: '127.0.0.1', port, path: incoming.url.slice('/proxy'.length), headers: incoming.headers };
    request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://localhost:${server.address().port}/`;
}

test('with --embed an editor may frame the page, and is asked to open sources', async () => {
  const { folder, page } = await open(FILES, { args: ['--embed'], address: editorFor });
  const frame = page.frameLocator('iframe');
  await frame.getByText('Say what').first().press('Enter');
  await frame.getByRole('link', { name: `${RULES}:3` }).click();
  await frame.getByText('Ask first.').click({ modifiers: ['Control'] });
  const asked = (file, line, column) => ({
    type: 'promptc:open',
    uri: pathToFileURL(folder.path(file)).href,
    line,
    column,
  });
  await eventually(() => page.evaluate('messages')).toEqual([
    asked('sources/core/my #1.md', 2, 1),
    asked(RULES, 3, 22),
    asked(RULES, 3, 11),
  ]);
  folder.edit(RULES, 'Ask first', 'Ask later');
  await frame.getByText('Ask later.').first().waitFor();
});

test('without --embed the page cannot be framed', async () => {
  const { faults } = await open(FILES, { address: editorFor });
  await eventually(() => faults.join()).toContain("frame-ancestors 'none'");
});

test('the chosen sentence keeps the choice and the focus when it is edited', async () => {
  const { folder, page, shown } = await open(FILES);
  await page.getByText('Ask first.').click();
  folder.edit(RULES, 'Ask first', 'Ask before you act');
  await shown(':focus').toBe('Ask before you act. ');
  await linksIn(page).toEqual([linkTo(folder, RULES, '3:11')]);
});
