import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

test.each(['utf8', 'utf16le'])('import adds to a %s manifest with mixed line ends, and keeps its bytes', (encoding) => {
  const before = '\ufeff# ours\nagents:\r\n  a: { fragments: a.md }\r\n';
  const app = project({ [MANIFEST]: Buffer.from(before, encoding), 'sources/a.md': 'A.\n', 'b.md': 'Be brief.\n' });
  expect(app.run('import', 'b.md').status).toBe(0);
  const after = readFileSync(app.path(MANIFEST), encoding);
  expect(after.slice(0, before.length)).toBe(before);
  expect(after.slice(before.length)).toMatch(/^\r\n {2}b:\r\n(?:.*\r\n)+$/);
});
