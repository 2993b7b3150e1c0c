import { expect, it } from 'vitest';
import { MANIFEST, project } from '../support/project.js';

it('explain names its own site for each include of one file', () => {
  const app = project({
    [MANIFEST]: 'agents: { a: { fragments: a.md } }',
    'sources/a.md': '{file:part.md}\nBetween.\n{file:part.md}\n',
    'sources/part.md': 'Shared.\n',
  });
  for (const line of [1, 3]) expect(app.run('explain', `a:${line}`).stdout).toContain(`sources/a.md:${line}`);
});
