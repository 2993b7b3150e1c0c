import { symlinkSync } from 'node:fs';
import { adopt } from 'promptc';
import { describe, expect, it } from 'vitest';
import { LOCK, MANIFEST, project } from '../support/project.js';
import { claudeAgent, kimiAgent, manifestOf } from './helpers.js';

const AGENT = '.claude/agents/reviewer.md';
const skill = (name, body = 'Do it.\n') => claudeAgent(name, `\n${body}`);
const targetsOf = ({ adopted }) => Object.fromEntries(adopted.map(({ path, target }) => [path, target]));
const reasonsOf = ({ skipped }) => Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]));

const LOOKS_LIKE_SYNTAX = [
  'Use {{CWD}}, {{ MISSING }}, {{lower}}, <<OS>>, $<NAME>, ${HOME_DIR} and {{CWD without an end.',
  '\\{{CWD}}, \\{{user.name}}, {{CWD | upper}} and `{{PLANS_DIR}}`.',
  '{% if user %}Hello{% endif %} \\{% raw %} {% never closed',
  '{file:other.md} \\{file:other.md}',
  '<!-- promptc: a note with {{OS}} -->',
  '    {% for a in b %}',
  '<!-- promptc: never closed',
].join('\n\n');

const AS_TYPED = {
  [AGENT]: `---\n# A comment\nname:   'reviewer'  # why\n\ndescription: >-\n  Reviews {{CWD}}\ntools: [Read,Grep]\nversion: 1.10\n---  \n\n\n# Title\n\n\n\nText.  \n\n\n`,
  '.claude/agents/own-keys.md': claudeAgent(
    'own-keys',
    'Text.\n',
    'when: never\ncategory: [a]\ntemplate: x\nliteral: 1\n',
  ),
  '.claude/agents/windows.md': `\ufeff${claudeAgent('windows', '\nOne.\n\nTwo.\n').replaceAll('\n', '\r\n')}`,
  '.claude/agents/no-body.md': claudeAgent('no-body', '').trimEnd(),
  '.claude/commands/fix.md': 'Fix $1 after !`git status`.',
  '.claude/rules/rule.md': '---\n\nA rule above prose.\n\n---\n',
  '.cursor/rules/ts.mdc': '---\ndescription:\nglobs: *.ts, *.tsx\nalwaysApply: false\n---\nUse types.\n',
  'AGENTS.md': `\n\n${LOOKS_LIKE_SYNTAX}`,
  'empty/AGENTS.md': '',
  'templates/{{NAME}}/AGENTS.md': 'A path that looks like a var.\n',
};

describe('adopt', () => {
  it('gives every file back byte for byte, from a source that is a copy of it', () => {
    const made = project(AS_TYPED).commit();
    const { adopted, skipped } = made.json('adopt', '.');
    expect(skipped).toEqual([]);
    expect(adopted.map(({ path }) => path).sort()).toEqual(Object.keys(AS_TYPED).sort());
    for (const { path, source } of adopted) expect(made.read(source)).toBe(AS_TYPED[path]);
    // Without the originals, a build cannot pass by leaving them alone.
    for (const path of Object.keys(AS_TYPED)) made.remove(path);
    made.build();
    expect(made.git('status', '--porcelain', '--untracked-files=no')).toBe('');
    const { status, codes } = made.json('check');
    expect([status, codes.filter((code) => /^(?:placeholder|tag|note)-/.test(code))]).toEqual([0, []]);
    expect(manifestOf(made)).toMatchObject({ lock: 'paths', outDir: null });
  });

  it('writes three lines for a file', () => {
    const made = project({ 'skills/pdf/SKILL.md': skill('pdf') });
    made.run('adopt', '.');
    expect(made.read(MANIFEST).split('agents:\n')[1]).toBe(
      '  pdf:\n    source: skill/pdf.md\n    targets: { skill: { path: skills/pdf/SKILL.md } }\n',
    );
  });

  it('lets a source use vars and logic, and puts later fragments after one blank line', () => {
    const made = project({ ...AS_TYPED, 'docs/AGENTS.md': 'Keep {{TEAM}} as it is.' });
    made.run('adopt', '.');
    made.write({ 'prompt-sources/end.md': 'The end.\n' });
    made.edit(MANIFEST, 'agents:', 'vars: { TEAM: Core }\nflags: { loud: true }\nappend: [end.md]\nagents:');
    made.edit('prompt-sources/agents-md/docs-agents-md.md', 'is.', 'is, <<TEAM>>{% if loud %}!{% endif %}').build();
    expect(made.read('docs/AGENTS.md')).toBe('Keep {{TEAM}} as it is, Core!\n\nThe end.\n');
    expect(made.read(AGENT)).toBe(`${AS_TYPED[AGENT].replace(/\n+$/, '')}\n\nThe end.\n`);
    expect(made.read('.claude/agents/windows.md')).toBe(`${AS_TYPED['.claude/agents/windows.md']}\r\nThe end.\r\n`);
    expect(made.read('.claude/agents/no-body.md')).toBe(claudeAgent('no-body', '\nThe end.\n'));
    expect(made.read('empty/AGENTS.md')).toBe('The end.\n');
  });

  it('checks the settings in the source, and gives its description to other targets', () => {
    const made = project({ [AGENT]: claudeAgent('reviewer', 'Text.\n') });
    made.run('adopt', '.');
    const source = 'prompt-sources/claude-code/reviewer.md';
    made.edit(MANIFEST, 'targets: claude-code', 'targets: [claude-code, opencode]').build();
    expect(made.read('.opencode/agents/reviewer.md')).toBe('---\ndescription: Does reviewer\n---\n\nText.\n');
    made.edit(source, 'description: Does reviewer', 'maxTurns: many');
    expect(made.json('build').diagnostics).toMatchObject([
      { code: 'target-invalid', severity: 'error', file: source, line: 1 },
      { code: 'target-invalid', severity: 'warning', file: source, line: 3, column: 11 },
    ]);
    made.edit(MANIFEST, '[claude-code, opencode]', '{ claude-code: { model: opus } }');
    expect(made.run('build').stderr).toContain(`put it in the frontmatter of ${source}`);
  });

  it('tells runtimes apart by place and name, in plugins and packages too', () => {
    const expected = {
      '.github/agents/a.md': 'copilot-agent',
      '.claude/agents/readme-writer.md': 'claude-code',
      'agents/b.agent.md': 'copilot-agent',
      'instructions/c.instructions.md': 'copilot-instructions',
      '.github/copilot-instructions.md': 'agents-md',
      '.github/prompts/d.prompt.md': 'markdown',
      '.gemini/agents/e.md': 'gemini-agent',
      '.claude/output-styles/f.md': 'markdown',
      'plugins/p/agents/g.md': 'claude-code',
      'plugins/p/commands/h.md': 'claude-command',
      'packages/x/GEMINI.md': 'agents-md',
      '.cursorrules': 'markdown',
    };
    const made = project({
      ...Object.fromEntries(Object.keys(expected).map((path) => [path, claudeAgent('same', 'Text.\n')])),
      'plugins/p/.claude-plugin/plugin.json': '{}',
      'docs/agents/overview.md': '# Agents\n',
      'node_modules/x/AGENTS.md': 'Theirs.\n',
      '.github/pull_request_template.md': 'Why?\n',
    });
    const result = made.json('adopt', '.');
    expect([targetsOf(result), result.skipped]).toEqual([expected, []]);
  });

  it("keeps sources out of the runtimes' sight and out of the repository's folders", () => {
    const made = project({
      'Prompt-Sources/x.txt': '',
      'skills/agents/SKILL.md': skill('agents'),
      'CLAUDE.md': 'Hi.\n',
    });
    expect(made.json('adopt', '.').adopted.map(({ source }) => source)).toEqual([
      'prompt-sources-2/agents-md/claude-md.md',
      'prompt-sources-2/skill/agents-source.md',
    ]);
  });

  it('lists what it leaves, with the reason, and adopts the rest', () => {
    const made = project({
      'AGENTS.md': 'Fine.\n',
      '.gitignore': 'CLAUDE.local.md\n',
      'CLAUDE.local.md': 'Mine.\n',
      '.claude/agents/broken.md': '---\nname: broken\ndescription: One\ntwo\n---\nText.\n',
      '.claude/agents/bare.md': '---\nname: bare\n---\nText.\n',
      '.claude/agents/notes.md': 'Notes.\n',
      '.claude/rules/latin.md': Buffer.from('caf\xe9', 'latin1'),
      '.claude/rules/wide.md': Buffer.from('\ufeffText.', 'utf16le'),
      '.claude/rules/return.md': 'One.\rTwo.\n',
      '.kimi/agents/k.yaml': kimiAgent(['name: k', 'system_prompt_path: ./k.txt']),
      '.kimi/agents/k.txt': 'Text.\n',
      '.gemini/commands/c.toml': 'prompt = "Do it."\n',
      'skills/s/SKILL.md': skill('s'),
      'skills/s/assets/AGENTS.md': 'A template.\n',
      'vendor/.cursor/rules/v.mdc': 'Theirs.\n',
    });
    symlinkSync('AGENTS.md', made.path('CLAUDE.md'));
    symlinkSync('../skills', made.path('.claude/skills'));
    const result = made.commit().json('adopt', '.', '--exclude', 'vendor');
    expect(Object.keys(targetsOf(result))).toEqual(['AGENTS.md', 'skills/s/SKILL.md']);
    const reasons = {
      '.claude/agents/bare.md': 'needs a description',
      '.claude/agents/broken.md': 'on line 3, `description` goes on over lines',
      '.claude/agents/notes.md': 'no name and no description',
      '.claude/rules/latin.md': 'not UTF-8',
      '.claude/rules/return.md': 'a carriage return stands alone',
      '.claude/rules/wide.md': 'not UTF-8',
      '.claude/skills': 'a symbolic link to skills',
      '.gemini/commands/c.toml': 'not Markdown',
      '.kimi/agents/k.yaml': '`promptc import` converts it',
      'CLAUDE.local.md': 'git ignores it',
      'CLAUDE.md': 'a symbolic link to AGENTS.md',
      'skills/s/assets/AGENTS.md': 'a side file of the skill skills/s',
      'vendor/.cursor/rules/v.mdc': '--exclude',
    };
    expect(reasonsOf(result)).toEqual(
      Object.fromEntries(Object.entries(reasons).map(([path, part]) => [path, expect.stringContaining(part)])),
    );
    expect(made.build().git('status', '--porcelain', '--untracked-files=no')).toBe('');
  });

  it('adopts only new files when it runs again, even if the project appends to them', () => {
    const made = project({ 'AGENTS.md': 'One.\n' });
    made.run('adopt', '.');
    made.write({ 'prompt-sources/end.md': 'End.\n' }).edit(MANIFEST, 'agents:', 'append: [end.md]\nagents:').build();
    const before = made.commit().contents();
    expect(made.run('adopt', '.').stdout).toBe('Nothing new to adopt.\n');
    expect(made.contents()).toEqual(before);
    made.write({ 'web/AGENTS.md': 'Two.\n' });
    expect(targetsOf(made.json('adopt', '.'))).toEqual({ 'web/AGENTS.md': 'agents-md' });
    expect(made.build().read('web/AGENTS.md')).toBe('Two.\n\nEnd.\n');
  });

  it('gives no file two owners, from inside a project or above one', () => {
    const made = project({ 'AGENTS.md': 'One.\n', 'own/AGENTS.md': 'Two.\n', 'web/AGENTS.md': 'Three.\n' }).commit();
    made.inside('own').run('adopt', '.');
    expect(reasonsOf(made.json('adopt', '.', '--exclude', 'web')).own).toBe('it is a promptc project of its own');
    expect(targetsOf(made.inside('web').json('adopt', '.'))).toEqual({ 'web/AGENTS.md': 'agents-md' });
    expect(made.has(`web/${MANIFEST}`)).toBe(false);
  });

  it("writes a rule's globs for the runtimes that are added to it", () => {
    const made = project({ '.cursor/rules/ts.mdc': '---\nglobs: *.ts,*.tsx\n---\nUse types.\n' });
    made.run('adopt', '.');
    made.edit(MANIFEST, 'targets: cursor', 'targets: [cursor, claude-rule, copilot-instructions]').build();
    expect(made.read('.claude/rules/ts.md')).toContain('paths:\n  - "*.ts"\n  - "*.tsx"\n');
    expect(made.read('.github/instructions/ts.instructions.md')).toContain('applyTo: "*.ts,*.tsx"\n');
  });

  it('is a library function, and writes nothing in a dry run', async () => {
    const made = project({ 'AGENTS.md': 'One.\n', 'notes/style.txt': 'Two.\n' });
    const paths = [made.folder, made.path('notes/style.txt')];
    const dry = await adopt({ config: made.folder, paths, dryRun: true });
    expect(targetsOf(dry)).toEqual({ 'AGENTS.md': 'agents-md', 'notes/style.txt': 'markdown' });
    expect([dry.written, made.has(MANIFEST), made.has('.promptc')]).toEqual([[], false, false]);
    expect((await adopt({ config: made.folder, paths })).written.slice(-2)).toEqual([LOCK, MANIFEST]);
    expect(await adopt({ config: made.folder, dryRun: 'maybe' })).toMatchObject({ ok: false, adopted: [] });
  });
});

describe('eject', () => {
  const adopted = () => {
    const made = project({ 'AGENTS.md': 'One.\n', [AGENT]: claudeAgent('reviewer', 'Two.\n') }).commit();
    made.run('adopt', '.');
    return made.build();
  };

  it('leaves the files of one agent, which no later build touches', () => {
    const made = adopted().edit(MANIFEST, '  agents-md:', '  # Ours.\n  agents-md:');
    expect(made.json('eject', 'reviewer').removed).toEqual(['prompt-sources/claude-code/reviewer.md']);
    expect(made.read(MANIFEST)).toMatch(/agents:\n {2}# Ours.\n {2}agents-md:\n/);
    expect(made.run('check').status).toBe(0);
    expect(made.build().read(AGENT)).toBe(claudeAgent('reviewer', 'Two.\n'));
  });

  it('undoes the adoption when it ejects all, but keeps a source with edits that were not built', () => {
    const made = adopted().edit('prompt-sources/agents-md/agents-md.md', 'One', 'Unbuilt');
    expect(made.run('eject').stdout).toContain('Kept prompt-sources/agents-md/agents-md.md, since it differs');
    expect(made.git('status', '--porcelain', '-uall')).toBe('?? prompt-sources/agents-md/agents-md.md\n');
  });

  it('refuses an unknown agent, and one that another extends', () => {
    const made = adopted().edit(MANIFEST, 'agents:', 'agents:\n  child: { extends: reviewer, targets: null }');
    const before = made.contents();
    expect(made.json('eject', 'reveiwer').diagnostics[0].help).toBe('did you mean `reviewer`?');
    expect(made.json('eject', 'reviewer').codes).toEqual(['manifest-invalid']);
    expect(made.contents()).toEqual(before);
  });
});
