import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { range } from '../support/samples.js';
import { STRESS_CASES } from '../support/stress-cases.js';

// How long these take is the benchmark's business. Here they must end, in a small heap, with the right verdict.
test.each(Object.entries(STRESS_CASES))('%s', (_name, { files, codes }) => {
  const result = project(files()).json('build', { node: ['--max-old-space-size=512'] });
  expect([...new Set(result.codes)]).toEqual(codes);
  expect(result.status).toBe(Number(result.diagnostics.some(({ severity }) => severity === 'error')));
});

test('the worst case of 40 independent flags is found and named', () => {
  const flags = range(40).map((index) => `f${index}`);
  const app = project({
    [MANIFEST]: JSON.stringify({
      flags: Object.fromEntries(flags.map((flag) => [flag, { runtime: true }])),
      agents: {
        a: { fragments: flags.map((flag) => ({ path: `${flag}.md`, when: flag })), sections: ['tools'], budget: 79 },
      },
    }),
    ...Object.fromEntries(flags.map((flag) => [`sources/${flag}.md`, '---\nsection: tools\n---\nword'])),
  });
  expect(app.json('build').diagnostics.map(({ message }) => message)).toEqual([
    `the section \`tools\` is missing when ${flags.map((flag) => `${flag}=false`).join(', ')}`,
    `the total budget of 79 is exceeded: 80 tokens when ${flags.map((flag) => `${flag}=true`).join(', ')}`,
  ]);
});
