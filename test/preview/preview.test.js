import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { render } from '../../lib/esm/runtime.js';
import { SAMPLE, startPreview } from '../support/preview.js';
import { MANIFEST, project } from '../support/project.js';
import { eventually } from '../support/watching.js';

/** Unlike `fetch`, this sends the path and the Host header as they are given. The path is from the secret address. */
async function send({ port, url }, rest, options = {}) {
  const path = new URL(url).pathname + rest.slice(1);
  const [response] = await once(request({ host: '127.0.0.1', port, path, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: (await response.toArray()).join('') };
}

async function ask(preview, view, query = {}) {
  return JSON.parse((await send(preview, `/api/${view}?${new URLSearchParams(query)}`)).body);
}

function textOf(blocks) {
  return blocks.flatMap(({ runs }) => runs.map(({ text }) => text)).join('');
}

async function promptOf(preview, query) {
  return textOf((await ask(preview, 'agent', query)).blocks);
}

describe('the command', () => {
  test('prints only the address on stderr, and ends on Ctrl-C while a page listens', async () => {
    const preview = await startPreview(project(SAMPLE));
    const events = (await fetch(`${preview.url}events`)).body.getReader();
    expect(Buffer.from((await events.read()).value).toString()).toBe('data: build\n\n');
    expect(await preview.session.interrupt()).toBe(0);
    expect(preview.session.stderr).toMatch(/^Preview: http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/\n$/);
  });

  test('refuses a busy port before it writes anything', async () => {
    const { port } = await startPreview(project(SAMPLE));
    const second = project(SAMPLE);
    const { status, stderr } = second.run('watch', '--port', port);
    expect(status).toBe(2);
    expect(stderr).toContain(`port ${port}: it is in use`);
    expect(second.has('dist')).toBe(false);
  });

  test.each([
    ['--serve 65536', '`65536` is not a port'],
    ['--serve=web', '`web` is not a port'],
    ['--serve --port 1.5', '`1.5` is not a port'],
    ['--serve 5001 --port 5002', 'two ports were given'],
  ])('refuses %s', (flags, message) => {
    const { status, stderr } = project(SAMPLE).run('watch', ...flags.split(' '));
    expect(status).toBe(2);
    expect(stderr).toContain(message);
  });

  test('a build does not load the server', () => {
    const spy = "process.on('exit', () => console.error(process.moduleLoadList.join('\\n')));";
    const { stderr } = project({ ...SAMPLE, 'spy.cjs': spy }).run('build', { node: ['--require', './spy.cjs'] });
    expect(stderr).toMatch(/^NativeModule fs$/m);
    expect(stderr).not.toMatch(/^NativeModule http$/m);
  });
});

describe('the server', () => {
  test('answers only to the names of loopback', async () => {
    const preview = await startPreview(project(SAMPLE));
    const statusFor = async (host, path) => (await send(preview, path, { headers: { host } })).status;
    expect(await statusFor('localhost:9000', '/')).toBe(200);
    for (const host of ['other.test', `localhost.other.test:${preview.port}`, '127.0.0.1.other.test']) {
      for (const path of ['/', '/api/overview', '/events']) expect(await statusFor(host, path)).toBe(403);
    }
  });

  test('takes GET and HEAD, under a policy that allows nothing inline or from outside', async () => {
    const preview = await startPreview(project(SAMPLE));
    for (const method of ['POST', 'PUT', 'DELETE', 'OPTIONS'])
      expect((await send(preview, '/api/overview', { method })).status).toBe(405);
    for (const path of ['/', '/events']) {
      const { status, body, headers } = await send(preview, path, { method: 'HEAD' });
      expect({ status, body }).toEqual({ status: 200, body: '' });
      expect(headers['content-security-policy']).toContain("default-src 'none'");
      expect(headers['content-security-policy']).not.toMatch(/unsafe|\*|https?:|data:/);
    }
  });

  test.each([[[]], [['--embed']]])('with %j, answers only at an address that is new for each run', async (flags) => {
    const [preview, other] = await Promise.all([0, 1].map(() => startPreview(project(SAMPLE), '0', ...flags)));
    for (const url of [new URL('/', preview.url), other.url]) {
      for (const path of ['/', '/api/files?agent=coder', '/events']) {
        const { status, body } = await send({ port: preview.port, url }, path);
        expect([status, body]).toEqual([404, expect.stringContaining('Open the whole address')]);
      }
    }
  });

  test('with --embed, a frame and a proxy are welcome', async () => {
    const preview = await startPreview(project(SAMPLE), '0', '--embed');
    const { status, headers } = await send(preview, '/', { headers: { host: 'editor.test' } });
    expect(status).toBe(200);
    expect(headers['content-security-policy']).toContain("default-src 'none'");
    expect(headers['content-security-policy']).not.toContain('frame-ancestors');
    const events = await send(preview, '/events', { method: 'HEAD' });
    expect(events.headers['cache-control']).toContain('no-transform');
  });

  test('serves no file by its path', async () => {
    const folder = project(SAMPLE);
    const preview = await startPreview(folder);
    const paths = [
      `/${MANIFEST}`,
      '/sources/core/rules.md',
      '/../cli/promptc.cjs',
      '/%2e%2e/%',
      '//',
      '/api/constructor',
    ];
    for (const path of [...paths, folder.path(MANIFEST)]) expect((await send(preview, path)).status).toBe(404);
    expect(await ask(preview, 'files', { agent: `../${MANIFEST}` })).toBeNull();
  });
});

describe('the views', () => {
  test("the prompt and its tokens are the build's", async () => {
    const folder = project(SAMPLE);
    const preview = await startPreview(folder);
    const view = await ask(preview, 'agent', { agent: 'coder', target: 'gone', 'flag.model': 'gone' });
    const explained = folder.json('explain', 'coder');
    expect(textOf(view.blocks)).toBe(folder.prompt('coder'));
    expect(view.tokens).toBe(preview.session.results[0].agents[0].tokens);
    expect(JSON.stringify(explained)).toContain(JSON.stringify(view.cacheablePrefix));
    expect(view.switches.map(({ name }) => name)).toEqual(['has_git', 'model']);
  });

  test('each choice of flags gives what the runtime renders', async () => {
    const folder = project(SAMPLE);
    const preview = await startPreview(folder);
    const compiled = JSON.parse(folder.read('dist/coder/prompt.json'));
    for (const has_git of [true, false]) {
      for (const model of ['claude', 'gpt']) {
        const query = { agent: 'coder', target: 'module', 'flag.has_git': has_git, 'flag.model': model };
        const { text } = render(compiled, { flags: { has_git, model }, values: { CWD: '{{CWD}}' } });
        expect(await promptOf(preview, query)).toBe(text);
      }
    }
  });

  test("a target's files are those on the disk, whatever is switched", async () => {
    const other = project(SAMPLE);
    const preview = await startPreview(other);
    for (const target of ['', 'kimi-cli', 'claude-code']) {
      const query = { agent: 'coder', target, 'flag.model': 'gpt' };
      const files = await ask(preview, 'files', query);
      expect(files).not.toEqual([]);
      for (const file of files) expect(textOf([file])).toBe(other.read(file.path));
    }
  });

  test('a budget has its use with the chosen flags, and its worst case', async () => {
    const preview = await startPreview(project(SAMPLE));
    const least = await ask(preview, 'agent', { agent: 'coder', 'flag.has_git': false });
    expect(least.budgets).toMatchObject([{ category: 'total', limit: 4000, usedNow: least.tokens }]);
    expect(least.budgets[0].used).toBeGreaterThan(least.tokens);
  });

  test('the diff is against the start of watching, not the previous save', async () => {
    const folder = project(SAMPLE);
    const preview = await startPreview(folder);
    for (const [from, to] of [
      ['brief', 'short'],
      ['short', 'terse'],
    ]) {
      folder.edit('sources/core/rules.md', from, to);
      await eventually(() => promptOf(preview, { agent: 'coder' })).toContain(to);
    }
    const [edit] = (await ask(preview, 'changes')).edits.items;
    expect(edit.agents).toEqual(['coder', 'reviewer']);
    expect(edit.words.filter(({ kind }) => kind !== 'same').map(({ text }) => text)).toEqual(['brief', 'terse']);
  });

  test('a project that starts with an error is shown, and its mending is a change', async () => {
    const folder = project(SAMPLE).edit('sources/env/system.md', 'CWD', 'CDW');
    const preview = await startPreview(folder);
    expect(await ask(preview, 'overview')).toMatchObject({ state: 'failed', agents: [{ errors: 1 }, { errors: 0 }] });
    expect(await promptOf(preview, { agent: 'coder' })).toContain('{{CDW}}');
    folder.edit('sources/env/system.md', 'CDW', 'CWD');
    await eventually(() => ask(preview, 'overview')).toMatchObject({
      state: 'ok',
      agents: [{ status: 'changed' }, { status: 'unchanged' }],
    });
  });

  test('the table tells certain use from conditional use, with includes and unused files', async () => {
    const preview = await startPreview(project({ ...SAMPLE, 'sources/spare.md': 'Spare.\n' }));
    const { agents, rows } = await ask(preview, 'usage');
    expect(agents.items).toEqual(['coder', 'reviewer']);
    expect(Object.fromEntries(rows.items.map(({ file, uses }) => [file, uses]))).toMatchObject({
      'sources/core/rules.md': ['always', 'always'],
      'sources/core/honesty.md': ['always', 'always'],
      'sources/env/git.md': ['conditional', null],
      'sources/spare.md': [null, null],
    });
  });

  test('a large table is sent a slice at a time', async () => {
    const names = Array.from({ length: 120 }, (_, index) => `a${index}`);
    const preview = await startPreview(
      project({
        [MANIFEST]: `agents:\n${names.map((name) => `  ${name}: { fragments: ${name}.md }\n`).join('')}`,
        ...Object.fromEntries(names.map((name) => [`sources/${name}.md`, `You are ${name}.\n`])),
      }),
    );
    const { rows, agents } = await ask(preview, 'usage', { row: 9999 });
    expect(rows).toMatchObject({ start: 100, total: 120 });
    expect(agents.items).toEqual(names.slice(100));
    expect((await ask(preview, 'usage', { file: 'A77' })).agents.items).toEqual(['a77']);
  });
});
