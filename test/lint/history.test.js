import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { findingsIn, placesIn, rule, sentences, skill } from './support.js';

const CODE = {
  'src/core/parser.ts': sentences('parser', 9),
  'src/old/a.ts': 'a\n',
  'src/old/b.ts': 'b\n',
  'src/keep.ts': '',
};

/** A repository in which the parser was renamed twice, and src/old was deleted, after `files` were written. */
function aged(files) {
  const folder = project({ ...CODE, ...files }).commit();
  folder.git('mv', 'src/core/parser.ts', 'src/core/parse.ts');
  folder.edit('src/core/parse.ts', 'number 1', 'one').remove('src/old').commit();
  folder.git('mv', 'src/core', 'src/engine');
  return folder.commit();
}

describe('a path that git shows was there', () => {
  it('is reported with the commit and the new path', async () => {
    const folder = aged({ 'AGENTS.md': 'Start at `src/core/parser.ts`, in src/core/.\n\nRun `node src/old/a.ts`.\n' });
    const [renamed, moved] = ['HEAD~', 'HEAD'].map((ref) => folder.git('log', '-1', '--format=%H', ref).slice(0, 9));
    expect((await findingsIn(folder)).map((finding) => finding.replace(/ \([\d-]+\)$/, ''))).toEqual([
      `AGENTS.md:1 path-stale: \`src/core/parser.ts\` was renamed to \`src/engine/parse.ts\` in ${renamed}`,
      `AGENTS.md:1 path-stale: \`src/core\` was renamed to \`src/engine\` in ${moved}`,
      `AGENTS.md:3 path-stale: \`src/old/a.ts\` was deleted in ${renamed}`,
    ]);
  });

  it.each([
    ['CLAUDE.md', 'See `parser.ts`.\n'],
    ['GEMINI.md', '```\nsrc/\n├── old/\n└── keep.ts\n```\n'],
    ['src/AGENTS.md', 'See `old/a.ts`, and again `old/a.ts`.\n'],
    ['.github/copilot-instructions.md', "```ts\nimport a from '@/old/a';\n```\n"],
    ['.cursor/rules/a.mdc', rule('globs: src/*.ts,src/old/**')],
    ['.opencode/skills/a/SKILL.md', skill('a', '', 'Edit src/old/b.ts.\n')],
  ])('is found in %s', async (path, text) => {
    expect(await placesIn(aged({ [path]: text }))).toEqual([expect.stringMatching(`^${path}:\\d path-stale`)]);
  });

  it('explains a dead link, which stays one finding', async () => {
    const text = 'See [a](mdc:src/old/a.ts), [b](mdc:src/keep.ts) and [c](mdc:src/never.ts).\n';
    expect(await findingsIn(aged({ '.cursor/rules/a.mdc': rule('alwaysApply: true', text) }))).toEqual([
      expect.stringContaining('link-broken: `src/old/a.ts` was deleted in'),
      expect.stringContaining('link-broken: the link to `src/never.ts` leads nowhere'),
    ]);
  });

  it('may be a skill that is called by its name', async () => {
    const folder = project({
      'CLAUDE.md': 'Use the `ship` skill.\n',
      '.claude/skills/ship/SKILL.md': skill('ship'),
    }).commit();
    expect(await placesIn(folder.remove('.claude').commit())).toEqual(['CLAUDE.md:1 path-stale']);
  });

  it('is not reported if it never was, is said to be gone, or is ignored now', async () => {
    const text = 'Write `src/new/c.ts`.\n\n`src/old/a.ts` was removed.\n\nThe build makes `src/core/parser.ts`.\n';
    expect(await placesIn(aged({ 'AGENTS.md': text }).write({ '.gitignore': 'src/core/\n' }))).toEqual([]);
  });

  it('is not reported in a skill that came later and is about other code', async () => {
    const folder = aged({}).write({ '.agents/skills/a/SKILL.md': skill('a', '', 'Put it in `src/core/parser.ts`.\n') });
    expect(await placesIn(folder)).toEqual([]);
  });
});

it('reads the history once, and only if a path is missing', () => {
  const folder = aged({ 'AGENTS.md': 'See `src/keep.ts` and/or the tests.\n' });
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const spy = project({ git: `#!/bin/sh\necho "$1" >> "\${0%/*}/calls"\nexec ${git} "$@"\n` });
  chmodSync(spy.path('git'), 0o755);
  const readings = (...args) => {
    spy.write({ calls: '' });
    folder.spawn('lint', ...args, { env: { PATH: `${spy.folder}:${process.env.PATH}` } });
    return spy.read('calls').match(/^(?:log|rev-list)$/gm)?.length ?? 0;
  };
  expect(readings()).toBe(0);
  folder.write({ 'AGENTS.md': '`src/old/a.ts`\n', 'GEMINI.md': '`src/old/b.ts`\n' }).commit();
  expect(readings('--base', 'HEAD', '--fix')).toBe(1);
});

it('says once that a shallow clone hides such paths', () => {
  const clone = project();
  clone.git('clone', '--depth=1', `file://${aged({ 'AGENTS.md': '`src/old/a.ts` `src/old/b.ts`\n' }).folder}`, '.');
  const { status, stderr } = clone.run('lint', '--strict');
  expect([status, stderr.match(/clone is shallow/g).length]).toEqual([0, 1]);
});

describe('a command', () => {
  const PACKAGES = {
    'package.json': JSON.stringify({ scripts: { test: 'vitest', lint: 'biome' }, devDependencies: { vitest: '1' } }),
    'web/package.json': JSON.stringify({ name: '@acme/web', scripts: { 'test:e2e': 'playwright' } }),
    Makefile: 'docs:\n\techo\n',
    justfile: 'serve:\n  echo\n',
  };
  const check = (command) => findingsIn(project({ ...PACKAGES, 'AGENTS.md': `Run \`${command}\` first.\n` }));

  it.each([
    ['npm run deploy', 'no package has the script `deploy`'],
    ['pnpm test:unit --watch', 'no package has the script `test:unit`'],
    ['yarn typecheck', 'no package has the script `typecheck`'],
    ['bun run build', 'no package has the script `build`'],
    ['pnpm --filter @acme/web lint', '@acme/web has no script `lint`'],
    ['pnpm -F @acme/api test', 'no package is named `@acme/api`'],
    ['make site', 'no Makefile has the target `site`'],
    ['just deploy', 'no justfile has the recipe `deploy`'],
  ])('such as `%s` is reported', async (command, message) => {
    expect(await check(command)).toEqual([`AGENTS.md:1 script-missing: ${message}`]);
  });

  it('that works, or is only a pattern, is not', async () => {
    const commands = [
      'npm test',
      'pnpm test:e2e',
      'pnpm install',
      'yarn vitest',
      'bun run x.ts',
      'npm run <name>',
      'npm run test:*',
    ];
    expect(await check([...commands, 'make docs', 'just serve'].join('`, `'))).toEqual([]);
  });
});

describe('what is shown', () => {
  const BROKEN = 'See [a](docs/a.md).\n';

  it('is only what is new, with --base', () => {
    const folder = project({
      ...CODE,
      'AGENTS.md': `${BROKEN}\nSee \`src/old/a.ts\`.\n`,
      'a/GEMINI.md': BROKEN,
    }).commit();
    folder.git('switch', '--create', 'work');
    folder.git('mv', 'a', 'b');
    folder.write({ 'AGENTS.md': `# Title\n\n${folder.read('AGENTS.md').replace('See', 'Read')}` }).commit();
    expect(folder.run('lint', '--strict', '--base', 'main')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('no problems new since main'),
    });
    folder.remove('src/old').commit().write({ 'new/AGENTS.md': BROKEN });
    const { status, diagnostics } = folder.json('lint', '--strict', '--base', 'main');
    expect([status, ...diagnostics.map(({ file, code }) => `${file} ${code}`)]).toEqual([
      1,
      'AGENTS.md path-stale',
      'new/AGENTS.md link-broken',
    ]);
    expect(folder.json('lint', 'new', '--base', 'main').codes).toEqual(['link-broken']);
    expect(folder.json('lint', '--base', 'nothing')).toMatchObject({ status: 2, codes: ['usage-invalid'] });
  });

  it('follows --allow, a note, --exclude and the manifest', () => {
    const folder = aged({ 'AGENTS.md': 'See `src/old/a.ts`.\n' });
    expect(folder.json('lint', '--allow', 'path-stale').codes).toEqual([]);
    expect(folder.json('lint', '--exclude', 'AGENTS.md').codes).toEqual([]);
    expect(folder.run('lint', '--allow', 'path-stal').stderr).toContain('did you mean `path-stale`?');
    folder.write({ 'prompts.config.yaml': 'rules: { path-stale: error }\n' });
    expect(folder.json('lint')).toMatchObject({ status: 1, codes: ['path-stale'] });
    folder.edit('AGENTS.md', 'See', '<!-- promptc: allow path-stale -->\nSee');
    expect(folder.json('lint', '--strict')).toMatchObject({ status: 0, codes: [] });
    expect(folder.write({ 'prompts.config.yaml': 'runtimes: [codx]\n' }).json('lint').codes).toEqual([
      'manifest-invalid',
    ]);
  });

  it('has a remark once if it holds for many files', () => {
    const agents = [...'abcd'].map((name) => [`.claude/agents/${name}.md`, skill(name, 'allowed-tools: Read\n')]);
    const folder = project(Object.fromEntries(agents));
    expect(folder.json('lint').diagnostics).toMatchObject([
      { alsoAt: agents.slice(1).map(([file]) => ({ file, line: 4 })) },
    ]);
    expect(folder.run('lint').stderr).toMatch(/here and in 3 more files[\s\S]*also: .claude\/agents\/b.md:4, /);
  });

  it("says that a project's sources need `check`", () => {
    const folder = project();
    folder.run('init');
    expect(folder.run('lint').stderr).toContain('`promptc check` checks those');
  });
});
