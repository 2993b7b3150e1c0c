import { spawnSync } from 'node:child_process';

// The settings are those of Kimi CLI's own loader, which also strips the file before it renders it.
const RENDER = `
import json, sys
from jinja2 import Environment, StrictUndefined

environment = Environment(
    variable_start_string="\${",
    variable_end_string="}",
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)

def render(job):
    try:
        return {"text": environment.from_string(job["template"].strip()).render(job.get("variables", {}))}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}

json.dump([render(job) for job in json.load(sys.stdin.buffer)], sys.stdout)
`;

let python;

function findPython() {
  const { PROMPTC_PYTHON } = process.env;
  const candidates = PROMPTC_PYTHON ? [PROMPTC_PYTHON] : ['/usr/bin/python3', 'python3', 'python'];
  const found = candidates.find((command) => spawnSync(command, ['-c', 'import jinja2']).status === 0);
  if (found) return found;
  throw new Error(
    `No Jinja2 in ${candidates.join(', ')}. Install python3-jinja2, or set PROMPTC_PYTHON to a Python that has it.`,
  );
}

/** Renders each `{ template, variables }` with real Jinja2, as Kimi CLI does. Each result is `{ text }` or `{ error }`. */
export function renderWithKimi(jobs) {
  return runPython(['-c', RENDER], jobs);
}

export function spawnPython(args, options) {
  python ??= findPython();
  return spawnSync(python, args, { encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY, ...options });
}

/** Runs a program that reads JSON and prints JSON. */
export function runPython(args, input) {
  const { status, stdout, stderr, error } = spawnPython(args, { input: JSON.stringify(input) });
  if (status !== 0) throw new Error(`${python} failed: ${stderr || error}`);
  return JSON.parse(stdout);
}
