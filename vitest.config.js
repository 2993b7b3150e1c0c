import { defineConfig } from 'vitest/config';

// These suites need more than a clone: the corpus, Python's Jinja2, Chromium, the real clients or a registry.
const separateSuites = ['corpus', 'jinja', 'browser', 'clients', 'package'];
const timeouts = { testTimeout: 180_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'default',
          include: ['test/**/*.test.{js,ts}'],
          exclude: ['**/node_modules/**', ...separateSuites.map((suite) => `test/${suite}/**`)],
          ...timeouts,
        },
      },
      ...separateSuites.map((name) => ({
        test: { name, include: [`test/${name}/*.test.{js,ts}`], ...timeouts },
      })),
    ],
  },
});
