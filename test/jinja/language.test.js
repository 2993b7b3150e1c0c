// Holds both runtimes equal to real Jinja2.
import fc from 'fast-check';
import { compile } from 'promptc';
import { expect, test } from 'vitest';
import { CALLABLES } from '../../src/compiler/language/operations.js';
import { generatedTemplates, TYPES, valuesOfTypes } from '../support/expressions.js';
import { runPython } from '../support/jinja.js';
import { MANIFEST } from '../support/project.js';
import { settings } from '../support/property.js';
import { renderInJavaScript, renderInPython } from '../support/python.js';

// JSON has one kind of number, so this Jinja2 is told that a whole result is an int. Nothing else is changed.
const RENDER = `
import json, sys
from jinja2 import DictLoader
from jinja2.sandbox import SandboxedEnvironment

def whole(value):
    return int(value) if isinstance(value, float) and value.is_integer() else value

class Environment(SandboxedEnvironment):
    intercepted_binops = frozenset(["+", "-", "*", "/", "//", "%", "**"])
    def call_binop(self, context, operator, left, right):
        return whole(super().call_binop(context, operator, left, right))

def render(job, values):
    environment = Environment(loader=DictLoader(job["files"]), trim_blocks=job["trimBlocks"], lstrip_blocks=job["lstripBlocks"])
    for name in ["float", "round"]:
        environment.filters[name] = lambda *args, own=environment.filters[name]: whole(own(*args))
    total = environment.filters["sum"]
    environment.filters["sum"] = lambda *args, **named: whole(total(environment, *args, **named))
    try:
        return {"text": environment.get_template("main.j2").render(values)}
    except Exception as error:
        return {"error": repr(error)}

json.dump([[render(job, values) for values in job["cases"]] for job in json.load(sys.stdin.buffer)], sys.stdout)
`;

async function built({ files, trimBlocks, lstripBlocks }) {
  const manifest = {
    jinja: { trimBlocks, lstripBlocks },
    placeholders: TYPES,
    agents: { a: { fragments: ['main.j2'], trim: false, targets: ['module', 'python'] } },
  };
  const sources = Object.entries(files).map(([name, text]) => [`sources/${name}`, text]);
  const { agents, diagnostics } = await compile({
    files: { [MANIFEST]: JSON.stringify(manifest), ...Object.fromEntries(sources) },
  });
  const error = diagnostics.find(({ severity, code }) => severity === 'error' && code !== 'prompt-empty')?.message;
  const output = (ending) => agents[0].outputs.find(({ path }) => path.endsWith(ending)).content;
  return error ? { error } : { agent: JSON.parse(output('.json')), source: output('.py') };
}

/** For each job and case, what Jinja2 and the two runtimes give. An error of the build stands for both runtimes. */
async function renderAll(given) {
  const jobs = given.map((job) => ({ trimBlocks: false, lstripBlocks: false, cases: [{}], ...job }));
  const builds = [];
  for (const job of jobs) builds.push(await built(job));
  const inJinja = runPython(['-c', RENDER], jobs);
  const inPython = renderInPython(
    builds.map(({ source = '' }, index) => ({
      source,
      cases: source ? jobs[index].cases.map((values) => ({ values })) : [],
    })),
  );
  return jobs.flatMap(({ cases, ...job }, index) =>
    cases.map((values, at) => ({
      label: JSON.stringify({ ...job, values }),
      jinja: inJinja[index][at],
      python: inPython[index][at] ?? builds[index],
      javascript: builds[index].agent ? renderInJavaScript(builds[index].agent, { values }) : builds[index],
    })),
  );
}

function generatedJobs(isLoose, count) {
  const cases = fc.array(valuesOfTypes, { minLength: 4, maxLength: 4 });
  return fc
    .sample(fc.tuple(generatedTemplates(isLoose), fc.boolean(), fc.boolean(), cases), {
      ...settings(count),
      unbiased: true,
    })
    .map(([{ main, part }, trimBlocks, lstripBlocks, all]) => ({
      files: { 'main.j2': main, 'part.j2': part },
      trimBlocks,
      lstripBlocks,
      cases: all,
    }));
}

const textOf = ({ text, error }) => text ?? `error: ${error}`;

test('the example of each filter, method and test prints what the manual says', async () => {
  const examples = CALLABLES.flatMap(({ table }) => Object.values(table).map(({ example }) => example));
  // A value that is known only at run time keeps the build from working the example out.
  const late = (expression) =>
    expression.replace(/"(?:[^"\\]|\\.)*"|\b\d[\d.]*|\b(?:none|true|false)\b|\{\}|\[\]/, '[$&, on][0]');
  const results = await renderAll(
    examples.map(([expression]) => ({
      files: { 'main.j2': `{{ ${expression} }} {{ ${late(expression)} }}` },
      cases: [{ on: true }],
    })),
  );
  for (const [index, { label, ...all }] of results.entries())
    expect(Object.values(all).map(textOf), label).toEqual(Array(3).fill(`${examples[index][1]} ${examples[index][1]}`));
});

test('generated templates give the text that Jinja2 gives', { timeout: 3_600_000 }, async () => {
  const results = (await renderAll(generatedJobs(false, 300))).filter(({ jinja }) => !jinja.error);
  for (const { label, jinja, python, javascript } of results)
    expect.soft([textOf(javascript), textOf(python)], label).toEqual([jinja.text, jinja.text]);
  expect(results.length).toBeGreaterThan(1100);
});

test('on values of any type both runtimes fail, or both give the text of Jinja2', { timeout: 3_600_000 }, async () => {
  const results = await renderAll(generatedJobs(true, 300));
  for (const { label, jinja, python, javascript } of results) {
    expect.soft(python.text, label).toBe(javascript.text);
    if (!javascript.error && !jinja.error) expect.soft(javascript.text, label).toBe(jinja.text);
  }
  expect(results.filter(({ javascript }) => javascript.text).length).toBeGreaterThan(results.length / 3);
});
