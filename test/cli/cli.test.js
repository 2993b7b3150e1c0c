import { describe, expect, test } from 'vitest';
import { MANIFEST, Project, project, REPOSITORY } from '../support/project.js';
import { builtProject, TWO_AGENTS } from '../support/samples.js';

describe('init', () => {
  test('writes a project that builds without a warning', () => {
    const app = project();
    expect(app.run('init', 'my prompts').status).toBe(0);
    const inner = app.inside('my prompts');
    expect(inner.read(MANIFEST)).toMatch(/^# yaml-language-server: \$schema=\S+schema\.json\n/);
    expect(inner.json('build', '--strict')).toMatchObject({
      status: 0,
      agents: [{ name: 'coder' }, { name: 'reviewer' }],
    });
  });

  test("holds the fragments for the README's manifest", () => {
    const app = project();
    app.run('init');
    const [, manifest] = /```yaml.*\n([\s\S]*?)```/.exec(new Project(REPOSITORY).read('README.md'));
    expect(app.write({ [MANIFEST]: manifest }).json('build').status).toBe(0);
  });

  test('overwrites nothing', () => {
    const app = project({ 'sources/core/rules.md': 'mine' });
    expect(app.run('init').status).toBe(0);
    const before = app.contents();
    expect([before['sources/core/rules.md'], app.run('init').status, app.contents()]).toEqual(['mine', 1, before]);
  });
});

describe('the manifest', () => {
  test('is found from a subfolder, and as .yml', () => {
    const app = project({ ...TWO_AGENTS, 'prompts.config.yml': TWO_AGENTS[MANIFEST] }).remove(MANIFEST);
    expect(app.inside('sources/deep').json('build').written).toContain('prompts.lock.json');
    expect(app.has('dist/a')).toBe(true);
  });

  test('sets the base of JSON paths, while pretty paths open from the working folder', () => {
    const app = project();
    app.inside('prompts').write({ ...TWO_AGENTS, 'sources/rules.md': '{{CDW}}' });
    expect(app.json('build', '--config', 'prompts').diagnostics[0].file).toBe('sources/rules.md');
    expect(app.run('build', '--config', `prompts/${MANIFEST}`).stderr).toContain('--> prompts/sources/rules.md:1:1');
  });

  test.each([
    ['AGENTS.md', /`promptc lint`.*\n.*`promptc adopt`/],
    ['.claude/agents/a.md', /`promptc lint`/],
    ['.github/copilot-instructions.md', /`promptc lint`/],
    ['.github/workflows/ci.yml', /^start a project with `promptc init`/],
    ...[
      'promptc.config.yaml',
      'prompts.yml',
      'Prompts.Config.yaml',
      'prompts.conifg.yaml',
      '.promptcrc',
      `${MANIFEST}.txt`,
    ].map((name) => [name, `${name} is the manifest, name it ${MANIFEST}`]),
    [`tools/prompts/${MANIFEST}`, new RegExp(`--config (../)?tools/prompts/${MANIFEST}`)],
  ])('being absent beside %s gets the advice that fits, in any folder of the repository', (name, advice) => {
    const app = project({ [name]: 'agents: {}\n' }).commit();
    expect(app.json('check').diagnostics[0].help).toMatch(advice);
    expect(app.inside('src').json('build').diagnostics[0].help).toMatch(advice);
  });

  test('being absent is exit 2', () => {
    expect(project().json('build')).toMatchObject({ status: 2, ok: false, codes: ['manifest-missing'] });
    expect(builtProject().json('check', '--config', 'none.yaml').status).toBe(2);
  });
});

describe('bad usage is exit 2 with a hint', () => {
  test.each([
    [['biuld'], 'did you mean `promptc build`?'],
    [['compile'], 'did you mean `promptc build`?'],
    [['complie'], 'did you mean `promptc build`?'],
    [['validate'], 'did you mean `promptc check`?'],
    [['preview'], 'did you mean `promptc watch --serve`?'],
    [['team.yaml'], 'promptc build --config team.yaml'],
    [['AGENTS.md'], 'promptc lint AGENTS.md'],
    [['frobnicate'], 'promptc --help'],
    [['build', '--watch'], 'did you mean `promptc watch`?'],
    [['build', '--fix'], 'did you mean `promptc check --fix`?'],
    [['build', '--forze'], 'did you mean `--force`?'],
    [['check', '--force'], 'promptc check --help'],
    [['build', '--strict=yes'], 'promptc build --help'],
    [['diff', '--base'], '--base REF'],
    [['build', 'aa'], 'did you mean `a`?'],
    [['explain'], 'promptc explain coder'],
    [['explain', 'a', 'b'], 'AGENT[:LINE]'],
    [['explain', 'a:99'], 'it has 8 lines'],
  ])('%j', (args, hint) => {
    const { status, diagnostics } = builtProject().json(...args);
    expect([status, diagnostics[0].help]).toEqual([2, expect.stringContaining(hint)]);
  });

  test('an unknown format', () => {
    expect(project().run('build', '--format', 'jsn')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('`json`'),
    });
  });
});

test('help and version need no project', () => {
  const app = project();
  expect(app.run('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('build [agent…]') });
  expect(app.run('--help').stdout).toMatch(/application:\n {2}init .*\n {2}import [\s\S]*skills:\n {2}context /);
  expect(app.run('help', 'diff').stdout).toContain('--base REF');
  expect(app.run('--version').stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(app.run().status).toBe(2);
});

test('--quiet prints only diagnostics', () => {
  const app = project({ ...TWO_AGENTS, 'sources/spare.md': 'x' });
  expect(app.run('build', '--quiet')).toEqual({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('fragment-unused'),
  });
});

test('colour is off in a pipe and under NO_COLOR', () => {
  const outputWith = (env) => project(TWO_AGENTS).run('build', { env }).stdout;
  expect(outputWith({ FORCE_COLOR: '1', NO_COLOR: '' })).toContain('\x1b[');
  expect(outputWith({}) + outputWith({ FORCE_COLOR: '1', NO_COLOR: '1' })).not.toContain('\x1b[');
});

describe('encodings', () => {
  const text = '---\nsection: x\n---\nCafé 😀\n';
  const utf16 = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  const withRules = (bytes) => project({ ...TWO_AGENTS, 'sources/rules.md': bytes });

  test('UTF-16 with a BOM is read, in a manifest too', () => {
    for (const bytes of [utf16, Buffer.from(utf16).swap16()]) {
      const app = withRules(bytes).write({ [MANIFEST]: Buffer.from(`\ufeff${TWO_AGENTS[MANIFEST]}`, 'utf16le') });
      expect(app.build().prompt('b')).toBe('Café 😀\n');
    }
  });

  test('a replacement character in valid UTF-8 is text', () => {
    expect(withRules('\ufffd\n').build().prompt('b')).toBe('\ufffd\n');
  });

  test.each([
    ['UTF-16 that is cut short', utf16.subarray(0, -1), { line: 5 }],
    ['Windows-1252', Buffer.from('one\nCafé', 'latin1'), { line: 2, column: 4 }],
    ['UTF-16 without a byte order mark', utf16.subarray(2), { line: 1 }],
    ['UTF-32', Buffer.from([0xff, 0xfe, 0, 0, 97, 0, 0, 0, 98, 0, 0, 0]), { line: 1 }],
  ])('%s is refused where it cannot be read', (_name, bytes, place) => {
    expect(withRules(bytes).json('build').diagnostics).toMatchObject([
      { code: 'encoding-invalid', message: 'this file is not UTF-8 text', ...place },
    ]);
  });
});
