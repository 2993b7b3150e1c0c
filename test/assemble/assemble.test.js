import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { describe, expect, it, onTestFinished } from 'vitest';
import { assemble } from '../../lib/esm/index.js';
import { CLI, ENV, MANIFEST, project, REPOSITORY } from '../support/project.js';

const BUILT_IN = ['architecture', 'bug', 'feature', 'fix-ready', 'implement-ready', 'verify'];
const TEMPLATE = '.kimi/templates/own.md';

const diffSection = (diff) => `## Current git diff\n\n\`\`\`diff\n${diff}\`\`\`\n`;

/** Its stdin is a pipe that stays open. */
function start(folder, ...args) {
  const child = spawn(process.execPath, [CLI, 'assemble', ...args], { cwd: folder.path(), env: ENV });
  onTestFinished(() => child.kill());
  return child;
}

describe('the whole', () => {
  it('is template, context, diff and prompt, a blank line apart, with only the template scanned', async () => {
    const folder = project({ [TEMPLATE]: 'In {{CWD}}.\n', '.kimi/context.md': ' {{CWD}}\r\n{{CDW}}', 'a.txt': '' });
    folder.commit().write({ 'a.txt': '${KIMI_NOW}\n' });
    const diff = diffSection(folder.git('diff', 'HEAD'));
    const text = `In ${folder.path()}.\n\n {{CWD}}\r\n{{CDW}}\n\n${diff}\n<<OS>> \n`;
    const elsewhere = project();
    const args = ['-t', 'own', '--diff', '-w', folder.path(), '<<OS>> '];
    expect(elsewhere.run('assemble', ...args)).toEqual({ status: 0, stdout: text, stderr: '' });
    expect(elsewhere.json('assemble', ...args)).toMatchObject({ ok: true, text });
    const options = { template: 'own', diff: true, workDir: folder.path(), prompt: '<<OS>> ' };
    expect(await assemble(options)).toEqual({ ok: true, diagnostics: [], text });
  });

  it('has one blank line between its parts, however many they bring', () => {
    const folder = project({ '.kimi/context.md': '\n \n  context\n\n\n' });
    expect(folder.run('assemble', '--', '- item\n\n').stdout).toBe('  context\n\n- item\n');
    expect(folder.run('assemble', '- item').stderr).toContain('put `--` before it');
  });

  it('puts stdin before the argument, however slow the pipe is', () => {
    const folder = project();
    expect(folder.run('assemble', { input: 'piped\n' }).stdout).toBe('piped\n');
    expect(folder.run('assemble', 'Why?', { input: 'piped\n' }).stdout).toBe('piped\n\nWhy?\n');
    const pipeline = '(sleep 1.5; echo late) | "$0" "$1" assemble Why?';
    const { stdout } = spawnSync('sh', ['-c', pipeline, process.execPath, CLI], { cwd: folder.path(), env: ENV });
    expect(stdout.toString()).toBe('late\n\nWhy?\n');
  });

  it('does not hang on a socket that stays open, and says so', async () => {
    const folder = project();
    const { stdout, stderr } = start(folder, 'argued');
    expect(await Promise.all([stdout, stderr].map(textOf))).toEqual(['argued\n', expect.stringContaining('not read')]);
    expect(await once(start(folder, '-t', 'absent'), 'exit')).toEqual([2, null]);
  });

  it('takes .kimi/context.md, else KimiContext.md, else nothing', () => {
    const folder = project();
    expect(folder.run('assemble')).toEqual({ status: 0, stdout: '', stderr: '' });
    folder.write({ 'KimiContext.md': Buffer.from('\ufeffSecond é\n\n', 'utf16le') });
    expect(folder.run('assemble', 'x').stdout).toBe('Second é\n\nx\n');
    expect(folder.write({ '.kimi/context.md': '\ufeffFirst\n' }).run('assemble', 'x').stdout).toBe('First\n\nx\n');
  });

  it.each([
    [{ workDir: 'no/such/folder' }, 'usage-invalid'],
    [{ template: 'absent' }, 'usage-invalid'],
    [{ template: 'bug', values: { 'a b': 'x' } }, 'usage-invalid'],
    [{ template: 'bug', values: { CWD: 1 } }, 'usage-invalid'],
    [{ diff: true, strict: true }, 'diff-unavailable'],
  ])('fails without throwing for %j', async (options, code) => {
    const result = await assemble({ workDir: project().path(), prompt: 'x', ...options });
    expect(result).toMatchObject({ ok: false, text: '', diagnostics: [{ code }] });
  });

  it.each(['.kimi/context.md', TEMPLATE, '.kimi/templates'])('refuses %s as a link out of the project', (path) => {
    const outer = project({ 'private/own.md': 'Private.', [`app/${TEMPLATE}`]: '', 'app/.kimi/context.md': '' });
    const folder = outer.inside('app').remove(path);
    symlinkSync(outer.path(path.endsWith('.md') ? 'private/own.md' : 'private'), folder.path(path));
    expect(folder.json('assemble', '-t', 'own', 'x')).toMatchObject({ status: 1, text: '', codes: ['path-outside'] });
  });
});

describe('templates', () => {
  it("lists them, with the project's own in place of the built-in", () => {
    const folder = project({ '.kimi/templates/bug.md': 'Mine.', [TEMPLATE]: '', '.kimi/templates/notes.txt': '' });
    const { templates } = folder.json('assemble', '--list');
    expect(templates.map(({ name }) => name)).toEqual([...BUILT_IN, 'own'].sort());
    expect(folder.run('assemble', '--list').stdout).toMatch(
      /^architecture +built in\nbug +\.kimi\/templates\/bug\.md\n/,
    );
    expect(folder.run('assemble', '-t', 'bug').stdout).toBe('Mine.\n');
  });

  it.each(['bgu', '../context', '..\\context', '*'])('answers the name %s with the list', (name) => {
    const folder = project({ '.kimi/context.md': 'Context.', [TEMPLATE]: '' });
    expect(folder.run('assemble', '-t', name, '--format', 'github')).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('architecture, bug, feature, fix-ready, implement-ready, own, verify'),
    });
  });

  it.each(BUILT_IN)('has a built-in %s that passes the checks and is filled', (name) => {
    const source = readFileSync(join(REPOSITORY, `src/templates/assemble/${name}.md`), 'utf8');
    const folder = project({
      [MANIFEST]: 'agents: { a: { fragments: [t.md], sections: [Context, Task, Output Format, Constraints] } }',
      'sources/t.md': source,
    });
    expect(folder.json('build', '--strict')).toMatchObject({ ok: true, codes: [] });
    expect(source.trimEnd().split('\n').length).toSatisfy((lines) => lines >= 50 && lines <= 150);
    const { text } = folder.json('assemble', '-t', name, '--strict');
    expect(text).toContain(folder.path());
    expect(text).not.toContain('{{');
  });

  it('fills placeholders once, by the rules for fragments', () => {
    const folder = project({
      [TEMPLATE]: '---\nname: x\n---\n${KIMI_MODEL} <<TICKET>> $<KIMI_WORK_DIR> \\{{CWD}} `${HOME}` {file:parts/a.md}',
      '.kimi/templates/parts/a.md': 'Included.',
    });
    const run = (...args) => folder.run('assemble', '-t', 'own', '--set', 'TICKET={{OS}}', ...args).stdout;
    expect(run()).toBe(`default {{OS}} ${folder.path()} {{CWD}} \`\${HOME}\` Included.\n`);
    expect(run('-m', 'k2', '--set', 'KIMI_WORK_DIR=/x')).toMatch(/^k2 \{\{OS\}\} \/x /);
  });

  it('passes any placeholder through on request', () => {
    const text = '${KIMI_MODEL} {{ CWD }} {{TICKET}}\n';
    const result = project({ [TEMPLATE]: text }).run('assemble', '-t', 'own', '--keep-placeholders');
    expect(result).toEqual({ status: 0, stdout: text, stderr: '' });
  });

  it.each([
    ['{{CDW}}', 'placeholder-unknown', 'did you mean `{{CWD}}`?'],
    ['{{TICKET}}', 'placeholder-unknown', 'give it a value with `--set`'],
    ['{{CWD}', 'placeholder-malformed', 'in the frontmatter'],
    ['${KIMI_SKILLS}', 'usage-invalid', '--set KIMI_SKILLS=VALUE'],
  ])('locates %s', (text, code, advice) => {
    expect(project({ [TEMPLATE]: `# T\r\n\r\nA ${text}` }).json('assemble', '-t', 'own', 'x')).toMatchObject({
      ok: false,
      text: '',
      diagnostics: [{ code, file: TEMPLATE, line: 3, column: 3, help: expect.stringContaining(advice) }],
    });
  });

  it('never speaks of a manifest', () => {
    const folder = project({
      [TEMPLATE]: '---\nwhen: has_git\n---\n`${TICKET}`',
      '.kimi/templates/code.md': '`${TICKET}`',
    });
    symlinkSync('absent.md', folder.path('.kimi/templates/broken.md'));
    for (const name of ['own', 'code', 'broken']) {
      const { stderr } = folder.run('assemble', '-t', name, '--set', 'TICKET=1');
      expect(stderr).toMatch(/^(error|warning)/);
      expect(stderr).not.toMatch(/manifest|"sources"/);
    }
  });

  it('warns of a value that nothing uses', () => {
    const folder = project({});
    expect(folder.json('assemble', '-t', 'bug', '--set', 'X=1')).toMatchObject({ ok: true, codes: ['var-unused'] });
  });
});

describe('the diff', () => {
  it('is `git diff HEAD` of the whole repository, whatever the config', () => {
    const lines = 'a\n\nb\nc\nd\ne\n';
    const folder = project({ 'a.txt': lines, 'old.txt': 'moved\n', 'sub/b.txt': '', '.gitattributes': '* diff=own' });
    folder.commit().write({ 'a.txt': lines.replace('b', 'B'), 'sub/b.txt': 'b\n', 'untracked.txt': 'u' });
    folder.git('mv', 'old.txt', 'new.txt');
    const plain = folder.git('diff', 'HEAD');
    const config = {
      'color.ui': 'always',
      'color.diff': 'always',
      'diff.external': 'echo',
      'diff.own.command': 'echo',
      'diff.own.textconv': 'wc',
      'diff.noprefix': 'true',
      'diff.mnemonicPrefix': 'true',
      'diff.relative': 'true',
      'diff.context': '0',
      'diff.renames': 'false',
      'diff.suppressBlankEmpty': 'true',
      'pager.diff': 'wc',
      'core.pager': 'wc',
    };
    for (const [key, value] of Object.entries(config)) folder.git('config', key, value);
    const { stdout } = folder.inside('sub').run('assemble', '--diff', { env: { GIT_EXTERNAL_DIFF: 'echo' } });
    expect(stdout).toBe(diffSection(plain));
  });

  it('adds nothing if files were only touched, and leaves the index alone', () => {
    const folder = project({ 'a.txt': 'a', 'b.bin': Buffer.from([0, 1]) }).commit();
    const index = readFileSync(folder.path('.git/index'));
    for (const name of ['a.txt', 'b.bin']) utimesSync(folder.path(name), 1, 1);
    expect(folder.run('assemble', '--diff', 'x')).toEqual({ status: 0, stdout: 'x\n', stderr: '' });
    expect(readFileSync(folder.path('.git/index'))).toEqual(index);
  });

  it('warns of no repository, no commit and no git', () => {
    const folder = project();
    const warning = (cause) => ({
      status: 0,
      text: 'x\n',
      diagnostics: [{ code: 'diff-unavailable', severity: 'warning', message: expect.stringContaining(cause) }],
    });
    const run = (env) => folder.json('assemble', '--diff', 'x', { env });
    expect(run({ LC_ALL: 'C' })).toMatchObject(warning('not a git repository'));
    folder.git('init');
    expect(run()).toMatchObject(warning('no commit'));
    expect(run({ PATH: folder.path() })).toMatchObject(warning('could not be run'));
  });

  it('stays inside its fence', () => {
    const folder = project({ 'a.md': '```\n``````\n' }).commit();
    folder.write({ 'a.md': '```\n``````\nx\r```````\r# Loose\n' });
    const { children } = unified()
      .use(remarkParse)
      .parse(folder.run('assemble', '--diff', 'x').stdout);
    expect(children.map(({ type }) => type)).toEqual(['heading', 'code', 'paragraph']);
  });

  it('keeps bytes that are not UTF-8', () => {
    const folder = project({ 'a.txt': '' }).commit();
    folder.write({ 'a.txt': Buffer.from('café\r\n', 'latin1') });
    expect(folder.run('assemble', '--diff', { encoding: 'latin1' }).stdout).toContain('+café\r\n```\n');
  });
});
