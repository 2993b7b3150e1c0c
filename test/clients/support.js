import { expect } from 'vitest';
import { project } from '../support/project.js';
import { helperFiles } from '../support/targets.js';

/** A repository that holds the built agent `helper`. */
export function builtHelper(targets, text, { files, ...settings } = {}) {
  return project({ ...helperFiles(targets, text, settings), ...files })
    .build()
    .commit();
}

export function textsIn(value) {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [];
}

/** All the text that a client sent to the model, in any protocol. */
export function sentText({ status, stderr, requests }) {
  expect(status, stderr).toBe(0);
  return textsIn(requests).join('\n');
}
