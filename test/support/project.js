import { rmSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { temporaryProject } from './project-folder.js';

export { CLI, ENV, LOCK, MANIFEST, Project, REPOSITORY } from './project-folder.js';

/** A real folder with these files, which is removed when the test ends. */
export function project(files = {}) {
  const made = temporaryProject();
  onTestFinished(() => rmSync(made.folder, { recursive: true, force: true }));
  return made.write(files);
}
