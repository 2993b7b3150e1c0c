// What a build warns of follows from the rules of loading.
import { expect, it } from 'vitest';
import { sentences } from '../lint/support.js';
import { MANIFEST, project } from '../support/project.js';

const building = (text, options = '{}', files = {}) =>
  project({
    [MANIFEST]: `agents: { a: { fragments: a.md, targets: { agents-md: ${options} } } }\n`,
    'sources/a.md': text,
    ...files,
  });

it.each([
  ['reads it for want of a CLAUDE.md', { '.claude/settings.json': '{}' }, {}, true],
  ['imports it', { 'CLAUDE.md': '@AGENTS.md\n' }, {}, true],
  ['follows a link to it', {}, { 'CLAUDE.md': 'AGENTS.md' }, true],
  ['reads another file in its place', { '.claude/CLAUDE.md': 'Its own.\n' }, {}, false],
  ['is not used', {}, {}, false],
])('a comment in AGENTS.md is judged by whether Claude Code %s', (_how, files, links, isDropped) => {
  const folder = building('Rules.\n\n<!-- Always run the tests before you commit. -->\n', '{}', files).link(links);
  const expected = isDropped ? ['target-invalid'] : [];
  expect([folder.json('build').codes, folder.json('check').codes]).toEqual([expected, expected]);
});

it('an import of a folder in GEMINI.md is reported, and one of a file is not', () => {
  const folder = building('See @src/ and @src/a.ts too.\n', '{ path: GEMINI.md }', { 'src/a.ts': '' });
  expect(folder.json('build').diagnostics).toMatchObject([{ message: expect.stringContaining('`@src/`') }]);
});

it("an AGENTS.md that someone wrote counts towards Codex's limit, and the cut is shown in the source", () => {
  const folder = building(sentences('web', 450), '{ path: web/AGENTS.md }', { 'AGENTS.md': sentences('team', 450) });
  expect(folder.json('build').diagnostics).toMatchObject([
    {
      code: 'context-cut',
      file: 'sources/a.md',
      line: 307,
      message: expect.stringContaining('144 lines of web/AGENTS.md'),
    },
  ]);
});
