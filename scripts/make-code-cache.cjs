// Runs the CLI on a copy of the example, then saves what V8 compiled on the way. See src/cli/launch.ts.
const { appendFileSync, cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { codeCachePath, loadProgram } = require('../lib/cli/promptc.cjs');

const folder = mkdtempSync(join(tmpdir(), 'promptc-'));
const { scripts, instantiate } = loadProgram();
// The exit code is ignored: a mistake in the example is for `promptc check` to report.
const promptc = (command) => instantiate().main([command, '--config', folder]);

async function main() {
  for (const name of ['prompts.config.yaml', 'sources']) cpSync(name, join(folder, name), { recursive: true });
  await promptc('build');
  await promptc('check');
  const fragments = readdirSync('sources', { recursive: true }).filter((name) => name.endsWith('.md'));
  for (const name of fragments) appendFileSync(join(folder, 'sources', name), 'One more line.\n');
  await promptc('build');
  await promptc('build');
  appendFileSync(join(folder, 'sources', fragments[0]), '{{NOT_DECLARED}}\n');
  await promptc('build');
  // Without the manifest, `lint` reads the outputs as hand-written files.
  const repository = join(folder, 'repository');
  cpSync(join(folder, 'dist/runtimes'), repository, { recursive: true });
  rmSync(join(folder, 'prompts.config.yaml'));
  await instantiate().main(['lint', repository]);
  for (const [name, script] of scripts) writeFileSync(codeCachePath(name), script.createCachedData());
}

main().finally(() => rmSync(folder, { recursive: true, force: true }));
