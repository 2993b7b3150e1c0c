import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { build, check, watch } from 'promptc';
import { expect, test } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { settings } from '../support/property.js';
import { eventually } from '../support/watching.js';

const BASE = `sources: [shared, sources]
tools: { run: { description: tools/run.md, schema: tools/run.json } }
reminders: { stall: { path: stall.md } }
agents:
  a: { fragments: [main.md, { path: rules/*.md, optional: true }], tools: [run], targets: module }
  b: { fragments: [plain.md], reminders: [stall], budget: 12 }
`;

const START = {
  [MANIFEST]: BASE,
  'shared/plain.md': 'Shared text.',
  'shared/part.md': 'Shared part.',
  'sources/main.md': '# Main\n\n{file:part.md}',
  'sources/stall.md': 'Stop. {file:part.md}',
  'sources/tools/run.md': 'Runs it.',
  'sources/tools/run.json': '{ "type": "object" }',
};

const fragmentPath = fc.constantFrom(
  ...['plain', 'part', 'rules/1', 'rules/2', 'spare', 'stall', 'tools/run'].map((name) => `sources/${name}.md`),
  'shared/part.md',
);
const fragmentText = fc.constantFrom('one', 'two {{CWD}}', '{{input}}', '', '---\nsection: x\n---\none', '{{CDW}}');
const sourceEdit = fc.oneof(
  { weight: 4, arbitrary: fc.record({ write: fragmentPath, text: fragmentText }) },
  fc.record({ remove: fc.constantFrom('sources/plain.md', 'sources/part.md', 'sources/rules', 'sources/spare.md') }),
  fc.record({
    link: fc.constant('sources/rules/3.md'),
    to: fc.constantFrom('../../shared/plain.md', '../../shared/part.md'),
  }),
  fc.record({
    write: fc.constant('sources/tools/run.json'),
    text: fc.constantFrom('{ "type": "object" }', '{ "type": "object", "title": "x" }'),
  }),
  fc.record({
    write: fc.constant(MANIFEST),
    text: fc.constantFrom(BASE, `${BASE}vars: { CWD: here }`, BASE.replace(/ {2}b:.*\n/, ''), `# A comment\n${BASE}`),
  }),
);
const builtFile = fc.constantFrom('dist/a/system_prompt.md', 'dist/a/prompt.json', 'dist/b/system_prompt.md', LOCK);
const outputEdit = fc.oneof(fc.record({ remove: builtFile }), fc.record({ write: builtFile, text: fc.constant('x') }));

function apply(app, { write, text, remove, link, to }) {
  if (remove || link) rmSync(app.path(remove ?? link), { recursive: true, force: true });
  if (write) app.write({ [write]: text });
  if (!link) return;
  mkdirSync(dirname(app.path(link)), { recursive: true });
  symlinkSync(to, app.path(link));
}

test('after any edits, a command with the cache gives the result and files of one without', async () => {
  const step = fc.record({
    edit: fc.oneof({ weight: 3, arbitrary: sourceEdit }, { weight: 3, arbitrary: fc.constant({}) }, outputEdit),
    command: fc.constantFrom(build, build, check),
    options: fc.constantFrom({}, {}, {}, { strict: true }, { force: true }, { frozen: true }, { agents: ['a'] }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 14 }), async (steps) => {
      const [cached, uncached] = [project(START), project(START)];
      for (const { edit, command, options } of steps) {
        for (const app of [cached, uncached]) apply(app, edit);
        const expected = await command({ ...options, config: uncached.folder, cache: false });
        expect(await command({ ...options, config: cached.folder })).toEqual(expected);
        expect(cached.contents()).toEqual(uncached.contents());
      }
    }),
    settings(40),
  );
});

test('after each save, a watcher has the diagnostics and files of a build that remembers nothing', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(sourceEdit, { minLength: 4, maxLength: 10 }), async (edits) => {
      const [watched, fresh] = [project(START), project(START)];
      const results = [];
      const watcher = await watch({ config: watched.folder, onResult: (result) => results.push(result) });
      try {
        for (const edit of [{}, ...edits]) {
          for (const app of [watched, fresh]) apply(app, edit);
          const { diagnostics } = await build({ config: fresh.folder, cache: false });
          await eventually(() => [results.at(-1).diagnostics, watched.contents()]).toEqual([
            diagnostics,
            fresh.contents(),
          ]);
        }
      } finally {
        await watcher.close();
      }
    }),
    { ...settings(20), endOnFailure: true },
  );
});
