import { expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

test.each(['utf8', 'utf16le'])('import adds to a %s manifest with mixed line ends, and keeps them', (encoding) => {
  const before = '\ufeff# ours\nagents:\r\n  a: { fragments: a.md }\r\n';
  const app = project({ [MANIFEST]: Buffer.from(before, encoding), 'sources/a.md': 'A.\n', 'b.md': 'Be brief.\n' });
  expect(app.run('import', 'b.md').status).toBe(0);
  const kept = encoding === 'utf8' ? before : before.slice(1);
  const after = app.read(MANIFEST);
  expect(after.slice(0, kept.length)).toBe(kept);
  expect(after.slice(kept.length)).toMatch(/^\r\n {2}b:\r\n(?:.*\r\n)+$/);
});
