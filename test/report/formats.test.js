import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { builtProject, range, TWO_AGENTS } from '../support/samples.js';

const HOSTILE =
  '::error::planted\n  ::stop-commands::x\n##[error]old \x1b[2J\x07 </details><script>x</script> @someone\n```\n~~~\n```';

describe('pretty', () => {
  test('marks the span under its source line, past tabs and wide characters', () => {
    const { stdout, stderr } = project({ ...TWO_AGENTS, 'sources/rules.md': '\n-\t文件 {{CDW}}\n' }).run('build');
    expect(stdout).toBe('');
    expect(stderr.split('\n')).toEqual([
      'error[placeholder-unknown]: unknown placeholder `CDW`',
      '  --> sources/rules.md:2:6',
      '   |',
      ' 2 | -    文件 {{CDW}}',
      '   |           ^^^^^^^',
      '   = agents: a, b',
      '   = help: did you mean `{{CWD}}`?',
      '   = help: if it is plain text, write `\\{{CDW}}` or list CDW under `literal`',
      '   = fix: --fix writes `CWD` here',
      '',
      'Failed with 1 error.',
      '',
    ]);
  });

  test('shows the other places involved', () => {
    const app = project({
      ...TWO_AGENTS,
      [MANIFEST]: 'agents:\n  a:\n    fragments: [rules.md, identity.md]\n    sections: [identity, rules]\n',
    });
    expect(app.run('build').stderr).toContain(
      ' 4 |     sections: [identity, rules]\n   |                          ----- the order is set here',
    );
  });

  test('shortens a very long line around the span', () => {
    const { stderr } = project({
      ...TWO_AGENTS,
      'sources/rules.md': `${'a '.repeat(5000)}{{CDW}}${' b'.repeat(5000)}`,
    }).run('build');
    const [source, marker] = stderr.split('\n').slice(3);
    expect([source.length < 200, source.indexOf('{{CDW}}')]).toEqual([true, marker.indexOf('^')]);
  });
});

test.each(['pretty', 'github'])('in %s, prompt text and file names stay text', (format) => {
  const app = builtProject({ [MANIFEST]: 'agents: { a: { fragments: "*.md" } }' });
  app.write({ 'sources/rules.md': HOSTILE, 'sources/x\n::error::name,\x1b.md': '{{input}} \x1b[31m' });
  const { stdout, stderr } = app.run('diff', '--format', format);
  const lines = (stdout + stderr).split('\n');
  expect(stdout).toContain('planted');
  expect(lines.filter((line) => /\p{Cc}|##\[/u.test(line))).toEqual([]);
  expect(lines.filter((line) => /^\s*::/.test(line) && !/^::(warning|notice) file=[^,:]*,line=/.test(line))).toEqual(
    [],
  );
});

describe('github', () => {
  test('is the default in Actions, with paths from the repository root, and the ordinary report too', () => {
    const app = project()
      .commit()
      .inside('a,b')
      .write({ ...TWO_AGENTS, 'sources/rules.md': '100% {{CDW}}' });
    const { status, stdout, stderr } = app.run('check', { env: { GITHUB_ACTIONS: 'true' } });
    expect(stdout).toMatch(
      /^::error file=a%2Cb\/sources\/rules\.md,line=1,col=6,endColumn=13,title=placeholder-unknown::unknown placeholder `CDW`%0Adid you mean .*\n$/,
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining('error[placeholder-unknown]')]);
    expect(app.json('check', { env: { GITHUB_ACTIONS: 'true' } }).status).toBe(1);
  });
});

describe('markdown', () => {
  const blocksOf = (markdown) => unified().use(remarkParse).parse(markdown).children;

  test('has a table of agents and a folded diff', () => {
    const { stdout } = builtProject()
      .edit('sources/rules.md', 'short', 'very brief')
      .run('diff', '--format', 'markdown');
    expect(stdout).toContain('| `a` | changed | 20 | 21 | +1 | 14 | changed `sources/rules.md` +1 |');
    expect(stdout).toContain('<del>`short`</del> <ins>`very brief`</ins>');
    expect(blocksOf(stdout).filter(({ type }) => type === 'code')).toMatchObject([
      { lang: 'diff', value: '- Keep answers short.\n+ Keep answers very brief.' },
    ]);
  });

  test('keeps prompt text inside its fence, and out of its HTML', () => {
    const app = builtProject({ 'sources/rules.md': '# <img src=x> | `a`\n\n````\nold\n````' });
    const blocks = blocksOf(app.edit('sources/rules.md', 'old', HOSTILE).run('diff', '--format', 'markdown').stdout);
    const [inFences, outside] = [true, false].map((isCode) =>
      JSON.stringify(blocks.filter(({ type }) => (type === 'code') === isCode)),
    );
    expect(inFences).toContain('<script>');
    expect(outside).not.toMatch(/<script|<img|planted/);
    expect(blocks.at(-1).value).toBe('</details>');
  });

  test('fits a GitHub comment, and says what was cut', () => {
    const textWith = (word) =>
      Object.fromEntries(range(100).map((index) => [`sources/${index}.md`, `${index} ${word} `.repeat(300)]));
    const app = builtProject({ [MANIFEST]: 'agents: { a: { fragments: "*.md" } }', ...textWith('old') }).write(
      textWith('new'),
    );
    const { stdout } = app.run('diff', '--format', 'markdown');
    expect(stdout.length).toBeLessThan(65_536);
    expect(stdout).toContain(`Cut to fit a GitHub comment:** ${100 - stdout.match(/<details>/g).length} edits`);
  });

  test('holds the diagnostics of a failed run', () => {
    const { status, stdout } = project({ ...TWO_AGENTS, 'sources/rules.md': '{{CDW}}' }).run(
      'check',
      '--format',
      'markdown',
    );
    expect([status, blocksOf(stdout)[1].value]).toEqual([1, expect.stringContaining('sources/rules.md:1:1')]);
  });
});
