import { expect } from 'vitest';
import { parse } from 'yaml';
import { MANIFEST } from '../support/project.js';

export const claudeAgent = (name, body, more = '') =>
  `---\nname: ${name}\ndescription: Does ${name}\n${more}---\n${body}`;
export const kimiAgent = (lines) => `version: 1\nagent:\n${lines.map((line) => `  ${line}\n`).join('')}`;
export const manifestOf = (made) => parse(made.read(MANIFEST));
export const bodyOf = (text) => text.slice(text.indexOf('\n---\n') + 5);

/** Imports, builds and checks, all of which have to succeed. */
export function imported(made, ...paths) {
  const result = made.json('import', ...paths);
  expect(result.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(made.build().run('check').status).toBe(0);
  return result;
}

export function refused(made, ...paths) {
  const before = made.contents();
  const result = made.json('import', ...paths);
  expect(result.ok).toBe(false);
  expect(made.contents()).toEqual(before);
  return result;
}
