import { describe, expect, test } from 'vitest';
import { MANIFEST } from '../support/project.js';
import { built, pulled, refused } from './support.js';

const FILE = '.claude/agents/main.md';
const TEXT = { 'a.md': 'Help.\n' };
const BLOCK = `description: Helps # why
targets:
  claude-code:
    # The cheap one.
    model: haiku
    tools: [Read, Grep]
`;

/** The lines of the manifest that a pull removes, with `-`, and adds, with `+`. */
function manifestChanges(app, file = FILE, ...args) {
  const before = app.read(MANIFEST).split('\n');
  const after = pulled(app, file, ...args)[MANIFEST].split('\n');
  const only = (lines, others, mark) =>
    lines.filter((line) => !others.includes(line)).map((line) => mark + line.trim());
  return [...only(before, after, '-'), ...only(after, before, '+')];
}

describe('a setting', () => {
  test.each([
    ['edited', 'haiku', 'opus', ['-model: haiku', '+model: opus']],
    ['edited in the agent', 'Helps', 'Helps a lot', ['-description: Helps # why', '+description: Helps a lot # why']],
    ['given a list item', '- Grep\n', '- Grep\n  - Bash\n', ['-tools: [Read, Grep]', '+tools: [Read, Grep, Bash]']],
    ['added', 'tools:', 'color: red\ntools:', ['+color: red']],
    ['added and unknown', 'Grep\n', 'Grep\nowner: me\n', ['+extra:', '+owner: me']],
    ['removed', 'model: haiku\n', '', ['-model: haiku']],
    ['that was a default', 'name: main', 'name: other', ['+name: other']],
    ['typed in another way', 'haiku', '"haiku"', ['+verbatim: |', '+model: "haiku"']],
  ])('%s goes to the manifest', (_name, from, to, changes) => {
    expect(manifestChanges(built(TEXT, { agent: BLOCK }).edit(FILE, from, to))).toEqual(changes);
  });

  test.each([
    ['targets: [claude-code, agents-md]', ['+targets:', '+claude-code:', '+model: opus', '+agents-md: {}']],
    ['targets: { claude-code: { color: red } }', ['+targets: { claude-code: { model: opus, color: red } }']],
  ])('is added to `%s`', (targets, added) => {
    const app = built(TEXT, { agent: `description: Helps\n${targets}` }).edit(FILE, 'Helps\n', 'Helps\nmodel: opus\n');
    expect(manifestChanges(app)).toEqual([`-${targets}`, ...added]);
  });

  test.each([
    ['cursor: { globs: ["*.ts"] }', '.cursor/rules/main.mdc', '*.ts', '*.ts,*.js', '{ globs: ["*.ts", "*.js"] }'],
    [
      'opencode: { permission: { edit: ask, bash: ask } }',
      '.opencode/agents/main.md',
      'bash: ask',
      'bash: deny',
      'edit: ask, bash: deny',
    ],
    ['codex-agent: { model: a }', '.codex/agents/main.toml', '"a"', '"b"', '{ model: b }'],
    ['kimi-cli: { tools: ["a:B"] }', '.kimi/agents/main.yaml', 'a:B', 'a:C', 'a:C'],
    ['markdown: { frontmatter: { a: 1 } }', 'main.md', 'a: 1', 'a: 1\nb: 2', '{ a: 1, b: 2 }'],
  ])('is read back from %s', (target, file, from, to, written) => {
    const app = built(TEXT, { agent: `description: Helps\ntargets:\n  ${target}` }).edit(file, from, to);
    expect(pulled(app, file)[MANIFEST]).toContain(written);
  });

  test.each([
    ['haiku', '"haiku"', 'model: haiku', 'model: opus'],
    ['Helps', "'Helps'", 'Helps # why', 'Assists'],
    ['tools:\n  - Read\n  - Grep', 'tools: [Read, Grep]', '[Read, Grep]', '[Read]'],
  ])('%j that was typed in another way warns once the manifest has another value', (from, typed, old, changed) => {
    const app = built(TEXT, { agent: BLOCK }).edit(FILE, from, typed);
    pulled(app, FILE);
    expect(app.json('check').codes).toEqual([]);
    const { diagnostics } = app.write({ [MANIFEST]: app.read(MANIFEST).replace(old, changed) }).json('build');
    expect(diagnostics).toMatchObject([
      { code: 'setting-overridden', excerpt: { text: expect.stringContaining(changed) } },
    ]);
  });

  test.each([
    ['codex-agent: { path: main.conf, model: aaa }', 'main.conf'],
    ['claude-code: { path: main.toml, model: aaa }', 'main.toml'],
    ['claude-code: { path: main.yaml, model: aaa }', 'main.yaml'],
  ])("is read in its target's format, whatever the extension, with %s", (target, file) => {
    const app = built(TEXT, { agent: `description: Helps\ntargets:\n  ${target}` });
    const { edits } = app.write({ 'sources/a.md': 'Help out.\n' }).json('build');
    expect(edits.map((edit) => edit.file)).toEqual(['sources/a.md']);
    expect(pulled(app.edit(file, 'aaa', 'bbb').edit(file, 'Help out', 'Help more'), file)).toEqual({
      [MANIFEST]: expect.stringContaining('model: bbb'),
      'a.md': 'Help more.\n',
    });
  });

  test('that another agent inherits needs --shared', () => {
    const app = built(TEXT, { agent: BLOCK, others: '  child: { extends: main }\n' }).edit(FILE, 'haiku', 'opus');
    expect(refused(app)).toMatchObject([{ code: 'edit-shared', file: MANIFEST, agents: ['child'] }]);
    expect(manifestChanges(app, FILE, '--shared')).toEqual(['-model: haiku', '+model: opus']);
  });

  test('that is no longer YAML is located', () => {
    expect(refused(built(TEXT, { agent: BLOCK }).edit(FILE, 'model: haiku', 'model: a\nmodel: b'))).toMatchObject([
      { code: 'edit-unmapped', file: FILE, line: 5 },
    ]);
  });
});

describe('a var in an edited setting', () => {
  const RULE = '.cursor/rules/main.mdc';
  const withVars = () =>
    built(TEXT, {
      top: 'vars: { TOOL: Read, TEAM: a, DIR: src }',
      agent: `description: Has a plan for {{TEAM}} in {{DIR}}
targets:
  claude-code:
    tools: ["{{TOOL}}", Grep]
  cursor:
    globs: ["{{DIR}}/*.ts"]`,
    });

  test.each([
    ['where its value is also other text', FILE, 'a plan', 'a good plan', 'Has a good plan for {{TEAM}} in {{DIR}}'],
    ['where it was moved', FILE, 'for a in src', 'in src for a', 'Has a plan in {{DIR}} for {{TEAM}}'],
    ['in a list that grew', FILE, '- Grep\n', '- Grep\n  - Bash\n', '["{{TOOL}}", Grep, Bash]'],
    ['in a list that the output joins', RULE, '*.ts', '*.ts,*.js', '["{{DIR}}/*.ts", "*.js"]'],
    ['in an edited item', RULE, '*.ts', '**/*.ts', '["{{DIR}}/**/*.ts"]'],
  ])('stays a var %s', (_name, file, from, to, written) => {
    expect(pulled(withVars().edit(file, from, to), file)[MANIFEST]).toContain(written);
  });

  test('goes with its item', () => {
    expect(pulled(withVars().edit(FILE, '  - Read\n', ''), FILE)[MANIFEST]).toContain('tools: [Grep]');
  });

  test.each([
    [FILE, 'in src', 'in srcs', 'DIR'],
    [FILE, '- Read', '- Bash', 'TOOL'],
    [RULE, 'src/', 'lib/', 'DIR'],
  ])('is not given another value in %s by changing `%s`', (file, from, to, name) => {
    expect(refused(withVars().edit(file, from, to))).toMatchObject([
      { code: 'edit-unmapped', file, message: expect.stringContaining(`the value of \`${name}\``) },
    ]);
  });
});
