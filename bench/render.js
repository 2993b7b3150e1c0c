// Renders real templates beside precompiled Nunjucks and beside Jinja2. All must give the same text.
import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import nunjucks from 'nunjucks';
import { render } from '../lib/esm/runtime.js';
import { judge, median, show } from './figures.js';
import { CLI } from './tools.js';
import { range } from './workloads.js';

const FOLDER = process.env.PROMPTC_TEMPLATES ?? fileURLToPath(new URL('../../shared/templates', import.meta.url));
const ROUNDS = 21;

const skills = range(20).map((index) => ({
  name: `skill-${index}`,
  trigger: `word${index}`,
  location: index % 2 ? `/skills/${index}` : '',
  content: 'Read the file first, and then say what you found. '.repeat(10),
}));

/** Without values, a template takes those of its first recorded case. */
const TEMPLATES = [
  { project: 'openhands', file: 'skill_knowledge_info.j2', values: { triggered_agents: skills } },
  { project: 'rd-agent', file: 'scenarios-data_science-proposal-exp_gen-prompts_v2-hypothesis_select-system.j2' },
];

/** The median CPU time of one call of each, in microseconds. */
function timeInJavaScript(calls) {
  const timeOf = (call) => {
    const start = process.cpuUsage();
    for (let count = 0; count < 5000; count++) call();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 5000;
  };
  const rounds = range(ROUNDS).map(() => calls.map(timeOf));
  return calls.map((_call, index) => median(rounds.map((round) => round[index])));
}

export function renderTemplates(scratch) {
  if (!existsSync(FOLDER)) return console.log('  skipped: set PROMPTC_TEMPLATES');
  for (const { project, file, values: own } of TEMPLATES) {
    const cwd = mkdtempSync(join(scratch, 'render-'));
    cpSync(join(FOLDER, project, file), join(cwd, 'a.j2'));
    for (const args of [['import', 'a.j2'], ['build']])
      execFileSync(process.execPath, [CLI, ...args], { cwd, stdio: 'pipe' });
    const values = own ?? JSON.parse(readFileSync(join(FOLDER, project, 'cases.json'), 'utf8'))[file][0].values;
    const agent = JSON.parse(readFileSync(join(cwd, 'dist/a/prompt.json'), 'utf8'));
    const source = readFileSync(join(cwd, 'a.j2'), 'utf8').replace(/\n$/, '');
    const compiled = nunjucks.compile(source, new nunjucks.Environment(null, { autoescape: false }), file, true);
    const calls = [() => render(agent, { values }).text, () => compiled.render(values)];

    const script = fileURLToPath(new URL('peers/render.py', import.meta.url));
    const input = JSON.stringify({ values, rounds: ROUNDS });
    const python = JSON.parse(execFileSync(process.env.PROMPTC_PYTHON ?? 'python3', [script], { cwd, input }));
    for (const text of [...calls.map((call) => call()), python.texts[0]]) deepStrictEqual(text, python.texts[1]);

    console.log(`  ${file}, ${python.texts[0].length} characters`);
    for (const [language, peer, [ours, theirs], most] of [
      ['JavaScript', 'Nunjucks', timeInJavaScript(calls), 1],
      ['Python', 'Jinja2', python.times, 2],
    ]) {
      show(`promptc in ${language}`, ours, 'µs');
      show(peer, theirs, 'µs');
      judge(`promptc / ${peer}`, ours / theirs, 'x', most);
    }
  }
}
