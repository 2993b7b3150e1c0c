// These tests run inside Windows' Node, under `node:test`, since Vitest's native parts are installed for Linux.
import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { after } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { MANIFEST, temporaryProject } from '../support/project-folder.js';

export { CLI, ENV, LOCK, MANIFEST } from '../support/project-folder.js';

assert.equal(process.platform, 'win32', 'run these tests with `npm run test:windows`');

const folders = [];
after(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** A real folder on C:, with a space, brackets and an accent in its name, as a user's often has. */
export function project(files = {}) {
  const made = temporaryProject('promptc (José) ');
  folders.push(made.folder);
  return made.write(files);
}

export const SAMPLE = {
  [MANIFEST]:
    'agents:\n  coder:\n    description: Writes code\n    fragments: [core/*.md]\n    targets: [module, claude-code]\n',
  'sources/core/1-identity.md': '# Identity\n\n{file:../parts/care.md}\n',
  'sources/core/2-rules.md': '# Rules\n\nKeep answers short.\n',
  'sources/parts/care.md': 'You are careful.\n',
};
export const SAMPLE_PROMPT = '# Identity\n\nYou are careful.\n\n# Rules\n\nKeep answers short.\n';

/** Compares only the fields that `expected` has, and shows the whole result if they differ. */
export function assertFields(actual, expected) {
  const fields = Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]]));
  assert.deepEqual(fields, expected, `expected ${JSON.stringify(expected)} in ${JSON.stringify(actual, undefined, 1)}`);
}

/** Repeats assertions until they hold. The limit only ends a test that has failed. */
export async function eventually(assertions) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    try {
      return assertions();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await pause(50);
  }
}

export function withCrlf(files) {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/\r?\n/g, '\r\n')]));
}

/** Wine ignores a rename that changes only case, so this goes by way of a third name. */
export function changeCase(app, from, to) {
  renameSync(app.path(from), app.path('moving'));
  renameSync(app.path('moving'), app.path(to));
}
