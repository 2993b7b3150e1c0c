import { defineConfig } from 'vitest/config';

// Each of these takes minutes, or needs more than a clone: the corpus, Jinja2, Chromium, Neovim, real clients or a registry.
const separateSuites = ['slow', 'property', 'corpus', 'jinja', 'browser', 'editors', 'clients', 'package'];

const shared = {
  testTimeout: 180_000,
  hookTimeout: 600_000,
  // Test files share a process, which saves loading the package for each, so a test must undo what it changes there.
  isolate: false,
  // Node loads the built package itself, as it does for users. Vite's transform would slow it down.
  server: { deps: { external: [/\/lib\/esm\//] } },
};

const suite = (name, options) => ({
  test: { name, include: [`test/${name}/**/*.test.{js,ts}`], ...shared, ...options },
});

export default defineConfig({
  test: {
    // Vitest would leave one core idle, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      suite('default', {
        include: ['test/**/*.test.{js,ts}'],
        exclude: ['**/node_modules/**', ...['windows', ...separateSuites].map((name) => `test/${name}/**`)],
      }),
      ...separateSuites.map((name) => suite(name)),
    ],
  },
});
