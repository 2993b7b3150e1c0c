// This file does not import Vitest, since the Windows suite uses it under Node's own test runner.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInThread } from './cli-thread.js';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(REPOSITORY, 'lib/cli/promptc.cjs');
export const MANIFEST = 'prompts.config.yaml';
export const LOCK = 'prompts.lock.json';

/** The machine's own settings must not reach the command under test. */
export const ENV = {
  ...process.env,
  GITHUB_ACTIONS: '',
  FORCE_COLOR: undefined,
  NODE_EXTRA_CA_CERTS: undefined,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

const ALWAYS_SPAWN = Boolean(process.env.PROMPTC_TEST_SPAWN);
/** These commands wait for a signal or talk over their standard streams. */
const NEED_A_PROCESS = new Set(['watch', 'lsp']);

const hasOptions = (args) => typeof args.at(-1) === 'object';
const optionsOf = (args) => (hasOptions(args) ? args.at(-1) : {});
const wordsOf = (args) => (hasOptions(args) ? args.slice(0, -1) : args).map(String);

/** A real folder, and the commands run in it. */
export class Project {
  constructor(folder) {
    this.folder = folder;
  }

  path(name = '.') {
    return join(this.folder, name);
  }

  /** A folder inside this one, to run commands in. */
  inside(name) {
    mkdirSync(this.path(name), { recursive: true });
    return new Project(this.path(name));
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
    return this;
  }

  /** Makes symbolic links, each from a path to its target as the link holds it. */
  link(links) {
    for (const [name, target] of Object.entries(links)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      symlinkSync(target, this.path(name));
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  prompt(agent) {
    return this.read(`dist/${agent}/system_prompt.md`);
  }

  has(name) {
    return existsSync(this.path(name));
  }

  edit(name, from, to) {
    const before = this.read(name);
    const after = before.replace(from, () => to);
    if (after === before) throw new Error(`${name} does not hold ${from}`);
    return this.write({ [name]: after });
  }

  remove(name) {
    rmSync(this.path(name), { recursive: true });
    return this;
  }

  /** Every file's content by path, apart from git's and promptc's own state. */
  contents() {
    const files = readdirSync(this.folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) =>
        join(entry.parentPath, entry.name)
          .slice(this.folder.length + 1)
          .replaceAll(sep, '/'),
      )
      .filter((name) => !/(^|\/)\.(git|promptc)\//.test(name));
    return Object.fromEntries(files.sort().map((name) => [name, this.read(name)]));
  }

  /**
   * Runs the built CLI, in this process where it can. A last argument that is an object gives `env`, or one of
   * `spawn`'s options, which starts a real process.
   */
  run(...args) {
    const { env, ...processOptions } = optionsOf(args);
    if (ALWAYS_SPAWN || Object.keys(processOptions).length || NEED_A_PROCESS.has(args[0])) return this.spawn(...args);
    return runInThread({ argv: wordsOf(args), cwd: this.folder, env: { ...ENV, ...env } });
  }

  /** Runs the built CLI as a process. A last argument that is an object gives `env`, `input`, `node` (Node's own flags) or `uid`. */
  spawn(...args) {
    const { env, node = [], ...options } = optionsOf(args);
    const { status, stdout, stderr } = spawnSync(process.execPath, [...node, CLI, ...wordsOf(args)], {
      cwd: this.folder,
      env: { ...ENV, ...env },
      encoding: 'utf8',
      maxBuffer: Number.POSITIVE_INFINITY,
      ...options,
    });
    return { status, stdout, stderr };
  }

  /** Runs the CLI with `--format json`. `codes` lists the diagnostics' codes. */
  json(command, ...args) {
    const { status, stdout, stderr } = this.run(command, '--format', 'json', ...args);
    if (stderr) throw new Error(`unexpected output on stderr: ${stderr}`);
    const result = JSON.parse(stdout);
    return { status, ...result, codes: result.diagnostics.map(({ code }) => code) };
  }

  /** A build that has to succeed. */
  build(...args) {
    const { status, stderr } = this.run('build', ...args);
    if (status !== 0) throw new Error(`the build failed:\n${stderr}`);
    return this;
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.folder, env: ENV, encoding: 'utf8', stdio: 'pipe' });
  }

  commit() {
    if (!this.has('.git')) this.git('init', '--initial-branch=main');
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '--message=commit');
    return this;
  }
}

export function temporaryProject(prefix = 'promptc-') {
  return new Project(realpathSync.native(mkdtempSync(join(tmpdir(), prefix))));
}
