// Runs the CLI on a copy of the example, then saves what V8 compiled on the way. See src/cli/launch.ts.
const { once } = require('node:events');
const { appendFileSync, cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { CODE_CACHE_PATH, loadProgram } = require('../lib/cli/promptc.cjs');

const folder = mkdtempSync(join(tmpdir(), 'promptc-'));
const { script, run } = loadProgram();

async function promptc(command) {
  process.argv.splice(2, Number.POSITIVE_INFINITY, command, '--config', folder);
  // One more turn of the event loop, so that it can run empty again.
  setImmediate(run);
  await once(process, 'beforeExit');
}

async function main() {
  for (const name of ['prompts.config.yaml', 'sources']) cpSync(name, join(folder, name), { recursive: true });
  await promptc('build');
  await promptc('check');
  const fragments = readdirSync('sources', { recursive: true }).filter((name) => name.endsWith('.md'));
  for (const name of fragments) appendFileSync(join(folder, 'sources', name), 'One more line.\n');
  await promptc('build');
  writeFileSync(CODE_CACHE_PATH, script.createCachedData());
  // A mistake in the example is for `promptc check` to report.
  process.exitCode = 0;
}

main().finally(() => rmSync(folder, { recursive: true, force: true }));
