// test/clients holds these rules to the real clients. These cases keep them so without the clients.
import { context } from 'promptc';
import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';

const texts = (...paths) => Object.fromEntries(paths.map((path) => [path, `The text of ${path}.\n`]));
const skill = (name, more = '') => `---\nname: ${name}\ndescription: Does it\n${more}---\nSteps.\n`;
const rule = (settings) => `---\n${settings}\n---\nA rule.\n`;
const lines = (count) => 'Keep each line of this file just so long.\n'.repeat(count);

async function runtimeIn(folder, name, options = {}) {
  const { runtimes, diagnostics } = await context({ cwd: folder.folder, runtimes: [name], ...options });
  expect(diagnostics).toEqual([]);
  return runtimes[0];
}

const pathsOf = ({ files }, ...whens) => files.filter(({ when }) => whens.includes(when)).map(({ path }) => path);

describe('the order of loading', () => {
  const NAMES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
  const repository = () =>
    project(texts(...['', 'a/', 'a/B/', 'a/B/c/'].flatMap((folder) => NAMES.map((name) => folder + name)))).commit();
  const each = (folder) => NAMES.map((name) => folder + name);

  it.each([
    ['claude-code', ['CLAUDE.md', 'a/CLAUDE.md', 'a/B/CLAUDE.md'], ['a/B/c/CLAUDE.md']],
    ['codex', ['AGENTS.md', 'a/AGENTS.md', 'a/B/AGENTS.md'], []],
    ['gemini-cli', ['GEMINI.md', 'a/B/GEMINI.md', 'a/GEMINI.md'], ['a/B/c/GEMINI.md']],
    ['cursor', ['AGENTS.md', 'CLAUDE.md', 'a/AGENTS.md', 'a/B/AGENTS.md'], ['a/B/c/AGENTS.md']],
    ['copilot', [...each(''), ...each('a/B/'), ...each('a/')], each('a/B/c/')],
    ['opencode', ['a/B/AGENTS.md', 'a/AGENTS.md', 'AGENTS.md'], ['a/B/c/AGENTS.md']],
    ['kimi-cli', ['AGENTS.md', 'a/AGENTS.md', 'a/B/AGENTS.md'], []],
    ['kimi-code', ['AGENTS.md', 'a/AGENTS.md', 'a/B/AGENTS.md'], []],
  ])('in %s', async (name, atStart, onTouch) => {
    const runtime = await runtimeIn(repository().inside('a/B'), name, { files: ['c/x.ts'] });
    expect([pathsOf(runtime, 'start'), pathsOf(runtime, 'touch')]).toEqual([atStart, onTouch]);
    expect(runtime.tokens).toBe(runtime.files.reduce((sum, { tokens }) => sum + tokens, 0));
  });
});

it.each([
  ['claude-code', '.claude/rules/r.md', 'paths', ['*.ts', 'src', 'web/**', '**/*.{js,ts}'], ['src/*.ts', './web/**']],
  ['cursor', '.cursor/rules/r.mdc', 'globs', ['**/*.ts', '*.py, web/**'], ['*.ts', 'src/**']],
  ['copilot', '.github/instructions/r.instructions.md', 'applyTo', ['*.ts', './web/**'], ['src/**', 'web']],
  ['copilot', '.claude/rules/r.md', 'paths', ['*.ts'], ['*.py']],
])('%s matches the globs of %s in its own way', async (name, path, key, matching, others) => {
  const loading = [];
  for (const glob of [...matching, ...others]) {
    const folder = project({ [path]: rule(`${key}: "${glob}"`) });
    if ((await runtimeIn(folder, name, { files: ['web/src/x.ts'] })).files.length) loading.push(glob);
    expect((await runtimeIn(folder, name)).files).toEqual([]);
  }
  expect(loading).toEqual(matching);
});

it.each([
  ['claude-code', 'CLAUDE.md', 4],
  ['gemini-cli', 'GEMINI.md', 5],
  ['copilot', 'AGENTS.md', 8],
  ['codex', 'AGENTS.md', 0],
])('%s follows the imports of %s %i deep', async (name, path, depth) => {
  const chain = Array.from({ length: 12 }, (_, index) => [`d/p${index}.md`, `Part. @p${index + 1}.md\n`]);
  const folder = project({ [path]: 'See `@d/p9.md` and\n@d/p0.md\n', ...Object.fromEntries(chain) });
  const { files } = await runtimeIn(folder, name);
  expect(files.map((file) => file.path)).toEqual([path, ...chain.slice(0, depth).map(([part]) => part)]);
  if (depth) expect(files[1]).toMatchObject({ when: 'start', reason: `imported by ${path}:2` });
});

it.each([
  ['claude-code', { '.claude/settings.json': '{ "claudeMdExcludes": ["**/CLAUDE.md"] }' }, ['AGENTS.md']],
  ['codex', { '.codex/config.toml': 'project_doc_max_bytes = 0' }, []],
  ['gemini-cli', { '.gemini/settings.json': '{ "context": { "fileName": "AGENTS.md" } }' }, ['AGENTS.md']],
  ['opencode', { 'opencode.jsonc': '{ "instructions": ["docs/*.md"], /* x */ }' }, ['AGENTS.md', 'docs/a.md']],
])("%s follows the repository's settings", async (name, settings, expected) => {
  const folder = project({ ...texts('AGENTS.md', 'CLAUDE.md', 'docs/a.md'), ...settings });
  expect(pathsOf(await runtimeIn(folder, name), 'start')).toEqual(expected);
});

it('says what a limit cuts: Codex the deepest file, and Kimi CLI the top one', async () => {
  const web = project({ 'AGENTS.md': lines(500), 'web/AGENTS.md': lines(400) })
    .commit()
    .inside('web');
  const cuts = async (name) => (await runtimeIn(web, name)).files.map(({ cut }) => cut);
  expect(await cuts('codex')).toMatchObject([undefined, { bytes: 900 * 42 - 32_768, lines: 120 }]);
  expect(await cuts('kimi-cli')).toMatchObject([{ lines: expect.any(Number) }, undefined]);
  expect(await cuts('kimi-code')).toEqual([undefined, undefined]);
  expect(web.run('context').stdout).toContain('loses its last 120 lines, since Codex reads 32,768 bytes');
});

it('ends at cycles of imports and of links, and says so', () => {
  const folder = project({ 'CLAUDE.md': '@a.md\n', 'GEMINI.md': '@a.md\n', 'a.md': '@b.md\n', 'b.md': '@a.md\n' });
  folder.link({
    'AGENTS.md': 'other.md',
    'other.md': 'AGENTS.md',
    '.claude/rules/again': '..',
    '.agents/skills': 'skills',
  });
  const { status, stdout } = folder.run('context');
  expect(status).toBe(0);
  expect(stdout.match(/these imports form a cycle, which ends here: a.md → b.md → a.md/g)).toHaveLength(2);
  expect(stdout).toMatch(/AGENTS.md +- +not loaded: it is a symbolic link that leads in a circle/);
});

it('reads nothing outside the repository', () => {
  const outer = project({ 'secret.md': 'Hidden.\n', 'CLAUDE.md': 'Hidden.\n' });
  const imports = `@../secret.md @${outer.path('secret.md')} @~/secret.md @link.md\n`;
  const folder = outer.inside('repo').write({ 'CLAUDE.md': imports }).link({ 'link.md': '../secret.md' }).commit();
  expect(folder.run('context', '--print', { env: { HOME: outer.folder } }).stdout).toBe(
    `<!-- CLAUDE.md -->\n${imports}`,
  );
  expect(folder.json('context', '../secret.md')).toMatchObject({ status: 2, codes: ['usage-invalid'] });
});

describe('the command', () => {
  const FILES = {
    'CLAUDE.md': '@AGENTS.md\n',
    'AGENTS.md': 'Run the tests.\n\n<!-- For people. -->\n',
    'web/CLAUDE.md': 'Use the design system.\n',
    'web/page.tsx': '',
    '.claude/rules/ui.md': rule('paths: web/**'),
    '.claude/skills/ship/SKILL.md': skill('ship'),
  };

  it('lists the runtimes that the repository shows signs of, or those of the manifest', () => {
    const folder = project(FILES);
    expect(folder.run('context', 'web/page.tsx').stdout.split('\n')).toEqual([
      'claude-code  17 tokens',
      '  CLAUDE.md            5  at start',
      '  AGENTS.md            4  imported by CLAUDE.md:1',
      '  web/CLAUDE.md        5  on reading under web',
      '  .claude/rules/ui.md  3  paths: web/**',
      '  1 skill              6  listed by description, and not in the total',
      '',
      'codex  9 tokens',
      '  AGENTS.md  9  at start',
      '',
    ]);
    const names = (...args) => folder.json('context', ...args).runtimes.map(({ name }) => name);
    folder.write({ 'prompts.config.yaml': 'runtimes: [cursor, kimi-code]\n' });
    expect(names()).toEqual(['cursor', 'kimi-code']);
    expect(names('--runtime', 'codex', '--runtime', 'copilot')).toEqual(['codex', 'copilot']);
    expect(folder.run('context', '--runtime', 'claude').stderr).toContain('did you mean `claude-code`?');
    expect(project().run('context').stdout).toContain('Found no sign of a runtime');
  });

  it('gives the same for files that are saved with CRLF and a byte order mark', () => {
    const saved = Object.entries(FILES).map(([path, text]) => [path, `\ufeff${text.replaceAll('\n', '\r\n')}`]);
    const [odd, clean] = [Object.fromEntries(saved), FILES].map((files) =>
      project(files).run('context', 'web/page.tsx'),
    );
    expect(odd).toEqual(clean);
  });

  it('says why a file loads or does not', () => {
    const folder = project({
      ...FILES,
      'api/AGENTS.md': 'Test it.\n',
      '.claude/skills/flat.md': skill('flat'),
    }).commit();
    const why = (path) => folder.json('context', '--why', path).runtimes.map((runtime) => runtime.why.reason);
    expect(why('AGENTS.md')).toEqual(['imported by CLAUDE.md:1', 'at start']);
    expect(why('api/AGENTS.md')).toEqual(['CLAUDE.md hides it', 'not here, but it would load: at start in api']);
    expect(why('.claude/rules/ui.md')[0]).toBe('it loads on reading a file that matches paths: web/**');
    expect(why('.claude/skills/flat.md')[0]).toBe('in .claude/skills it takes only NAME/SKILL.md');
    expect(folder.run('context', '--why', 'nothing.md').status).toBe(2);
  });

  it("prints one runtime's text, with an import where that runtime puts it", () => {
    const folder = project({ ...FILES, 'GEMINI.md': 'First.\n@AGENTS.md\nLast.\n' });
    const print = (name) => folder.run('context', '--print', '--runtime', name).stdout;
    expect(print('claude-code')).toBe('<!-- CLAUDE.md -->\n@AGENTS.md\n\n<!-- AGENTS.md -->\nRun the tests.\n\n');
    expect(print('gemini-cli')).toMatch(/First.*Run the tests.*For people.*Last/s);
    expect(folder.run('context', '--print').stderr).toContain('prints the text of one runtime');
  });

  it('reports what a branch changed in any folder, and not what its base did since', () => {
    const folder = project({ ...FILES, 'api/AGENTS.md': 'Test it.\n' }).commit();
    folder.git('switch', '--create', 'work');
    folder.git('switch', 'main');
    folder.write({ 'AGENTS.md': 'Something else.\n' }).commit().git('switch', 'work');
    folder.write({
      'api/AGENTS.md': 'Test it, and then test it again.\n',
      '.claude/rules/ui.md': rule('globs: "@a|<b>"'),
    });
    folder.remove('web/CLAUDE.md');
    const [claude, codex] = folder.json('context', '--base', 'main').runtimes;
    expect(claude).toMatchObject({ tokens: 12, previousTokens: 9 });
    expect(claude.changes).toMatchObject([
      { path: '.claude/rules/ui.md', status: 'changed', when: 'start', previousReason: 'paths: web/**' },
      { path: 'web/CLAUDE.md', status: 'removed', tokens: 0, previousTokens: 5 },
    ]);
    expect(codex.changes).toMatchObject([{ path: 'api/AGENTS.md', tokens: 9, previousTokens: 3 }]);
    expect(codex.folders).toEqual([{ path: 'api', tokens: 18, previousTokens: 12 }]);
    const comment = folder.run('context', '--base', 'main', '--format', 'markdown').stdout;
    expect(comment).toContain('### claude-code: 12 tokens (+3)');
    expect(comment).toContain('| `api/AGENTS.md` | +6 | changed; at start in api |');
    expect(folder.commit().run('context', '--base', 'HEAD').stdout).toContain('codex  9 tokens, no change');
  });
});
