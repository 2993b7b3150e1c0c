// The corpus's Claude agents as `import` cuts them: many agents that share little.
import { ok } from 'node:assert';
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { interleaved, judge } from './figures.js';
import { CLI, timed } from './tools.js';
import { CORPUS, corpusBodies, writeFiles } from './workloads.js';

export function timeImportedAgents(scratch) {
  if (!corpusBodies([])) return console.log('  skipped: set PROMPTC_CORPUS');
  const folder = mkdtempSync(join(scratch, 'imported-'));
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  const names = readdirSync(join(CORPUS, 'claude-agents')).filter((name) => name.endsWith('.md'));
  const files = new Map(
    names.map((name) => [`.claude/agents/${name}`, readFileSync(join(CORPUS, 'claude-agents', name), 'utf8')]),
  );
  writeFiles(folder, files);
  ok(timed([CLI, 'import', '.claude/agents'], folder).status === 0);
  const [[edited, { fragments }]] = Object.entries(parse(read('prompts.config.yaml')).agents);
  const bodyOf = (text) => text.replace(/^---\n[\s\S]*?\n---\n/, '').trim();
  const build = () => {
    const run = timed([CLI, 'build'], folder);
    ok(run.status === 0, run.stderr);
    for (const [path, text] of files) ok(bodyOf(read(path)) === bodyOf(text), `${path} is wrong`);
    return run;
  };

  console.log(`  ${files.size} agents`);
  const times = interleaved(
    {
      'cold build': () => {
        for (const path of ['dist', '.claude', '.promptc', 'prompts.lock.json'])
          rmSync(join(folder, path), { recursive: true, force: true });
        return build();
      },
      'the build after a cold one': build,
      'build, nothing changed': build,
      'build after one edit': (round) => {
        const output = `.claude/agents/${edited}.md`;
        appendFileSync(join(folder, 'sources', fragments.at(-1)), `Edit ${round}.\n`);
        files.set(output, `${files.get(output).trimEnd()}\nEdit ${round}.\n`);
        return build();
      },
    },
    9,
  );
  const unchanged = times['build, nothing changed'];
  judge('one edit / nothing changed', times['build after one edit'] / unchanged, 'x', 2);
  judge('after a cold one / nothing changed', times['the build after a cold one'] / unchanged, 'x', 1.5);
}
