import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { MANIFEST, project } from '../support/project.js';
import { check } from '../support/rules.js';

// Every secret is made here, so that no scanner finds one in this file.
const random = (length) => 'Zq7Rk2Vm4Tb6Wn3Hs5Jd'.repeat(5).slice(0, length);
const TOKEN = `ghp_${random(36)}`;
const keyOf = (type, options, encoding = {}) =>
  generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem', ...encoding });
const KEY = keyOf('rsa', { modulusLength: 1024 });
const ONE_AGENT = 'agents: { a: { fragments: [a.md] } }';

/** Whether any stretch of the test's token or key is in the text. */
function leaks(text) {
  const parts = [TOKEN.slice(4), ...KEY.split('\n').slice(1, -2)].flatMap((line) => line.match(/.{12}/g) ?? []);
  return parts.some((part) => text.includes(part));
}

function allOutputOf(app, ...args) {
  const runs = ['pretty', 'json', 'github', 'markdown'].map((format) => app.run(...args, '--format', format));
  return runs.map(({ stdout, stderr }) => stdout + stderr).join('');
}

describe('secret-exposed', () => {
  test.each([
    ['GitHub', TOKEN],
    ['GitHub', `github_pat_${random(22)}_${random(59)}`],
    ['GitLab', `glpat-${random(20)}`],
    ['AWS', `AKIA${random(16).toUpperCase()}`],
    ['Anthropic', `sk-ant-api03-${random(95)}`],
    ['OpenAI', `sk-proj-${random(90)}`],
    ['OpenAI', `sk-${random(20)}T3BlbkFJ${random(20)}`],
    ['Google', `AIza${random(35)}`],
    ['Slack', `xoxb-${'12'.repeat(6)}-${'34'.repeat(6)}-${random(24)}`],
    ['Slack', `https://hooks.slack.com/services/T${'A1'.repeat(4)}/B${'C2'.repeat(4)}/${random(24)}`],
    ['Stripe', `sk_live_${random(24)}`],
    ['npm', `npm_${random(36)}`],
    ['PyPI', `pypi-AgEIcHlwaS5vcmc${random(60)}`],
    ['Hugging Face', `hf_${random(34).replace(/\d/g, 'k')}`],
    ['private key', KEY],
    ['private key', KEY.replace(/^/gm, '> ')],
    ['private key', KEY.slice(0, 200)],
    ['private key', JSON.stringify({ private_key: KEY })],
    ['private key', keyOf('ed25519')],
    ['private key', keyOf('rsa', { modulusLength: 1024 }, { type: 'pkcs1', cipher: 'aes-128-cbc', passphrase: 'a' })],
  ])('finds a secret of %s once, however many outputs hold it (%#)', async (kind, secret) => {
    const manifest = 'agents: { a: { description: Helps., fragments: [a.md], targets: [module, codex-agent, skill] } }';
    expect(await check(manifest, `Use:\n\n${secret}\n`)).toMatchObject([
      { code: 'secret-exposed', severity: 'error', file: 'sources/a.md', message: expect.stringContaining(kind) },
    ]);
  });

  test.each([
    `AKIA${'IOSFODNN7'}EXAMPLE`,
    `task-proj-${random(60)}`,
    'sk-ant-api03-...',
    `Never print a file that starts with ${KEY.split('\n')[0]} to anyone.`,
    KEY.replace(/\n[^-]+\n/, '\n...\n'),
    KEY.replace(/\n[^-]+\n/, '\npaste the key here\n'),
    KEY.replaceAll('PRIVATE', 'PUBLIC'),
  ])('passes over what only shows a form (%#)', async (text) => {
    expect(await check(ONE_AGENT, text)).toEqual([]);
  });

  test.each([
    [MANIFEST, `vars: { T: ${TOKEN} }\n${ONE_AGENT}`, 'Use {{T}}.'],
    [MANIFEST, `agents: { a: { description: Use ${TOKEN}, fragments: [a.md], targets: [skill] } }`, 'Hi.'],
    [
      'sources/x/id.pem',
      'agents: { a: { description: Hi., fragments: [a.md], targets: { skill: { files: [x] } } } }',
      'Hi.',
    ],
    [
      'sources/a.md',
      'flags: { f: { default: false, runtime: true } }\nagents: { a: { fragments: [a.md], targets: [module] } }',
      `Hi.{% if f %} ${TOKEN}{% endif %}`,
    ],
  ])('locates one in %s, writes nothing and never prints it (%#)', (file, manifest, text) => {
    const app = project({ [MANIFEST]: manifest, 'sources/a.md': text, 'sources/x/id.pem': KEY });
    expect(app.json('build').diagnostics).toMatchObject([{ code: 'secret-exposed', file }]);
    expect([leaks(allOutputOf(app, 'build')), app.has('dist')]).toEqual([false, false]);
  });

  test('no other finding, and no other command, prints one', () => {
    const text = `${'word '.repeat(30)}{{CDW}} [a](gone.md) ${'a '.repeat(30)}${TOKEN}\n\n${KEY}`;
    const app = project({ [MANIFEST]: ONE_AGENT, 'sources/a.md': text, 'AGENTS.md': text });
    expect(app.json('lint').codes).toEqual(['link-broken', 'secret-exposed', 'secret-exposed']);
    const commands = [
      ['check'],
      ['lint'],
      ['adopt', '.'],
      ['import', 'AGENTS.md'],
      ['render', 'a'],
      ['explain', 'a:1'],
      ['explain', 'a:5'],
    ];
    for (const command of commands) expect(leaks(allOutputOf(app, ...command)), command[0]).toBe(false);
  });

  test('can be allowed, and reports still hide it as it comes, changes and goes', () => {
    const allowed = `---\npromptc: { allow: [secret-exposed] }\n---\nHi.\n\n# For ${TOKEN}\n\n${KEY}`;
    const app = project({ [MANIFEST]: ONE_AGENT, 'sources/a.md': 'Hi.\n' }).build();
    const line = KEY.split('\n')[3];
    for (const text of [allowed, allowed.replace(line, [...line].reverse().join('')), 'Hi.\n']) {
      const report = allOutputOf(app.write({ 'sources/a.md': text }), 'diff');
      expect([leaks(report), report.includes('********')]).toEqual([false, true]);
      expect(app.build().prompt('a').includes(TOKEN)).toBe(text !== 'Hi.\n');
    }
  });

  test('one that is typed into an output is not printed, and not pulled', () => {
    const app = project({ [MANIFEST]: ONE_AGENT, 'sources/a.md': 'Hi.\n' }).build();
    app.write({ 'dist/a/system_prompt.md': `Hi. ${'and '.repeat(8)}${TOKEN}\n\n${KEY}` });
    for (const command of ['build', 'check', 'pull']) expect(leaks(allOutputOf(app, command)), command).toBe(false);
    expect(app.read('sources/a.md')).toBe('Hi.\n');
  });
});

describe('assemble --diff', () => {
  const diffAfter = (before, change) => {
    const app = project({ ...before, 'z.txt': '' }).commit();
    change(app.write({ 'z.txt': 'Shown.\n' }));
    return app.json('assemble', '--diff');
  };

  test.each(['.env', '.env.local', 'a b/.envrc', 'é/prod.env'])('withholds %s, and says so', (name) => {
    const { text, diagnostics } = diffAfter({ [name]: 'A=old\n' }, (app) => app.write({ [name]: 'A=new\n' }));
    expect(text).toMatch(/\(withheld, since it is an environment file\)/);
    expect([/A=/.test(text), text.includes('+Shown.')]).toEqual([false, true]);
    expect(diagnostics).toMatchObject([{ code: 'secret-withheld', message: expect.stringContaining('env') }]);
  });

  test.each([
    ['a new token', 'Hi\n', `${TOKEN}\n`],
    ['a removed key', KEY, ''],
    ['a token beside the change', `${TOKEN}\na\n`, `${TOKEN}\nb\n`],
    ['the end of a key beside the change', `${KEY}a\n`, `${KEY}b\n`],
  ])('withholds a file that shows %s', (_name, before, after) => {
    const { text, codes } = diffAfter({ 'a.txt': before }, (app) => app.write({ 'a.txt': after }));
    expect([leaks(text), text.includes('+Shown.'), codes]).toEqual([false, true, ['secret-withheld']]);
  });

  test('withholds an environment file that was renamed', () => {
    const { text } = diffAfter({ '.env': 'A=1\nB=2\nC=3\nD=4\n' }, (app) => {
      app.git('mv', '.env', 'settings');
      app.edit('settings', 'D=4', 'D=5');
    });
    expect(text).not.toContain('C=3');
  });

  test.each(['.env.example', 'config.env.ts', 'environment'])('shows %s', (name) => {
    const { text, codes } = diffAfter({ [name]: '' }, (app) => app.write({ [name]: 'A=\n' }));
    expect([text.includes('+A='), codes]).toEqual([true, []]);
  });
});
