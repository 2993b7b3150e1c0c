import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('.', import.meta.url));
const MODULES = join(FOLDER, 'node_modules');
const OWN_NODE = join(FOLDER, '.node');

function packageIn(folder) {
  const path = join(folder, 'package.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

function installPinnedVersions() {
  const pins = Object.entries(packageIn(FOLDER).dependencies);
  if (pins.every(([name, version]) => packageIn(join(MODULES, name))?.version === version)) return;
  // `npm ci` refuses the lock, which lacks OpenCode's binaries for other platforms. This follows it without changing it.
  execFileSync('npm', ['install', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund'], {
    cwd: FOLDER,
    stdio: 'pipe',
  });
}

function nodeForKimiCode() {
  if (process.env.PROMPTC_KIMI_NODE) return process.env.PROMPTC_KIMI_NODE;
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;
  const node = join(OWN_NODE, 'bin/node');
  if (existsSync(node)) return node;
  try {
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    execFileSync('micromamba', ['create', '--yes', '--prefix', OWN_NODE, ...channel, 'nodejs=24'], { stdio: 'pipe' });
  } catch (cause) {
    throw new Error('Kimi Code needs Node 22.19 or later. Set PROMPTC_KIMI_NODE to one, or install micromamba.', {
      cause,
    });
  }
  return node;
}

/** Installs what is missing, and returns each client's command. With no install scripts, that is its platform binary. */
export function installClients() {
  installPinnedVersions();
  const codexVendor = join(MODULES, `@openai/codex-linux-${process.arch}/vendor`);
  return {
    opencode: [join(MODULES, `opencode-linux-${process.arch}/bin/opencode`)],
    codex: [join(codexVendor, readdirSync(codexVendor)[0], 'bin/codex')],
    claudeCode: [join(MODULES, `@anthropic-ai/claude-code-linux-${process.arch}/claude`)],
    copilot: [join(MODULES, `@github/copilot-linux-${process.arch}/copilot`)],
    gemini: [process.execPath, join(MODULES, '@google/gemini-cli/bundle/gemini.js')],
    kimiCode: [nodeForKimiCode(), join(MODULES, '@moonshot-ai/kimi-code/dist/main.mjs')],
  };
}
