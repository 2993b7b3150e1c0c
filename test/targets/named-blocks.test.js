import { symlinkSync } from 'node:fs';
import { format } from 'prettier';
import { describe, expect, it } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';

const block = (name, text) => `<!-- promptc:start ${name} -->\n${text}<!-- promptc:end ${name} -->\n`;
const agent = (name, path, managed = name) =>
  `  ${name}:\n    fragments: [${name}.md]\n    targets: { agents-md: { path: ${path}, managed: ${managed} } }\n`;
const SECURITY = '## Security\n\n- Never print a token.\n- Ask before you deploy.\n';
const STYLE = 'Write plainly.\n';
const EVERYWHERE = agent('security', '"**/AGENTS.md"');
const AT_TOP = agent('style', 'AGENTS.md');
const CLEAN = { status: 0, codes: [] };

describe.each(['full', 'paths'])('with `lock: %s`', (lock) => {
  const manifest = (...agents) => ({ [MANIFEST]: `lock: ${lock}\noutDir: null\nagents:\n${agents.join('')}` });
  const built = () =>
    project({
      ...manifest(EVERYWHERE, AT_TOP),
      'sources/security.md': SECURITY,
      'sources/style.md': STYLE,
      'AGENTS.md': '# Ours\n',
      'api/AGENTS.md': '# The API\n',
    })
      .build()
      .commit();
  const top = (security = SECURITY, style = STYLE) =>
    `# Ours\n\n${block('security', security)}\n${block('style', style)}`;

  it('one fragment reaches every AGENTS.md, beside a second block, and survives Prettier', async () => {
    const made = built();
    expect(made.read('AGENTS.md')).toBe(top());
    expect(made.read('api/AGENTS.md')).toBe(`# The API\n\n${block('security', SECURITY)}`);
    const formatted = await format(top(), { parser: 'markdown' });
    expect(formatted).not.toBe(top());
    made.write({ 'AGENTS.md': `${formatted}\nMore of ours.\n` });
    expect(made.json('check')).toMatchObject(CLEAN);

    made
      .commit()
      .remove('.promptc')
      .edit('sources/security.md', 'token', 'key')
      .edit('sources/style.md', 'plainly', 'less');
    expect(made.json('build')).toMatchObject({ ...CLEAN, backups: [] });
    expect(made.read('AGENTS.md')).toBe(
      `${formatted.replace('token', 'key').replace('plainly', 'less')}\nMore of ours.\n`,
    );
  });

  it.each([['this clone'], ['a fresh clone']])('edits in both blocks are pulled in %s', (clone) => {
    const made = built()
      .edit('AGENTS.md', 'token', 'key')
      .edit('AGENTS.md', 'plainly', 'less')
      .edit('AGENTS.md', 'Ours', 'We');
    if (clone === 'a fresh clone') made.remove('.promptc');
    expect(made.json('build').diagnostics).toMatchObject([
      { code: 'output-modified', line: 6 },
      { code: 'output-modified', line: 11 },
    ]);
    expect(made.json('pull')).toMatchObject({ ...CLEAN, pulled: ['AGENTS.md'] });
    expect(made.read('sources/style.md')).toBe('Write less.\n');
    expect(made.build().read('api/AGENTS.md')).toContain('Never print a key.');
    expect(made.read('AGENTS.md')).toBe(top(SECURITY.replace('token', 'key'), 'Write less.\n').replace('Ours', 'We'));
  });

  it('a build of one agent leaves the other block, edited or not', () => {
    const made = built().edit('AGENTS.md', 'plainly', 'less').edit('sources/security.md', 'token', 'key');
    expect(made.build('security').read('AGENTS.md')).toBe(top(SECURITY.replace('token', 'key'), 'Write less.\n'));
    const { backups } = made.json('build', '--force');
    expect(made.read(backups[0].copy)).toContain('Write less.');
  });

  it('a new file gets the block, and a deleted one stays deleted', () => {
    const made = built().remove('api').write({ 'web/AGENTS.md': '# Web\n' });
    expect(made.json('build')).toMatchObject({ ...CLEAN, written: ['web/AGENTS.md', LOCK] });
    expect([made.has('api'), made.json('check').status]).toEqual([false, 0]);
  });

  it('a block goes with its agent, in a fresh clone too, while the other changes', () => {
    const made = built().remove('.promptc').write(manifest(AT_TOP)).remove('sources/security.md');
    expect(made.edit('sources/style.md', 'plainly', 'less').json('build')).toMatchObject(CLEAN);
    expect(made.read('AGENTS.md')).toBe(`# Ours\n\n${block('style', 'Write less.\n')}`);
    expect(made.read('api/AGENTS.md')).toBe('# The API\n');
  });

  it('a block can be renamed, and an ejected one stays', () => {
    const made = built().write(manifest(EVERYWHERE, agent('style', 'AGENTS.md', 'tone')));
    const renamed = top().replaceAll('style', 'tone');
    expect(made.build().read('AGENTS.md')).toBe(renamed);
    expect(made.commit().run('eject', 'style').status).toBe(0);
    expect(made.build().read('AGENTS.md')).toBe(renamed);
  });
});

const single = (path, files) =>
  project({ [MANIFEST]: `agents:\n${agent('style', path)}`, 'sources/style.md': STYLE, ...files });

it("a glob stays out of what is not the repository's own", () => {
  const others = ['node_modules/x', 'build', 'sources', 'vendor/x', 'other'].map((folder) => `${folder}/AGENTS.md`);
  const made = single('["**/{AGENTS,CLAUDE}.md", "!vendor"]', {
    ...Object.fromEntries([...others, 'AGENTS.md'].map((path) => [path, 'Text.\n'])),
    '.gitignore': 'build\n',
  });
  symlinkSync('AGENTS.md', made.path('CLAUDE.md'));
  symlinkSync('/', made.path('outside'));
  made.inside('other').commit();
  made.git('init');
  expect(made.json('build').written.filter((path) => /^[^d].*\.md$/.test(path))).toEqual(['AGENTS.md']);
});

it('a glob that matches nothing is reported', () => {
  expect(single('"**/AGENTS.md"').json('build')).toMatchObject({ status: 0, codes: ['target-invalid'] });
});

it('a bare end marker closes a named block', () => {
  const made = single('AGENTS.md', { 'AGENTS.md': '<!-- promptc:start style -->\n<!-- promptc:end -->\nOurs\n' });
  expect(made.build().read('AGENTS.md')).toBe(`<!-- promptc:start style -->\n${STYLE}<!-- promptc:end -->\nOurs\n`);
});

it.each([
  ['one inside another', block('other', block('style', '')), 2],
  ["another's end", '<!-- promptc:start style -->\n<!-- promptc:end other -->\n', 2],
])('markers with %s are refused', (_fault, text, line) => {
  expect(single('AGENTS.md', { 'AGENTS.md': text }).json('build').diagnostics).toMatchObject([
    { code: 'target-invalid', line },
  ]);
});

it.each(['style', 'false'])('a second agent with `managed: %s` is a conflict', (managed) => {
  const made = single('AGENTS.md', { 'sources/b.md': 'B.\n' });
  made.write({ [MANIFEST]: made.read(MANIFEST) + agent('b', 'AGENTS.md', managed) });
  expect(made.json('build').codes).toEqual(['output-conflict']);
});

it("a block in a mirror's source reaches the copy in the same build", () => {
  const made = single('"**/AGENTS.md"', { 'AGENTS.md': '# Ours\n' });
  made.edit(
    MANIFEST,
    'agents:',
    'mirrors: { from: "**/AGENTS.md", targets: { agents-md: { path: "**/CLAUDE.md" } } }\nagents:',
  );
  expect(made.build().read('CLAUDE.md')).toBe(`# Ours\n\n${block('style', STYLE)}`);
  expect(made.edit('sources/style.md', 'plainly', 'less').json('build').written).toContain('CLAUDE.md');
  expect(made.read('CLAUDE.md')).toBe(`# Ours\n\n${block('style', 'Write less.\n')}`);
  expect(made.json('check')).toMatchObject(CLEAN);
});
