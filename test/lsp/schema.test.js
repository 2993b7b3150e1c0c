import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/project.js';

const root = JSON.parse(readFileSync(join(REPOSITORY, 'schema.json'), 'utf8'));

function alternativesOf(schema) {
  if (typeof schema !== 'object') return [];
  const referred = root.$defs[schema.$ref?.split('/').at(-1)];
  return [schema, ...[referred, ...(schema.anyOf ?? []), schema.items].flatMap(alternativesOf)];
}

function keysBelow(schema, path) {
  return alternativesOf(schema).flatMap(({ properties = {}, additionalProperties }) => [
    ...Object.entries(properties).flatMap(([key, value]) => [
      { path: `${path}/${key}`, isDescribed: alternativesOf(value).some(({ description }) => description) },
      ...keysBelow(value, `${path}/${key}`),
    ]),
    ...keysBelow(additionalProperties, `${path}/*`),
  ]);
}

test('every key in schema.json has a description for editors to show', () => {
  const keys = keysBelow(root, '');
  expect(keys.map(({ path }) => path)).toContain('/agents/*/targets/claude-code/model');
  expect(keys.filter(({ isDescribed }) => !isDescribed).map(({ path }) => path)).toEqual([]);
});
