import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { LOCK, MANIFEST, project } from '../support/project.js';

const claudeAgent = (name, body, more = '') => `---\nname: ${name}\ndescription: Does ${name}\n${more}---\n${body}`;
const kimiAgent = (lines) => `version: 1\nagent:\n${lines.map((line) => `  ${line}\n`).join('')}`;
const manifestOf = (made) => parse(made.read(MANIFEST));
const bodyOf = (text) => text.slice(text.indexOf('\n---\n') + 5);

/** Imports, builds and checks, all of which have to succeed. */
function imported(made, ...paths) {
  const result = made.json('import', ...paths);
  expect(result.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(made.build().run('check').status).toBe(0);
  return result;
}

function refused(made, ...paths) {
  const before = made.contents();
  const result = made.json('import', ...paths);
  expect(result.ok).toBe(false);
  expect(made.contents()).toEqual(before);
  return result;
}

describe('one big prompt', () => {
  test('is split at its headings into named fragments', () => {
    const text =
      '# Bot\n\nHello.\n\n## 1. Safety rules\n\nCare.\n\n### More\n\n```\n## no\n```\n\n## Tone\n\nIn {{CWD}}.\n';
    const made = project({ 'My Bot.md': text });
    expect(imported(made, 'My Bot.md').codes).toEqual([]);
    expect(manifestOf(made).agents).toEqual({
      'my-bot': {
        fragments: ['my-bot/intro.md', 'my-bot/safety-rules.md', 'my-bot/tone.md'],
        sections: ['intro', 'safety-rules', 'tone'],
      },
    });
    expect(made.read('sources/my-bot/tone.md')).toBe('## Tone\n\nIn {{CWD}}.\n');
    expect(made.prompt('my-bot')).toBe(text);
  });

  test.each([
    ['runs of blank lines', '# A\n\na\n\n\n\n# B\n\nb\n\n# C\n'],
    ['no blank line, and one with spaces', '# A\na\n# B\nb\n  \n# C\nc  \n'],
    ['a repeated section', '# A\n\nx\n\n# B\n\n# A\n\nx\n'],
    ['headings that make no file name', '# ???\n\n# 1\n\n# 規則\n\n# NUL\n\n# a/../b\n'],
    ['dividers', 'one\n\n====\n\n<rules>\ntwo\n\n====\n\nthree\n'],
    ['a rule at the start', '---\n\nSome prose.\n\n---\n\n# A\n'],
    [
      "promptc's own syntax",
      '\\{{CWD}} {{CWD}} {file:x.md} \\{file:y.md} <<CWD> <!-- promptc: {{OS}} --> <!-- promptc:\n',
    ],
  ])('comes back byte for byte with %s', (_name, text) => {
    const made = project({ 'p.md': text });
    imported(made, 'p.md');
    expect(made.prompt('p')).toBe(text);
  });

  test('is never cut inside a Jinja block', () => {
    const made = project({ 'p.md': '# A\n\n{% if x %}\n\n# B\n\n{% endif %}\n\n# C\n' });
    imported(made, 'p.md');
    expect(manifestOf(made).agents.p.sections).toEqual(['a', 'c']);
  });

  test('is cut between XML elements, and never inside one', () => {
    const text =
      'Hi.\n\n<rules>\n# One\n\n# Two\n</rules>\n\n<examples>\n<example>\n# Summary\n</example>\n</examples>\n';
    const made = project({ 'p.md': text });
    imported(made, 'p.md');
    expect([manifestOf(made).agents.p.sections, made.prompt('p')]).toEqual([['intro', 'rules', 'examples'], text]);
  });

  test('names a section that has no heading by its label or its first telling words', () => {
    const made = project({
      'p.md': ['Hi.', '1. **Tone:** be calm.', 'Your task is to find bugs early.'].join('\n\n====\n\n'),
    });
    imported(made, 'p.md');
    expect(manifestOf(made).agents.p.sections).toEqual(['intro', 'tone', 'find-bugs-early']);
  });

  test('has its unknown placeholders declared, and the rest marked literal', () => {
    const made = project({ 'p.md': 'Fix {{TICKET}} in ${HOME}, as `<<EOF>>`.\r\n' });
    expect(imported(made, 'p.md')).toMatchObject({ placeholders: ['TICKET'], codes: [] });
    expect(made.read('sources/p/intro.md')).toBe(
      '---\nliteral: [HOME, EOF]\n---\nFix {{TICKET}} in ${HOME}, as `<<EOF>>`.\n',
    );
  });
});

describe('a folder of sections', () => {
  const sections = { 'bot/10-end.md': 'End.\n', 'bot/2-agent_role.xml': '<role>\n', 'bot/README.md': 'About\n' };

  test('is joined in natural order', () => {
    const made = project(sections);
    expect(imported(made, 'bot').skipped).toEqual([{ path: 'bot/README.md', reason: 'not a prompt' }]);
    expect(made.prompt('bot')).toBe('<role>\n\nEnd.\n');
  });

  test('takes its order and separator from a template', () => {
    const made = project({ ...sections, 'bot/template.md': '{{END}}\n====\n{{AGENT_ROLE}}\n', 'bot/spare.md': 'x' });
    expect(imported(made, 'bot').skipped).toContainEqual({ path: 'bot/spare.md', reason: 'no template names it' });
    expect(manifestOf(made).agents.bot).toMatchObject({ sections: ['end', 'agent_role'], separator: '\n====\n' });
    expect(made.prompt('bot')).toBe('End.\n\n====\n<role>\n');
  });

  test('points out a misspelt name in the template', () => {
    const made = project({ ...sections, 'bot/tools.md': 'T', 'bot/template.md': '{{END}}{{AGENT_ROLE}}{{TOOL}}' });
    expect(imported(made, 'bot').diagnostics).toMatchObject([{ column: 22, help: 'did you mean `{{TOOLS}}`?' }]);
  });

  test('warns if it joins several folders', () => {
    expect(imported(project({ ...sections, 'bot/more/x.md': 'X' }), 'bot').codes).toEqual(['import-incomplete']);
  });

  test('keeps the prose of a template that is given beside it', () => {
    const made = project({ ...sections, 'main.txt': 'Hi {{USER}}.\n{{AGENT_ROLE}}\n```\n{{END}}```\nBye.\n' });
    imported(made, 'main.txt', 'bot');
    expect(made.prompt('main')).toBe('Hi {{USER}}.\n<role>\n\n```\nEnd.\n```\nBye.\n');
  });
});

describe("runtimes' files", () => {
  const files = {
    '.claude/agents/team/Reviewer.md': claudeAgent(
      'code-reviewer',
      'Review {{CWD}}.\n',
      'tools: Read, Grep\nnovel: 3\n',
    ),
    '.claude/commands/fix.md': claudeAgent('fix', 'A command.\n'),
    '.cursor/rules/ts rules.mdc':
      '---\ndescription: Types: strict\nglobs: **/*.ts,*.tsx\nalwaysApply: true\n---\nRule.\n',
    '.opencode/agent/docs.md': '---\nmode: subagent\ntemperature: 0.10\ntools:\n  bash: false\n---\nWrite.\n',
    '.kimi-code/agents/scout.md': claudeAgent('scout', 'In ${cwd} or `${cwd}`, not {{cwd}}. ${base_prompt}\n'),
    '.agents/skills/pdf/SKILL.md': claudeAgent('pdf', 'Read PDFs.\n', 'metadata:\n  version: 1.0\n'),
    '.agents/skills/pdf/reference.md': 'Not a prompt.\n',
    'AGENTS.md': '\ufeff# Rules\r\n\r\nTest.\r\n\r\n',
    'web/CLAUDE.md': 'Use ${OS}.',
    'docs/guide.md': '# Not a prompt\n',
  };

  test("a project's files are rebuilt in their places, with backups and no --force", () => {
    const made = project(files);
    chmodSync(made.path('AGENTS.md'), 0o444);
    const result = made.json('import', '.');
    expect(result.codes).toEqual([]);
    expect(made.contents()).toMatchObject(files);
    expect(Object.fromEntries(result.imported.map(({ name, target }) => [name, target]))).toEqual({
      'code-reviewer': 'claude-code',
      'ts-rules': 'cursor',
      docs: 'opencode',
      scout: 'kimi-code',
      pdf: 'skill',
      'agents-md': 'agents-md',
      'web-claude-md': 'agents-md',
    });
    expect(result.skipped.map(({ path }) => path)).toEqual(['.claude/commands/fix.md']);

    const { backups, codes } = made.json('build');
    expect(codes).toEqual([]);
    expect(backups.map(({ path }) => path).sort()).toEqual(result.replaces.toSorted());
    expect(result.replaces).toContain('AGENTS.md');
    for (const { path, copy } of backups) expect(made.read(copy)).toBe(files[path]);
    for (const path of ['.claude/agents/team/Reviewer.md', '.kimi-code/agents/scout.md'])
      expect(made.read(path)).toBe(files[path]);
    expect(made.read('.cursor/rules/ts rules.mdc')).toContain('globs: **/*.ts,*.tsx\nalwaysApply: true\n');
    expect(made.read('.opencode/agent/docs.md')).toContain('temperature: 0.1\ntools:\n  bash: false\n');
    expect(made.read('.agents/skills/pdf/SKILL.md')).toContain('version: "1.0"');
    expect(made.read(LOCK)).not.toContain('imported');
    expect(made.run('check').status).toBe(0);
  });

  test('an original that is edited after the import is protected again', () => {
    const made = project({ 'AGENTS.md': 'One.' });
    made.run('import', 'AGENTS.md');
    expect(made.write({ 'AGENTS.md': 'Two.' }).json('build').codes).toEqual(['output-modified']);
  });

  test('the first build needs no --force, even if a fragment is edited before it', () => {
    const made = project({ 'AGENTS.md': 'One.\n' });
    expect(made.json('import', 'AGENTS.md').replaces).toEqual([]);
    expect(made.edit('sources/agents-md/intro.md', 'One', 'Two').build().read('AGENTS.md')).toBe('Two.\n');
  });

  test('private files and files that are no agents are skipped, and the rest is imported', () => {
    const made = project({
      'AGENTS.md': 'One.\n',
      '.gitignore': 'CLAUDE.local.md\n',
      'CLAUDE.local.md': 'Private.\n',
      '.claude/agents/notes.md': 'To do.\n',
      '.cursorrules': 'Old.\n',
      'notes.txt': Buffer.from('café', 'latin1'),
    }).commit();
    const { imported: agents, skipped } = imported(made, '.');
    expect(agents.map(({ from }) => from)).toEqual(['AGENTS.md']);
    expect(skipped.map(({ path }) => path).sort()).toEqual([
      '.claude/agents/notes.md',
      '.cursorrules',
      'CLAUDE.local.md',
      'notes.txt',
    ]);
    expect(imported(made, 'CLAUDE.local.md').imported).toHaveLength(1);
  });

  test("a skill keeps Claude Code's own settings, arguments and commands", () => {
    const text = claudeAgent('pr', 'Review $ARGUMENTS: !`git diff`\n', 'disable-model-invocation: true\n');
    const made = project({ '.claude/skills/pr/SKILL.md': text });
    expect(imported(made, '.').codes).toEqual([]);
    expect(made.read('.claude/skills/pr/SKILL.md')).toBe(text);
  });

  test("a skill's arguments do not allow it commands", () => {
    const made = project({ '.agents/skills/s/SKILL.md': claudeAgent('s', 'Costs $5.\n') });
    imported(made, '.');
    expect(made.edit('sources/s/intro.md', 'Costs', '!`ls` costs').json('build').codes).toEqual(['target-invalid']);
  });

  test('a description keeps what follows a #', () => {
    const made = project({ 'a.mdc': '---\ndescription: Rules for #hash tags\n---\nRule.\n' });
    imported(made, 'a.mdc');
    expect(manifestOf(made).agents.a.description).toBe('Rules for #hash tags');
  });

  test("a new manifest in a subfolder rebuilds the repository's own files", () => {
    const outer = project({ '.claude/agents/a.md': claudeAgent('a', 'One.\n') }).commit();
    const made = outer.inside('prompts');
    expect(imported(made, '../.claude').codes).toEqual([]);
    made.edit('sources/a/intro.md', 'One', 'Two').build();
    expect([outer.read('.claude/agents/a.md'), made.has('.claude')]).toEqual([claudeAgent('a', 'Two.\n'), false]);
  });

  test('originals outside the working folder stay as they are', () => {
    const text = claudeAgent('Bad Name', '---\nname: not frontmatter\n---\nText.\n');
    const outer = project({ 'old/a.md': text });
    const made = outer.inside('new');
    expect(imported(made, '../old').codes).toEqual(['import-incomplete']);
    expect(made.read('.claude/agents/a.md')).toBe(text);
    expect(outer.read('old/a.md')).toBe(text);
  });

  test('a file and a link to it are one agent', () => {
    const made = project({ 'AGENTS.md': 'One.\n' });
    symlinkSync('AGENTS.md', made.path('CLAUDE.md'));
    expect(imported(made, '.').imported).toHaveLength(1);
  });

  test('identical sections become one fragment, whatever blank lines follow them', () => {
    const made = project({
      'in/a.md': claudeAgent('a', 'A.\n\n# Safety\n\nCare.\n'),
      'in/b.md': claudeAgent('b', '# Safety\n\nCare.\n\n\n# B\n# C\n'),
    });
    expect(imported(made, 'in').shared).toEqual(['sources/shared/safety.md']);
    for (const name of ['a', 'b']) expect(made.prompt(name)).toBe(bodyOf(made.read(`in/${name}.md`)));
  });
});

describe('Kimi agents', () => {
  const files = {
    '.kimi/main.yaml': kimiAgent([
      'extend: default',
      'name: main',
      'system_prompt_path: ./system.md',
      'system_prompt_args: { LANG: Go, TONE: calm }',
      'subagents: { helper: { path: sub/helper.yaml, description: Helps } }',
    ]),
    '.kimi/sub/helper.yaml': kimiAgent(['extend: ../main.yaml', 'system_prompt_args: { LANG: Rust }', 'subagents:']),
    '.kimi/system.md': 'Use `${LANG}`, be ${TONE}, on ${KIMI_OS}. Not {{KIMI_OS}} or ${"${"}HOME}.\n',
  };

  test('the extend chain, arguments and subagents carry over', () => {
    const made = project(files);
    expect(imported(made, '.kimi')).toMatchObject({ codes: [], skipped: [] });
    expect(manifestOf(made).agents.helper).toMatchObject({ extends: 'main', vars: { LANG: 'Rust' } });
    expect(made.read('.kimi/sub/helper.md')).toBe(
      'Use `Rust`, be calm, on ${KIMI_OS}. Not {{KIMI_OS}} or ${"${"}HOME}.\n',
    );
    expect(parse(made.read('.kimi/main.yaml')).agent.subagents.helper.path).toBe('./sub/helper.yaml');
    expect(parse(made.read('.kimi/sub/helper.yaml')).agent).toMatchObject({ extend: 'default', subagents: null });
  });

  test.each([
    ['a cycle', 'extend: default', 'extend: sub/helper.yaml', { code: 'extends-cycle', line: 3 }],
    ['a missing prompt', './system.md', './gone.md', { code: 'import-invalid', line: 5, column: 23 }],
    ['broken YAML', 'name: main', 'name: [', { code: 'import-invalid', file: '.kimi/main.yaml' }],
  ])('%s is reported', (_name, from, to, expected) => {
    const made = project(files).edit('.kimi/main.yaml', from, to);
    expect(refused(made, '.kimi/main.yaml').diagnostics[0]).toMatchObject(expected);
  });

  test('an agent left behind that extends a replaced file gets a warning', () => {
    const made = project({ ...files, '.kimi/other.yaml': kimiAgent(['extend: ./main.yaml']) });
    const { diagnostics } = made.json('import', '.kimi/main.yaml');
    expect(diagnostics).toMatchObject([{ code: 'import-incomplete', file: '.kimi/other.yaml' }]);
  });

  test('a template that loads a file keeps all its arguments', () => {
    const made = project({ ...files, '.kimi/system.md': '${LANG} {% include "more.md" %}\n' });
    imported(made, '.kimi/main.yaml');
    expect(parse(made.read('.kimi/main.yaml')).agent.system_prompt_args).toMatchObject({ LANG: 'Go', TONE: 'calm' });
  });

  test.each([
    '${LANG | upper}',
    '${"\\n"}',
    '${NOPE | default("d")}',
    '{% set LANG = "C" %}${LANG}',
    '{% for LANG in "ab" %}${LANG}{% endfor %}',
  ])('%s, which no fragment can hold, is reported', (text) => {
    const made = project({ ...files, '.kimi/system.md': `Hi.\n${text}\n` });
    expect(refused(made, '.kimi').diagnostics).toMatchObject([
      { code: 'import-invalid', file: '.kimi/system.md', line: 2 },
    ]);
  });

  test('a variable that the manifest makes literal is a mismatch', () => {
    const made = project({ ...files, [MANIFEST]: 'literal: [KIMI_OS]\n' });
    expect(refused(made, '.kimi').diagnostics[0]).toMatchObject({ code: 'import-mismatch', file: '.kimi/system.md' });
  });

  test('a text that would differ is a mismatch', () => {
    const made = project({ ...files, [MANIFEST]: 'literal: [TONE]\n' });
    const { code, message } = refused(made, '.kimi').diagnostics[0];
    expect(code).toBe('import-mismatch');
    expect(message).toMatch(/\$\{TONE\}.* where the original has .*calm/);
  });
});

describe('an existing project', () => {
  test('keeps its comments, layout, fragments and outputs', () => {
    const head =
      "# Ours\r\nsources: text   # here\r\nvars: {OS: Plan 9, WHO: me}\r\nagents:\r\n    p:\r\n        fragments: [ '**/*.md' ] # all\r\n";
    const tail = '\r\n# Last\r\noutDir: dist\r\n';
    const made = project({ [MANIFEST]: head + tail, 'text/p-2/intro.md': '{{OS}} {{WHO}} `{{TICKET}}`\n' }).build();
    const text = '{{OS}} {{WHO}} {{TICKET}}\n';
    expect(imported(made.write({ 'p.md': text }), 'p.md').imported[0].name).toBe('p-2');
    expect(made.read(MANIFEST).startsWith(head)).toBe(true);
    expect(made.read(MANIFEST).endsWith(tail)).toBe(true);
    expect(made.prompt('p')).toBe('Plan 9 me `{{TICKET}}`\n');
    expect(made.prompt('p-2')).toBe(text);
  });

  test.each([
    'agents: { a: { fragments: a.md } } # note\n',
    '{"agents": {"a": {"fragments": "a.md"}}}',
    'agents: {} # note\nplaceholders:\n',
    'agents:\n  a: &a\n    fragments:\n    - a.md\n  b: *a\n...\n',
    '# note',
  ])('takes new entries in %j', (manifest) => {
    const made = project({ [MANIFEST]: manifest, 'sources/a.md': 'A\n', 'p.md': '{{TICKET}}\n' });
    imported(made, 'p.md');
    expect(manifestOf(made)).toMatchObject({
      placeholders: { TICKET: {} },
      agents: { p: { fragments: ['p/intro.md'] } },
    });
    expect(made.read(MANIFEST).includes('# note')).toBe(manifest.includes('# note'));
  });

  test('has its root respected and its identical fragments reused', () => {
    const outer = project({
      [`prompts/${MANIFEST}`]: 'root: ..\nagents:\n  a:\n    fragments: care.md\n',
      'prompts/sources/care.md': '# Safety\n\nCare.\n',
      'AGENTS.md': 'Hi.\n\n# Safety\n\nCare.',
    }).commit();
    const made = outer.inside('prompts');
    expect(imported(made, '../AGENTS.md').replaces).toEqual(['../AGENTS.md']);
    expect(manifestOf(made).agents['agents-md'].fragments).toEqual(['agents-md/intro.md', 'care.md']);
  });

  test('keeps as text a name that one of its agents has as text', () => {
    const made = project({ [MANIFEST]: 'agents: { a: { fragments: a.md } }', 'sources/a.md': 'Use {{name}} in Vue.' });
    expect(imported(made.write({ 'p.md': 'Hi {{name}}' }), 'p.md').placeholders).toEqual([]);
    expect(made.run('render', 'a').stdout).toBe('Use {{name}} in Vue.\n');
  });

  test('lends a fragment that differs only in its outer blank lines', () => {
    const made = project({ [MANIFEST]: 'agents: { a: { fragments: a.md } }', 'sources/a.md': '# Care\n\nc\n\n\n' });
    imported(made.write({ 'p.md': '# Care\n\nc\n\n# More\n' }), 'p.md');
    expect(manifestOf(made).agents.p.fragments).toEqual(['a.md', 'p/more.md']);
  });

  test('warns when an original that it has already comes with other settings', () => {
    const made = project({ 'old/a.md': claudeAgent('a', 'A\n', 'tools: Read, Bash\nnovel: 1\n') });
    imported(made, 'old');
    expect(made.json('import', 'old').codes).toEqual([]);
    expect(made.edit('old/a.md', ', Bash', '').json('import', 'old').codes).toEqual(['import-incomplete']);
  });

  test('is left as it is by a second import, before or after a build', () => {
    const made = project({ 'p.md': 'P\n', '.claude/agents/a.md': claudeAgent('a', '\nA\n') });
    made.run('import', 'p.md', '.claude');
    for (const prepare of [() => made, () => made.build()]) {
      const before = prepare().contents();
      expect(made.json('import', 'p.md', '.claude')).toMatchObject({ status: 0, codes: [], imported: [] });
      expect(made.contents()).toEqual(before);
    }
  });
});

describe('bad input', () => {
  test.each([
    ['a missing path', {}, 'gone', 2, { code: 'io-error' }],
    ['a binary file', { 'a.md': Buffer.from([65, 0, 255]) }, 'a.md', 1, { code: 'encoding-invalid', file: 'a.md' }],
    ['a folder without prompts', { 'in/LICENSE': 'x' }, 'in', 1, { code: 'import-invalid' }],
    ['open frontmatter', { 'a.md': '---\nname: a\n' }, 'a.md', 1, { code: 'frontmatter-invalid', line: 1 }],
    ['other YAML', { 'a.yaml': 'on: push\n' }, 'a.yaml', 1, { code: 'import-invalid', file: 'a.yaml' }],
    ['a broken manifest', { 'a.md': 'A', [MANIFEST]: 'agents: [' }, 'a.md', 1, { code: 'manifest-invalid' }],
    [
      'text that the compiler refuses',
      { [MANIFEST]: 'rules: { hidden-character: error }', 's/SKILL.md': claudeAgent('s', 'A\n\n# B\n\nRun \u202e\n') },
      's',
      1,
      { code: 'hidden-character', file: 's/SKILL.md', line: 9 },
    ],
    [
      'another file in the way',
      { 'a.md': claudeAgent('a', 'A\n'), '.claude/agents/a.md': 'Mine.\n' },
      'a.md',
      1,
      { code: 'output-conflict', file: '.claude/agents/a.md' },
    ],
  ])('%s is reported, and nothing is written', (_name, files, path, status, expected) => {
    const made = project(files);
    expect(refused(made, path)).toMatchObject({ status, diagnostics: [expected] });
    expect(made.has('.promptc')).toBe(false);
  });

  test('no path is bad usage', () => {
    expect(project().json('import')).toMatchObject({ status: 2, codes: ['usage-invalid'] });
  });

  test('with --strict a warning stops the import', () => {
    expect(refused(project({ 'a.md': '---\ntitle: x\n---\nA\n' }), 'a.md', '--strict').codes).toEqual([
      'import-incomplete',
    ]);
  });
});
