import { renameSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { build, watch } from 'promptc';
import { test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { settings } from '../support/property.js';
import { eventually } from '../support/watching.js';

const MANIFESTS = [
  'agents: { a: { fragments: "**/*.md" } }',
  'vars: { CWD: here }\nagents: { a: { fragments: base.md }, b: { fragments: ["**/*.md"], targets: module } }',
  'agents: { c: { fragments: [base.md, { path: x/*.md, optional: true }] } }',
];

const path = fc.constantFrom('sources/a.md', 'sources/x/b.md', 'sources/x/y/c.md', 'sources/z/d.md');
const text = fc.constantFrom('one', 'two', 'a {{CWD}}', '');
const edit = fc.oneof(
  fc.record({ write: path, text }),
  fc.record({ replace: path, text }),
  fc.record({ remove: fc.oneof(path, fc.constantFrom('sources/x', 'sources/z')) }),
  fc.record({ write: fc.constant(MANIFEST), text: fc.constantFrom(...MANIFESTS, 'agents: [') }),
);

function apply(app, { write, replace, remove, text: content }) {
  if (write) app.write({ [write]: content });
  if (replace) renameSync(app.write({ [`${replace}.tmp`]: content }).path(`${replace}.tmp`), app.path(replace));
  if (remove) rmSync(app.path(remove), { recursive: true, force: true });
}

test('any sequence of edits under watch ends equal to a clean build', async () => {
  const start = { [MANIFEST]: MANIFESTS[0], 'sources/base.md': 'base' };
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(edit, fc.constantFrom(0, 0, 3, 30)), { minLength: 3, maxLength: 12 }),
      async (steps) => {
        const [watched, clean] = [project(start), project(start)];
        const watcher = await watch({ config: watched.folder });
        try {
          for (const [step, pause] of steps) {
            for (const app of [watched, clean]) apply(app, step);
            if (pause) await new Promise((resume) => setTimeout(resume, pause));
          }
          if (!MANIFESTS.includes(clean.read(MANIFEST)))
            for (const app of [watched, clean]) app.write({ [MANIFEST]: MANIFESTS[1] });
          await build({ config: clean.folder, cache: false });
          await eventually(() => watched.contents()).toEqual(clean.contents());
        } finally {
          await watcher.close();
        }
      },
    ),
    { ...settings(40), endOnFailure: true },
  );
});
