import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ENV, Project, project, REPOSITORY } from '../support/project.js';

const repository = new Project(REPOSITORY);
const scratch = new Project(mkdtempSync(join(tmpdir(), 'promptc-package-')));
afterAll(() => rmSync(scratch.folder, { recursive: true, force: true }));

/** As a user's shell: none of the outer npm's settings, but with the machine's certificates, to reach the registry. */
function shell({ folder }, script, env = {}) {
  const inherited = Object.entries({ ...ENV, NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS }).filter(
    ([name]) => !/^(npm_|VITEST|CI$)/.test(name),
  );
  const options = { cwd: folder, env: { ...Object.fromEntries(inherited), ...env }, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', script], options);
  return { status, output: stdout + stderr };
}

function succeed(app, script, env) {
  const { status, output } = shell(app, script, env);
  if (status !== 0) throw new Error(`${script} failed:\n${output}`);
  return output;
}

const USE_OF_TYPES = `import { build, check, compile, diff, watch, assemble, type Result } from 'promptc';
import { advise } from 'promptc/conversation';
import { readEnvironment } from 'promptc/environment';
import { render } from 'promptc/runtime';
const result: Result = await build({ agents: ['coder'] });
// @ts-expect-error
result.agents[0]?.tokns;
const tree: 'root' | undefined = (await compile()).agents[0]?.fragments[0]?.mdast.type;
export default [tree, check, diff, watch, assemble, advise, readEnvironment, render];
`;

beforeAll(() => {
  succeed(repository, `npm pack --pack-destination "${scratch.folder}"`);
  const tarball = scratch.path(readdirSync(scratch.folder).find((name) => name.endsWith('.tgz')));
  succeed(scratch.inside('tarball').write({ 'package.json': '{}' }), `npm install "${tarball}"`);
  succeed(scratch.inside('git').write({ 'package.json': '{}' }), `npm install "git+file://${REPOSITORY}"`);
  const [, route] = /```sh pnpm\n(.*?)```/s.exec(repository.read('README.md'));
  succeed(
    scratch.inside('pnpm').write({ 'package.json': '{}' }),
    `pnpm() { npx --yes pnpm@10 "$@"; }\n${route.replace('/path/to/promptc', REPOSITORY)}`,
  );
});

test('publint finds nothing', () => {
  expect(succeed(repository, `npx publint --strict "${scratch.folder}"/*.tgz`)).toContain('All good');
});

describe.each(['tarball', 'git', 'pnpm'])('installed from %s', (source) => {
  test('init and build work, and the manifest points at the schema', () => {
    const app = scratch.inside(source);
    expect(succeed(app, 'npx promptc init && npx promptc build && npx promptc assemble --list')).toContain(
      '2 agents added',
    );
    expect(app.has(/\$schema=(.*)/.exec(app.read('prompts.config.yaml'))[1])).toBe(true);
  });

  test('the library imports, with types that need nothing else', () => {
    const app = scratch.inside(source).write({ 'use.mts': USE_OF_TYPES });
    succeed(app, `"${repository.path('node_modules/.bin/tsc')}" --strict --module nodenext --target es2022 use.mts`);
    expect(succeed(app, `node -e "import('./use.mjs').then((all) => console.log(all.default[0]))"`)).toBe('root\n');
  });
});

describe('the recipes in the docs', () => {
  const guides = repository.read('docs/applications.md') + repository.read('docs/repositories.md');
  const recipe = (heading) => new RegExp(`## ${heading}\\n[\\s\\S]*?\`\`\`\\w.*\\n([\\s\\S]*?)\`\`\``).exec(guides)[1];
  const reword = (app) => app.edit('sources/core/rules.md', 'Read the code', 'Study the code');

  function userProject(files = {}) {
    const app = project({ '.gitignore': 'node_modules\n', 'package.json': '{}', ...files });
    symlinkSync(scratch.path('tarball/node_modules'), app.path('node_modules'));
    succeed(app, 'npx promptc init && npx promptc build');
    return app.commit();
  }

  test('npm scripts', () => {
    const app = reword(userProject({ 'package.json': recipe('npm scripts') }));
    const statuses = () => ['prebuild', 'pretest'].map((script) => shell(app, `npm run ${script}`).status);
    expect(statuses()).toEqual([1, 1]);
    succeed(app, 'npm run prompts && npm run prompts:watch -- --help');
    expect(statuses()).toEqual([0, 0]);
  });

  test('a build script', () => {
    const app = reword(userProject({ 'build.mjs': recipe('A build script') }));
    expect(succeed(app, 'node build.mjs')).toMatch(/^coder: \d+ tokens, changed/);
    expect(shell(app.write({ 'sources/env/system.md': '{{CDW}}' }), 'node build.mjs')).toMatchObject({
      status: 1,
      output: expect.stringContaining('system.md:1:'),
    });
  });

  test("a GitHub workflow's own steps", () => {
    const app = userProject();
    app.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
    reword(app).commit();
    const env = { GITHUB_ACTIONS: 'true', GITHUB_BASE_REF: 'main', GITHUB_STEP_SUMMARY: app.path('summary') };
    const steps = parse(recipe('Steps for a manifest'));
    expect(steps.map(({ run }) => shell(app, run, env))).toEqual([
      { status: 1, output: expect.stringMatching(/^::error file=dist\/coder\/system_prompt.md,.*snapshot-drift/) },
      { status: 0, output: '' },
    ]);
    expect(app.read('summary')).toContain('+ - Study the code');
  });

  test('a pre-commit hook', () => {
    const app = reword(userProject())
      .write({ '.git/hooks/pre-commit': recipe('A pre-commit hook') })
      .build();
    chmodSync(app.path('.git/hooks/pre-commit'), 0o755);
    expect(shell(app, 'git add sources && git commit --message=partial')).toMatchObject({
      status: 1,
      output: expect.stringContaining('snapshot-drift'),
    });
    expect(shell(app, 'git commit --all --message=whole').status).toBe(0);
  });

  test("promptfoo runs an agent's cases with its echo provider", () => {
    const tool = scratch.inside('promptfoo').write({ 'package.json': '{}' });
    // Its optional packages are very large, and it needs only this one.
    succeed(tool, `npm install --omit=optional promptfoo@0.121.20 @libsql/linux-${process.arch}-gnu@0.5.29`);
    const app = userProject({
      'package.json': '{ "type": "module" }',
      'promptfooconfig.js': recipe('Evals with promptfoo'),
    });
    const ticket = 'Is {{ this }} {% if x %}"kept"{# too #}?';
    app.write({
      'sources/system.md': 'Help.\n',
      'sources/ticket.md': '{{TICKET}}\n',
      'prompts.config.yaml': `outDir: prompts
placeholders: { TICKET: {} }
agents:
  triage:
    fragments: [system.md]
    messages: [{ user: ticket.md }]
    cases: { braces: { values: { TICKET: '${ticket}' } }, plain: { values: { TICKET: Hi } } }
`,
    });
    // It reports to its makers even when told not to, so it is given no way to connect.
    tool.write({
      'offline.cjs': "require('node:net').Socket.prototype.connect = () => { throw new Error('offline'); };",
    });
    const offline = {
      NODE_OPTIONS: `--require "${tool.path('offline.cjs')}"`,
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
      PROMPTFOO_CONFIG_DIR: tool.path('home'),
    };
    succeed(app.build(), `"${tool.path('node_modules/.bin/promptfoo')}" eval --output results.json`, offline);
    const { results } = JSON.parse(app.read('results.json')).results;
    expect(
      Object.fromEntries(results.map(({ testCase, response }) => [testCase.description, JSON.parse(response.output)])),
    ).toEqual({
      braces: [
        { role: 'system', content: 'Help.\n' },
        { role: 'user', content: ticket },
      ],
      plain: [
        { role: 'system', content: 'Help.\n' },
        { role: 'user', content: 'Hi' },
      ],
    });
  });

  test('a Vitest snapshot test', () => {
    const app = userProject({ 'prompts.test.mjs': recipe('A Vitest snapshot test') });
    const vitest = `"${repository.path('node_modules/.bin/vitest')}" run`;
    succeed(app, vitest);
    expect(app.read('__snapshots__/coder.md')).toBe(app.prompt('coder'));
    expect(shell(reword(app), vitest).status).toBe(1);
  });
});
