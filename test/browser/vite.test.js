import { readdirSync } from 'node:fs';
import promptc from 'promptc/vite';
import { build, createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { MANIFEST, project, REPOSITORY } from '../support/project.js';
import { launchChromium } from './chromium.js';

const FILES = {
  [MANIFEST]: 'outDir: src/prompts\nagents: { a: { fragments: a.md, targets: [module] } }\n',
  'sources/a.md': 'Work in {{CWD}}.\n',
  'index.html': '<p></p><script type="module" src="/src/main.js"></script>',
  'src/main.js': `import { render } from 'promptc/runtime';
import agent from './prompts/a/prompt.js';
document.querySelector('p').textContent = render(agent, { values: { CWD: '/repo' } }).text;`,
};

function configFor({ folder }, more) {
  const alias = { 'promptc/runtime': `${REPOSITORY}lib/esm/runtime.js` };
  return { root: folder, configFile: false, logLevel: 'silent', plugins: [promptc()], resolve: { alias }, ...more };
}

const bundleOf = (app) =>
  readdirSync(app.path('dist/assets'))
    .map((name) => app.read(`dist/assets/${name}`))
    .join('');

test('a bundle holds the fresh prompt, and fails on a mistake in it', async () => {
  const app = project(FILES);
  await build(configFor(app));
  expect(bundleOf(app)).toContain('Work in ');
  expect(app.json('check').status).toBe(0);
  app.edit('sources/a.md', 'CWD', 'CDW');
  await expect(build(configFor(app))).rejects.toThrow(/unknown placeholder `CDW`[\s\S]*sources\/a.md:1:9/);
});

test('prompts are never written into the folder that Vite empties', async () => {
  const app = project(FILES).edit(MANIFEST, 'outDir: src/prompts\n', '');
  await expect(build(configFor(app))).rejects.toThrow('Set another `outDir` in prompts.config.yaml');
  expect(app.has('dist')).toBe(false);
});

test.each([
  ["an output's `dir`", { build: { outDir: 'other', rollupOptions: { output: { dir: 'dist' } } } }],
  ['a second output', { build: { outDir: 'other', rolldownOptions: { output: [{}, { dir: 'dist' }] } } }],
  ["an environment's `outDir`", { build: { outDir: 'other' }, environments: { ssr: { build: { outDir: 'dist' } } } }],
])('nor into %s', async (_name, more) => {
  const app = project(FILES).edit(MANIFEST, 'outDir: src/prompts\n', '').build();
  await expect(build(configFor(app, more))).rejects.toThrow('the folder that Vite empties');
  expect(app.has('dist/a/prompt.js')).toBe(true);
});

test('a folder outside its root, which Vite empties only if it is told to, may hold prompts', async () => {
  const app = project({ ...FILES, 'web/index.html': '<p></p>' }).edit(MANIFEST, 'outDir: src/prompts\n', '');
  const bundle = (more) =>
    build(
      configFor(app.inside('web'), { plugins: [promptc({ config: '..' })], build: { outDir: '../dist', ...more } }),
    );
  await bundle();
  expect([app.has('dist/index.html'), app.has('dist/a/prompt.js')]).toEqual([true, true]);
  await expect(bundle({ emptyOutDir: true })).rejects.toThrow('the folder that Vite empties');
});

test('`vite build --watch` bundles again when a fragment is saved', async () => {
  const app = project(FILES);
  const watcher = await build(configFor(app, { build: { watch: {} } }));
  onTestFinished(() => watcher.close());
  await expect.poll(() => bundleOf(app), { timeout: 30_000 }).toContain('Work in ');
  app.edit('sources/a.md', 'Work', 'Stay');
  await expect.poll(() => bundleOf(app), { timeout: 30_000 }).toContain('Stay in ');
});

test('`vite build --watch` that starts on a mistake bundles once it is mended', async () => {
  const app = project(FILES).edit('sources/a.md', 'CWD', 'CDW');
  const watcher = await build(configFor(app, { build: { watch: {} } }));
  onTestFinished(() => watcher.close());
  await new Promise((resolve) => watcher.on('event', ({ code }) => code === 'END' && resolve()));
  expect(app.has('dist')).toBe(false);
  app.edit('sources/a.md', 'CDW', 'CWD');
  await expect.poll(() => bundleOf(app), { timeout: 15_000 }).toContain('Work in ');
});

test('the dev server follows a save, and shows a mistake in the overlay until it is mended', async () => {
  const app = project(FILES);
  const server = await createServer(configFor(app, { server: { host: '127.0.0.1', port: 0, fs: { strict: false } } }));
  const browser = await launchChromium();
  onTestFinished(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto((await server.listen()).resolvedUrls.local[0]);
  await page.getByText('Work in /repo.').waitFor();

  app.edit('sources/a.md', 'Work', 'Stay');
  await page.getByText('Stay in /repo.').waitFor();
  app.edit('sources/a.md', 'CWD', 'CDW');
  const overlay = page.locator('vite-error-overlay').getByText('did you mean `{{CWD}}`?');
  await overlay.waitFor();
  await page.reload();
  await overlay.waitFor();
  app.edit('sources/a.md', 'CDW', 'CWD');
  await overlay.waitFor({ state: 'detached' });
  expect(
    await page
      .getByText('Stay in /repo.')
      .waitFor()
      .then(() => page.locator('vite-error-overlay').count()),
  ).toBe(0);
});
