import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { TARGETS } from '../../src/targets/index.js';
import { REPOSITORY } from '../support/project.js';

it('every option has a description of one line, which schema.json holds', () => {
  const schema = JSON.stringify(JSON.parse(readFileSync(join(REPOSITORY, 'schema.json'), 'utf8')));
  for (const [target, { options }] of TARGETS) {
    for (const [key, { description }] of Object.entries(options)) {
      expect(description, `${target}: ${key}`).toMatch(/^.+\.$/);
      expect(schema.includes(JSON.stringify(description)), `${target}: ${key}`).toBe(true);
    }
  }
  expect(schema.includes('"acceptEdits"')).toBe(true);
});
