import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { CLEAN, cursorRule, mirroring, RULES, SKILLS, skill } from './support.js';

const SOURCE = '.claude/skills/pdf/SKILL.md';
const COPY = '.agents/skills/pdf/SKILL.md';

it('a skill is copied byte for byte, with its side files, and its text is only text', () => {
  const text = '{{CWD}} {% if a %} {file:b.md} <!-- promptc: c --> {# d #} \\{{E}} $1 !`ls`\n\n```\nopen\n\n';
  const own = {
    'SKILL.md': `\ufeff${skill('pdf', text).replace('name: pdf', "name:  'pdf' # ours\nmodel: opus")}`.replaceAll(
      '\n',
      '\r\n',
    ),
    'scripts/fill.sh': 'echo\n',
    '.config/a': 'Hidden.\n',
  };
  const under = (folder, files) =>
    Object.fromEntries(Object.entries(files).map(([name, each]) => [`${folder}/skills/pdf/${name}`, each]));
  const made = mirroring(SKILLS, { ...under('.claude', { ...own, '.env': 'A=b\n' }), '.gitignore': '.env\n' }).commit();
  chmodSync(made.path('.claude/skills/pdf/scripts/fill.sh'), 0o755);
  const before = made.contents();
  expect(made.json('build')).toMatchObject(CLEAN);
  expect(made.contents()).toEqual({ ...before, ...under('.agents', own), [LOCK]: expect.any(String) });
  expect(statSync(made.path('.agents/skills/pdf/scripts/fill.sh')).mode & 0o100).toBeTruthy();
});

describe.each(['full', 'paths'])('with `lock: %s`', (lock) => {
  const files = {
    [SOURCE]: skill('pdf'),
    '.claude/skills/pdf/notes.md': 'Notes.\n',
    '.claude/skills/zip/SKILL.md': skill('zip'),
  };
  const built = () =>
    mirroring(SKILLS, { ...files, '.agents/skills/own/SKILL.md': skill('own') }, `lock: ${lock}\n`)
      .build()
      .commit();
  const statusesOf = ({ agents }) => Object.fromEntries(agents.map(({ name, status }) => [name, status]));

  it('an edit of a source needs a build, which reports it', () => {
    const made = built().remove('.promptc');
    expect(statusesOf(made.json('check'))).toEqual({ pdf: 'unchanged', zip: 'unchanged' });
    expect(made.edit(SOURCE, 'Do it', 'Do more').json('check').diagnostics).toMatchObject([
      { code: 'snapshot-drift', file: COPY },
    ]);
    expect(made.json('build', '--frozen').status).toBe(1);
    const result = made.json('build');
    expect([result.written, result.backups, statusesOf(result)]).toEqual([
      [COPY],
      [],
      { pdf: 'changed', zip: 'unchanged' },
    ]);
    expect(made.read(COPY)).toBe(skill('pdf', 'Do more.\n'));
  });

  it.each([
    ['in this clone', (made) => made],
    ['in a fresh clone', (made) => made.remove('.promptc')],
    ['in an earlier commit', (made) => made.commit().write({ 'other.txt': '' }).commit().remove('.promptc')],
  ])('the copies of sources that were deleted or renamed %s go', (_when, then) => {
    const made = built().remove('.claude/skills/pdf/notes.md').remove('.claude/skills/zip');
    then(made.write({ '.claude/skills/tar/SKILL.md': skill('tar') }));
    expect(made.json('check').status).toBe(1);
    const result = made.json('build');
    expect(result).toMatchObject({ ...CLEAN, written: ['.agents/skills/tar/SKILL.md'] });
    expect(result.removed.sort()).toEqual(['.agents/skills/pdf/notes.md', '.agents/skills/zip/SKILL.md']);
    expect(statusesOf(result)).toMatchObject({ tar: 'added', zip: 'removed' });
    expect([made.has('.agents/skills/zip'), made.has('.agents/skills/own')]).toEqual([false, true]);
    expect(made.commit().json('check')).toMatchObject(CLEAN);
  });

  it('a build that only removes a copy says so', () => {
    expect(built().remove('.claude/skills/zip').run('build').stdout).toMatch(/; removed 1 file\.\n$/);
  });

  it('two branches that each add a skill merge with no conflict', () => {
    const made = built();
    for (const name of ['new-a', 'new-b']) {
      made.git('switch', '--create', name, 'main');
      made
        .write({ [`.claude/skills/${name}/SKILL.md`]: skill(name) })
        .build()
        .commit();
    }
    made.git('merge', '--no-edit', 'new-a');
    expect(made.json('check')).toMatchObject(CLEAN);
  });
});

describe('a copy', () => {
  const built = () =>
    mirroring(SKILLS, { [SOURCE]: skill('pdf'), '.claude/skills/zip/SKILL.md': skill('zip') })
      .build()
      .commit();

  it('stays if it was edited before its source went', () => {
    const made = built().edit(COPY, 'Do it', 'Mine').remove('.claude/skills/pdf');
    expect(made.json('build')).toMatchObject({ status: 0, codes: ['output-kept'], removed: [] });
  });

  it('goes if its source was staged and never committed', () => {
    const made = built()
      .write({ '.claude/skills/tar/SKILL.md': skill('tar') })
      .build();
    made.git('add', '--all');
    made.git('rm', '-rf', '.claude/skills/tar');
    expect(made.json('build').removed).toEqual(['.agents/skills/tar/SKILL.md']);
  });

  it('is on its own once `!` leaves its source out', () => {
    const made = built().edit(MANIFEST, '.claude/skills/*/SKILL.md', '[.claude/skills/*/SKILL.md, "!**/pdf"]');
    expect(made.remove('.claude/skills/pdf').json('build')).toMatchObject({ ...CLEAN, removed: [] });
  });

  it('that was there before, and differs, is not replaced', () => {
    const made = mirroring(SKILLS, { [SOURCE]: skill('pdf'), [COPY]: skill('pdf', 'Mine.\n') });
    expect(made.json('build').diagnostics).toMatchObject([
      { code: 'output-modified', message: expect.stringContaining(SOURCE) },
    ]);
  });

  it('stays when all is ejected', () => {
    const made = built();
    expect(made.json('eject', 'pdf').diagnostics[0].help).toContain(`"!${SOURCE}"`);
    expect(made.json('eject').removed.sort()).toEqual([MANIFEST, LOCK]);
    expect([made.has(SOURCE), made.has(COPY)]).toEqual([true, true]);
  });
});

describe('for another runtime', () => {
  it('a rule keeps its globs, its subfolder and its package', () => {
    const made = mirroring('{ from: "**/.cursor/rules/**/*.mdc", targets: [claude-rule, copilot-instructions] }', {
      'web/.cursor/rules/code/ts.mdc': cursorRule('*.ts,src/**/*.js'),
    }).build();
    expect(made.read('web/.claude/rules/code/ts.md')).toBe(
      '---\ndescription: Types\npaths:\n  - "*.ts"\n  - src/**/*.js\n---\n\nUse types.\n',
    );
    expect(made.read('web/.github/instructions/code/ts.instructions.md')).toContain('applyTo: "*.ts,src/**/*.js"');
  });

  it('a rule that loads on request stops the build, until it is left out', () => {
    const made = mirroring(RULES, { '.cursor/rules/a.mdc': cursorRule('*.ts'), '.cursor/rules/b.mdc': cursorRule('') });
    expect(made.json('build').diagnostics).toMatchObject([
      {
        code: 'target-undecided',
        file: '.cursor/rules/b.mdc',
        line: 4,
        help: expect.stringContaining('"!.cursor/rules/b.mdc"'),
      },
    ]);
    made.edit(MANIFEST, '.cursor/rules/**/*.mdc', '[.cursor/rules/*.mdc, "!.cursor/rules/b.mdc"]');
    expect(made.json('build').written).toEqual(['.claude/rules/a.md', LOCK]);
  });

  it('an agent keeps its name and its limit, whatever another agent is called', () => {
    const source = '---\nname: auditor\ndescription: Audits\ntools: Read, Grep\n---\nLook.\n';
    const files = { '.claude/agents/team/audit.md': source, 'sources/a.md': 'A.\n' };
    const made = mirroring(
      '{ from: .claude/agents/**/*.md, targets: [gemini-agent] }',
      files,
      'agents: { audit: { fragments: a.md } }\n',
    );
    expect(made.build().read('.gemini/agents/audit.md')).toBe(
      '---\nname: auditor\ndescription: Audits\ntools:\n  - read_file\n  - grep_search\n---\n\nLook.\n',
    );
  });

  it('frontmatter that cannot be read stops the build, since it may hold a limit', () => {
    const files = { '.claude/agents/a.md': '---\nname: a\ndescription: One\ntwo\ntools: Read\n---\nLook.\n' };
    expect(mirroring('{ from: .claude/agents/*.md, targets: copilot-agent }', files).json('build').codes).toContain(
      'frontmatter-invalid',
    );
  });

  it('settings that are only typed in another way are no drift', () => {
    const typed = "---\npaths: ['src/**']\n---\nUse types.";
    const made = mirroring(RULES, { '.cursor/rules/a.mdc': cursorRule('src/**'), '.claude/rules/a.md': typed });
    expect(made.json('build').agents).toMatchObject([{ status: 'unchanged' }]);
    expect(made.commit().read('.claude/rules/a.md')).toBe(typed);
    expect(made.edit('.claude/rules/a.md', 'src', 'lib').json('check').status).toBe(1);
    made.write({ '.claude/rules/a.md': typed }).edit('.cursor/rules/a.mdc', 'Use types', 'Use more');
    expect(made.build().read('.claude/rules/a.md')).toContain('Use more.');
    made.git('checkout', '.');
    expect(made.remove('.promptc').remove('.cursor').json('build').removed).toEqual(['.claude/rules/a.md']);
  });
});

describe('links', () => {
  it("in a rule lead to the same files, Cursor's own too", () => {
    const text = '[a](mdc:docs/a.md#top) `[x](mdc:x.md)` [b](b.mdc) [c](README.md) [d](../../docs/a.md)\n';
    const made = mirroring(RULES, {
      '.cursor/rules/a.mdc': cursorRule('*', text),
      '.cursor/rules/b.mdc': cursorRule('*'),
      '.cursor/rules/README.md': '',
      '.claude/rules/README.md': '',
      'docs/a.md': '',
    });
    expect(made.build().read('.claude/rules/a.md')).toContain(
      '[a](../../docs/a.md#top) `[x](mdc:x.md)` [b](../../.cursor/rules/b.mdc) [c](../../.cursor/rules/README.md) [d](../../docs/a.md)\n',
    );
  });

  it('in a skill stay where they lead to a copy', () => {
    const text = '[a](refs/a.md) [b](refs/) [c](../zip/SKILL.md) [d](../../settings.json)\n';
    const files = {
      '.claude/skills/pdf/refs/a.md': '',
      '.claude/skills/zip/SKILL.md': skill('zip'),
      '.claude/settings.json': '',
    };
    const made = mirroring(SKILLS, { [SOURCE]: skill('pdf', text), ...files });
    expect(made.build().read(COPY)).toBe(skill('pdf', text.replace('../../settings', '../../../.claude/settings')));
  });

  it('of an adopted source lead from its further targets to the same file', () => {
    const made = project({
      'api/AGENTS.md': 'See [it](README.md).\n',
      'api/README.md': '',
      '.claude/rules/README.md': '',
    });
    made.run('adopt', 'api');
    made.edit(MANIFEST, '} }', '}, claude-rule: {} }').build();
    expect(made.read('.claude/rules/api-agents-md.md')).toContain('[it](../../api/README.md)');
  });
});

it.each([
  [
    'copies onto itself',
    '{ from: .claude/skills/*/SKILL.md, targets: { skill: { path: .claude/skills/*/SKILL.md } } }',
    'output-conflict',
  ],
  [
    'copies through a link onto itself',
    '{ from: .claude/skills/*/SKILL.md, targets: { skill: { path: linked/*/SKILL.md } } }',
    'output-conflict',
  ],
  ['matches nothing', '{ from: .claude/skils/*/SKILL.md, targets: skill }', 'mirror-empty'],
  ['has no targets', '{ from: .claude/skills/*/SKILL.md }', 'manifest-invalid'],
  ['reads TOML', '{ from: a.toml, targets: claude-code }', 'manifest-invalid'],
  ['reads outside the project', '{ from: ../a.md, targets: claude-rule }', 'path-outside'],
  [
    'writes a block',
    '{ from: .claude/skills/*/SKILL.md, targets: { agents-md: { managed: a, path: A.md } } }',
    'target-invalid',
  ],
])('a mirror that %s is reported', (_fault, mirror, code) => {
  const made = mirroring(mirror, { [SOURCE]: skill('pdf'), 'a.toml': '' });
  symlinkSync('.claude/skills', made.path('linked'));
  expect(made.json('build').codes).toEqual([code]);
  expect(made.read(SOURCE)).toBe(skill('pdf'));
});

it('a listed source that is renamed is reported, and its copy goes', () => {
  const made = mirroring('{ from: [a.md, b.md], targets: claude-rule }', { 'a.md': 'A.\n', 'b.md': 'B.\n' }).build();
  made.remove('b.md').write({ 'c.md': 'B.\n' });
  expect(made.json('build')).toMatchObject({ status: 0, codes: ['mirror-empty'], removed: ['.claude/rules/b.md'] });
});

it.each([
  ['full', 'true'],
  ['paths', 'true'],
  ['paths', 'team'],
])('with `lock: %s`, a source that holds a block of `managed: %s` keeps its copy', (lock, managed) => {
  const made = project({
    [MANIFEST]: `lock: ${lock}
mirrors: [{ from: "**/AGENTS.md", targets: claude-rule }]
agents:
  a: { fragments: a.md, targets: { agents-md: { managed: ${managed} } } }`,
    'AGENTS.md': 'Ours.\n',
    'sources/a.md': 'One.\n',
  }).build();
  made.edit('sources/a.md', 'One', 'Two').build();
  expect(made.read('.claude/rules/agents-md.md')).toMatch(/Ours\..*Two\./s);
  expect(made.json('check')).toMatchObject(CLEAN);
});
