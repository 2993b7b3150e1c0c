// Runs this folder's tests on Windows' own Node, under Wine. An argument picks the files whose names hold it.
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('.', import.meta.url));
/** Kept between runs, since Node and Wine's disk take 800 MB. */
const TOOLS = join(tmpdir(), `promptc-windows-${process.getuid()}`);
const NODE = join(TOOLS, 'node/node.exe');

const env = {
  ...process.env,
  WINEPREFIX: join(TOOLS, 'wine'),
  WINEDEBUG: '-all',
  // Otherwise Wine offers to download .NET and a browser engine.
  WINEDLLOVERRIDES: 'mscoree,mshtml=',
  // Wine reads the names of files in the locale's encoding.
  LC_ALL: 'C.UTF-8',
  NODE_EXTRA_CA_CERTS: undefined,
  SHELL: undefined,
  PROMPTC_TEST_SPAWN: '1',
};

const run = (command, ...args) => execFileSync(command, args, { env, stdio: 'inherit' });

function installWine() {
  const asRoot = process.getuid() === 0 ? [] : ['sudo'];
  run(...asRoot, 'apt-get', 'update', '-qq');
  run(...asRoot, 'apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'wine', 'wine64');
}

function installNode() {
  const options = ['--yes', '--quiet', '--no-deps', '--platform=win-64', '--channel=conda-forge'];
  execFileSync('micromamba', ['create', ...options, '--prefix', join(TOOLS, 'node'), 'nodejs=22'], {
    stdio: 'inherit',
  });
}

/** Windows' Node cannot write to a Unix pipe or terminal, so its output goes through a file. */
function runUnderWine(...args) {
  const path = join(TOOLS, `output-${process.pid}.txt`);
  const output = openSync(path, 'w');
  const { status } = spawnSync('wine', args, { cwd: FOLDER, env, stdio: ['ignore', output, output] });
  closeSync(output);
  process.stdout.write(readFileSync(path));
  rmSync(path);
  return status ?? 1;
}

const files = readdirSync(FOLDER).filter((name) => name.endsWith('.test.js') && name.includes(process.argv[2] ?? ''));
if (!files.length) throw new Error(`no test file's name holds ${process.argv[2]}`);

mkdirSync(TOOLS, { recursive: true, mode: 0o700 });
if (statSync(TOOLS).uid !== process.getuid()) throw new Error(`${TOOLS} belongs to another user`);
if (spawnSync('wine', ['--version'], { env }).error) installWine();
if (!existsSync(NODE)) installNode();
// Node refuses to start on the Windows version that Wine claims by default.
if (runUnderWine('winecfg', '-v', 'win10') !== 0) throw new Error('Wine could not be set up');
process.exitCode = runUnderWine(NODE, '--test', '--test-reporter=spec', '--test-timeout=300000', ...files);
