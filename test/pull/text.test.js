import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { AGENTS, append, built, pulled, refused } from './support.js';

const TWO = { 'a.md': '# A\n\nFirst one.\n', 'b.md': '# B\nSecond one.\n\nLast one.\n' };

describe('an edit', () => {
  test.each([
    ['of a word', 'Second', '2nd', { 'b.md': '# B\n2nd one.\n\nLast one.\n' }],
    ['at the start', '# A', 'Hello.\n\n# A', { 'a.md': 'Hello.\n\n# A\n\nFirst one.\n' }],
    ['at the end', 'Last one.\n', 'Last one.\n\n## C\n\nNew.\n', { 'b.md': `${TWO['b.md']}\n## C\n\nNew.\n` }],
    ['between two fragments', '# B', '# New\n\nText.\n\n# B', { 'a.md': `${TWO['a.md']}\n# New\n\nText.\n` }],
    ['right above a fragment', '# B', 'Above.\n# B', { 'b.md': `Above.\n${TWO['b.md']}` }],
    ["that splits a fragment's first paragraph", '# B\n', '# B\n\n', { 'b.md': '# B\n\nSecond one.\n\nLast one.\n' }],
    ['that deletes a fragment', '# A\n\nFirst one.\n\n', '', { 'a.md': '\n' }],
    ['that deletes across two', 'First one.\n\n# B\nSecond one.\n\n', '', { 'a.md': '# A\n', 'b.md': 'Last one.\n' }],
  ])('%s goes to its fragment', (_name, from, to, changed) => {
    expect(pulled(built(TWO).edit(AGENTS, from, to))).toEqual(changed);
  });

  test('leaves frontmatter, notes, vars and escapes as they are', () => {
    const text = '---\ncategory: x\n---\n<!-- promptc: why -->\nUse {{LANG}} now.\nSay \\{{LANG}} often.\n';
    const app = built({ 'a.md': text }, { top: 'vars: { LANG: Go }' }).edit(AGENTS, 'now', 'today');
    expect(pulled(app.edit(AGENTS, 'often', 'once'))).toEqual({
      'a.md': text.replace('now', 'today').replace('often', 'once'),
    });
  });

  test.each([
    ['CRLF with a BOM', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le'), Buffer.from],
  ])('goes into a source in %s, and is read from an output in it', (_name, encode, asWritten = encode) => {
    const app = built({ 'a.md': encode('One é.\nTwo.\n') }).write({ [AGENTS]: encode('One é.\nNew ü.\nTwo.\n') });
    expect(app.json('pull').codes).toEqual([]);
    expect(readFileSync(app.path('sources/a.md'))).toEqual(asWritten('One é.\nNew ü.\nTwo.\n'));
    expect(app.build().read(AGENTS)).toBe('One é.\nNew ü.\nTwo.\n');
  });

  test('of a managed block leaves the text around it alone', () => {
    const app = built(TWO, { agent: 'targets: { agents-md: { managed: true } }' });
    app.write({ [AGENTS]: `Mine.\n\n${app.read(AGENTS).replace('First', '1st')}\nMine too.\n` });
    expect(pulled(app)).toEqual({ 'a.md': '# A\n\n1st one.\n' });
  });

  test('under a heading offset is written at the level of its source', () => {
    const app = built(TWO, { list: ['a.md', '{ path: b.md, headingOffset: 1 }'] });
    append(app.edit(AGENTS, '## B', '### Bee'), AGENTS, '\n### C\n\n```sh\n## kept\n```\n');
    expect(pulled(app)).toEqual({ 'b.md': '## Bee\nSecond one.\n\nLast one.\n\n## C\n\n```sh\n## kept\n```\n' });
  });
});

describe('includes', () => {
  const files = {
    'a.md': 'Steps:\n\n1. Check\n   {file:_list.md}\n2. Ship\n\n{file:_end.md}\n',
    '_list.md': '- x\n- y\n',
    '_end.md': 'Bye.\n',
  };

  test('lose their margin', () => {
    const app = built(files).edit(AGENTS, '   - y', '   - new\n\n     more\n   - why');
    expect(pulled(app)).toEqual({ '_list.md': '- x\n- new\n\n  more\n- why\n' });
  });

  test('do not take a section that is added after them', () => {
    expect(pulled(append(built(files), AGENTS, '\n## New\n'))).toEqual({ 'a.md': `${files['a.md']}\n## New\n` });
  });

  test('are removed with their text, and their files stay', () => {
    expect(pulled(built(files).edit(AGENTS, '\nBye.\n', ''))).toEqual({
      'a.md': 'Steps:\n\n1. Check\n   {file:_list.md}\n2. Ship\n',
    });
  });
});

describe('logic', () => {
  const text = 'Start.\n{% if git %}\nCommit often.\n{% else %}\nNo git.\n{% endif %}\n';
  const top = 'flags: { git: true }\nvars: { LANGS: [Go, Rust] }';
  const loop = 'Use:\n{% for lang in LANGS %}\n- the {{lang}} tools\n{% endfor %}\n';

  test('an edit inside a branch stays there', () => {
    expect(pulled(built({ 'a.md': text }, { top }).edit(AGENTS, 'often', 'rarely'))).toEqual({
      'a.md': text.replace('often', 'rarely'),
    });
  });

  test('a section added after a branch is outside it', () => {
    expect(pulled(append(built({ 'a.md': text }, { top }), AGENTS, '\n## New\n'))).toEqual({
      'a.md': `${text}\n## New\n`,
    });
  });

  test('an edit across a tag names the tag', () => {
    const app = built({ 'a.md': `${text}End.\n` }, { top }).edit(AGENTS, 'Start.\nCommit often.\n', '');
    expect(refused(app)).toMatchObject([{ code: 'edit-unmapped', related: [{ file: 'sources/a.md', line: 2 }] }]);
  });

  test("a loop's text is pulled only if every pass has the edit", () => {
    const app = built({ 'a.md': loop }, { top }).edit(AGENTS, 'Go tools', 'Go linters');
    expect(refused(app)).toMatchObject([
      { code: 'edit-unmapped', line: 3, help: expect.stringContaining('every copy') },
    ]);
    expect(pulled(app.edit(AGENTS, 'Rust tools', 'Rust linters'))).toEqual({
      'a.md': loop.replace('tools', 'linters'),
    });
  });
});

describe('vars', () => {
  const withVar = () =>
    built({ 'a.md': 'One.\n\nUse Node {{NODE}} here.\n\nTwo.\n\nThree.\n' }, { top: 'vars:\n  NODE: "20"' });

  test.each(['22', '200', '2'])('a value edited to %s names its place in the manifest', (value) => {
    expect(refused(withVar().edit(AGENTS, '20', value))).toMatchObject([
      { code: 'edit-unmapped', file: AGENTS, line: 3, related: [{ file: MANIFEST, line: 2 }] },
    ]);
  });

  test('a line that is deleted takes its var with it', () => {
    expect(pulled(withVar().edit(AGENTS, 'Use Node 20 here.\n\n', ''))).toEqual({ 'a.md': 'One.\n\nTwo.\n\nThree.\n' });
  });

  test('a line that is moved keeps its var', () => {
    const app = append(withVar().edit(AGENTS, 'Use Node 20 here.\n\n', ''), AGENTS, '\nUse Node 20 here.\n');
    expect(pulled(app)).toEqual({ 'a.md': 'One.\n\nTwo.\n\nThree.\n\nUse Node {{NODE}} here.\n' });
  });
});

describe('new text that looks like syntax', () => {
  test.each([
    ['Say {{NAME}}.', 'Start.\nSay \\{{NAME}}.\n'],
    ['See {file:other.md}.', 'Start.\nSee \\{file:other.md}.\n'],
    ['{% if x %} and {% open', 'Start.\n\\{% if x %} and \\{% open\n'],
    ['`{% if x %}` and `${HOME}`', 'Start.\n`{% if x %}` and `${HOME}`\n'],
    ['Open `src/{{CWD}}`.', '---\nliteral: [CWD]\n---\nStart.\nOpen `src/{{CWD}}`.\n'],
    ['Say {{name}}.', '---\nliteral: [name]\n---\nStart.\nSay {{name}}.\n'],
    ['<!-- promptc: x -->', 'Start.\n<!<!-- promptc: -->-- promptc: x -->\n'],
  ])('%s stays text', (line, source) => {
    const app = append(built({ 'a.md': 'Start.\n' }), AGENTS, `${line}\n`);
    expect(pulled(app)).toEqual({ 'a.md': source });
    expect(app.json('check').codes).toEqual([]);
  });

  test('frontmatter added to a file that has none stays text', () => {
    const app = built({ 'a.md': 'Start.\n' }).edit(AGENTS, 'Start', '---\nwhen: x\n---\nStart');
    expect(pulled(app)).toEqual({ 'a.md': '---\n---\n---\nwhen: x\n---\nStart.\n' });
  });

  test("Kimi's escapes are undone, and its variables stay variables", () => {
    const file = '.kimi/agents/main.md';
    const app = built({ 'a.md': 'Run `${x}` in {{CWD}}.\n' }, { agent: 'targets: [kimi-cli]' }).edit(
      file,
      'Run',
      'Try',
    );
    expect(pulled(append(app, file, 'Or `${"${"}y}` at ${KIMI_NOW}.\n'), file)).toEqual({
      'a.md': 'Try `${x}` in {{CWD}}.\nOr `${y}` at ${KIMI_NOW}.\n',
    });
  });

  test("TOML's escapes are undone", () => {
    const file = '.codex/agents/main.toml';
    const app = built({ 'a.md': 'Use C:\\a.\n' }, { agent: 'description: Helps\ntargets: [codex-agent]' });
    expect(pulled(app.edit(file, 'a.\n', 'a or D:\\\\b.\n'), file)).toEqual({ 'a.md': 'Use C:\\a or D:\\b.\n' });
  });
});

describe('is refused', () => {
  test('in a title, naming the manifest', () => {
    const app = built(TWO, { list: ['a.md', '{ path: b.md, title: Rules }'] }).edit(AGENTS, 'Rules', 'Laws');
    expect(refused(app)).toMatchObject([{ code: 'edit-unmapped', line: 5, related: [{ file: MANIFEST }] }]);
  });

  test('in generated code', () => {
    const app = built(TWO, { agent: 'targets: [module]' }).edit('dist/main/prompt.json', 'First', '1st');
    const [{ help }] = app.json('build').diagnostics;
    expect(help).toMatch(
      /^promptc generates this code, so make the edits in the sources\nthen run `promptc build --force`/,
    );
    expect(app.json('diff').edited).toEqual(['dist/main/prompt.json']);
    expect(refused(app)).toMatchObject([{ code: 'edit-unmapped', file: 'dist/main/prompt.json' }]);
  });

  test('where a build would give other text, saying where', () => {
    expect(refused(built(TWO).edit(AGENTS, '# B', '\n# B'))).toMatchObject([
      { code: 'edit-unmapped', file: AGENTS, line: 5, message: expect.stringContaining('would write "# B"') },
    ]);
    expect(refused(append(built(TWO), AGENTS, 'No line break'))).toMatchObject([
      { line: 9, help: expect.stringContaining('one line break') },
    ]);
  });

  test('if the sources would not build', () => {
    const app = append(
      built(TWO, { agent: 'budget: 30\ntargets: [agents-md]' }),
      AGENTS,
      'More words. '.repeat(30).concat('\n'),
    );
    expect(refused(app)).toMatchObject([{ code: 'budget-exceeded' }]);
  });
});
