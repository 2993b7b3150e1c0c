import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFields, MANIFEST, project } from './support.js';

test('init writes a project that builds and checks', () => {
  const outer = project();
  const { status, written } = outer.json('init', 'apps\\new');
  assert.equal(status, 0);
  assert.deepEqual(written.toSorted(), Object.keys(outer.inside('apps/new').contents()));
  assertFields(outer.json('build', '--strict', '--config', '.\\apps\\new\\'), { status: 0, codes: [] });
  assertFields(outer.inside('apps/new').json('check', '--strict'), { status: 0, codes: [] });
  assertFields(outer.json('init', 'APPS\\NEW'), { codes: ['output-conflict'] });
});

test('the path of the schema has forward slashes', () => {
  const outer = project({ 'node_modules/promptc/schema.json': '{}' });
  outer.run('init', 'app');
  assert.match(outer.read(`app/${MANIFEST}`), /^# .*\$schema=\.\.\/node_modules\/promptc\/schema\.json\n/);
});
