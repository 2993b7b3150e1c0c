import { deepStrictEqual, ok } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { countTokens } from 'gpt-tokenizer';
import { writeFiles } from './workloads.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const CLI = here('../lib/cli/promptc.cjs');
export const OTHER_CLI = resolve(process.env.BENCH_AGAINST ?? '', 'lib/cli/promptc.cjs');
export const WITH_MEMORY = ['--expose-gc', '--require', here('report-memory.cjs')];
/** Extra certificates add tens of milliseconds to every start of Node. */
export const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, GITHUB_ACTIONS: undefined };

/** Runs one whole Node process. */
export function timed(args, cwd) {
  const startedAt = performance.now();
  const run = spawnSync(process.execPath, args, { cwd, env: ENV, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return { ...run, milliseconds: performance.now() - startedAt };
}

function manifestOf({ agents, header = '', agentKeys = '' }) {
  const agentText = ([name, parts]) =>
    `  ${name}:\n    fragments:\n${parts.map((part) => `      - ${part}.md\n`).join('')}    sections: [${parts.join(', ')}]\n    budget: 1000000\n${agentKeys}`;
  return `${header}agents:\n${[...agents].map(agentText).join('')}`;
}

const plain = {
  setUp: ({ agents }) => [['agents.json', JSON.stringify([...agents])]],
  outputOf: (agent) => `dist/${agent}/system_prompt.md`,
};

const promptc = {
  ...plain,
  script: [CLI],
  setUp: (workload) => [['prompts.config.yaml', manifestOf(workload)], ...(workload.otherFiles ?? [])],
  hasLock: true,
};

const TOOLS = {
  floor: { ...plain, script: [here('peers/floor.cjs')] },
  dotprompt: { ...plain, script: [here('peers/dotprompt.js')] },
  'agents-md': {
    script: [here('node_modules/agents-md/dist/cli/index.js'), 'compose'],
    setUp: ({ agents }) =>
      [...agents].map(([name, parts]) => [
        `agents/${name}/main.agents.md`,
        `<!-- agents-md: target=. ${parts.map((part) => `import=@../../sources/${part}.md`).join(' ')} -->\n`,
      ]),
    outputOf: (agent) => `agents/${agent}/AGENTS.md`,
    addsComments: true,
  },
  promptc,
  library: { ...promptc, script: [here('library.js')] },
  'other checkout': { ...promptc, script: [OTHER_CLI] },
};

/** One tool's own copy of a workload. */
export class Copy {
  constructor(scratch, tool, workload) {
    this.tool = TOOLS[tool];
    this.folder = mkdtempSync(join(scratch, `${tool}-`));
    this.workload = workload;
    this.agents = workload.agents;
    this.fragments = new Map(workload.fragments);
    writeFiles(this.folder, [
      ...this.tool.setUp(workload),
      ...[...this.fragments].map(([name, text]) => [`sources/${name}.md`, text]),
    ]);
  }

  /** Back to no cache and no outputs. */
  clean() {
    const generated = [
      'dist',
      '.claude',
      '.promptc',
      'prompts.lock.json',
      ...[...this.agents.keys()].map(this.tool.outputOf),
    ];
    for (const path of generated) rmSync(join(this.folder, path), { recursive: true, force: true });
    return this;
  }

  /** Changes one sentence of a fragment to something that it has never been. */
  edit(name, serial) {
    this.fragments.set(
      name,
      `${this.fragments
        .get(name)
        .replace(/ Edit \d+\.\n$/, '')
        .trimEnd()} Edit ${serial}.\n`,
    );
    writeFiles(this.folder, [[`sources/${name}.md`, this.fragments.get(name)]]);
    return this;
  }

  /** Times one whole process, then verifies what it wrote. */
  run(args = [], nodeFlags = []) {
    const { status, stderr, milliseconds } = timed([...nodeFlags, ...this.tool.script, ...args], this.folder);
    ok(status === 0, stderr);
    this.verify();
    return { milliseconds, stderr };
  }

  /** Of a cold build, in MB. */
  peakMemory() {
    return Number(/peak (\S+)/.exec(this.clean().run(['build'], WITH_MEMORY).stderr)[1]);
  }

  verify() {
    const read = (path) => readFileSync(join(this.folder, path), 'utf8');
    const lock = this.tool.hasLock && JSON.parse(read('prompts.lock.json'));
    for (const [agent, parts] of this.agents) {
      const output = read(this.tool.outputOf(agent));
      const source = parts.map((part) => this.fragments.get(part)).join('\n');
      const expected = this.workload.expected?.(source) ?? source;
      const comparable = (text) =>
        this.tool.addsComments
          ? text
              .replace(/<!--.*?-->/gs, '')
              .replace(/\s+/g, ' ')
              .trim()
          : text;
      ok(comparable(output) === comparable(expected), `${this.folder}: the prompt of ${agent} is wrong`);
      if (lock) deepStrictEqual(lock.agents[agent].tokens, exactCount(expected));
      this.workload.verifyTargets?.(read, agent, source);
    }
  }
}

export function promptcRuns(copy) {
  return {
    'cold build': () => copy.clean().run(['build']),
    'build, nothing changed': () => copy.run(['build']),
    'check, nothing changed': () => copy.run(['check']),
    'build after one edit': (round) => copy.edit('part-0', round).run(['build']),
  };
}

const counts = new Map();

function exactCount(text) {
  if (!counts.has(text)) counts.set(text, countTokens(text, { disallowedSpecial: new Set() }));
  return counts.get(text);
}
