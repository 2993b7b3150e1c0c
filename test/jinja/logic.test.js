import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { compile } from 'promptc';
import { render } from 'promptc/runtime';
import { expect, test } from 'vitest';
import { CORPUS } from '../support/corpus.js';
import { renderWithKimi, runPython, spawnPython } from '../support/jinja.js';
import { inputs, manifestFor, templates, VARS } from '../support/logic.js';
import { MANIFEST, project } from '../support/project.js';
import { settings } from '../support/property.js';
import { renderInPython } from '../support/python.js';

const RENDER = `
import json, sys
from jinja2 import Environment
environment = Environment(trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
templates = [(environment.from_string(job["template"]), job["cases"]) for job in json.load(sys.stdin.buffer)]
json.dump([[template.render(case) for case in cases] for template, cases in templates], sys.stdout)
`;

const withoutOuterBlankLines = (text) => text.replace(/^[ \t\n]*$|^(?:[ \t]*\n)+|\n[ \t\n]*$/g, '');

async function outputsOf(files) {
  const { agents, diagnostics } = await compile({ files });
  expect(
    diagnostics.filter(({ severity }) => severity === 'error'),
    JSON.stringify(files),
  ).toEqual([]);
  return (ending) => agents[0].outputs.find(({ path }) => path.endsWith(ending)).content;
}

test('JavaScript, the generated Python and Jinja2 give the same text', async () => {
  const samples = fc.sample(fc.tuple(templates(), fc.array(inputs, { minLength: 5, maxLength: 5 })), settings(300));
  const jobs = [];
  for (const [template, cases] of samples) {
    const manifest = manifestFor({ fragments: 'a.md', targets: ['module', 'python'] });
    const output = await outputsOf({ [MANIFEST]: manifest, 'sources/a.md': template });
    jobs.push({ template, cases, source: output('.py'), agent: JSON.parse(output('.json')) });
  }
  const inPython = renderInPython(jobs.map(({ source, cases }) => ({ source, cases })));
  const inJinja = runPython(
    ['-c', RENDER],
    jobs.map(({ template, cases }) => ({
      template,
      cases: cases.map(({ flags, values }) => ({ ...VARS, ...flags, ...values })),
    })),
  );
  for (const [job, { template, cases, agent }] of jobs.entries()) {
    for (const [index, options] of cases.entries()) {
      const { text } = render(agent, options);
      const label = JSON.stringify({ template, options });
      expect(inPython[job][index].text, label).toBe(text);
      expect(withoutOuterBlankLines(text), label).toBe(withoutOuterBlankLines(inJinja[job][index]));
    }
  }
  expect(jobs.filter(({ agent }) => /"(?:when|for)":/.test(JSON.stringify(agent))).length).toBeGreaterThan(
    jobs.length / 2,
  );

  const longest = jobs.toSorted((a, b) => b.template.length - a.template.length).slice(0, 3);
  const folder = project(Object.fromEntries(longest.map(({ source }, index) => [`prompt${index}.py`, source])));
  expect(spawnPython(['-m', 'mypy', '--strict', '.'], { cwd: folder.folder })).toMatchObject({ status: 0 });
});

test("Kimi CLI's Jinja gives what the runtime gives, to the last blank line", async () => {
  const texts = templates({ hasLists: false, pieces: ['${x}', '{#a}', '$'] }).map((text) =>
    text.replaceAll('${{', '$ {{'),
  );
  const included = texts.map((text) => `${text}{file:c.md}`);
  const jobs = [];
  for (const [a, b, c, cases] of fc.sample(
    fc.tuple(texts, included, texts, fc.array(inputs, { minLength: 4, maxLength: 4 })),
    settings(200),
  )) {
    const fragments = ['a.md', { path: 'b.md', title: 'B', when: { has: 'CWD' } }];
    const manifest = manifestFor({ fragments, targets: ['module', 'kimi-cli'] });
    const files = { [MANIFEST]: manifest, 'sources/a.md': a, 'sources/b.md': b, 'sources/c.md': c };
    const output = await outputsOf(files);
    for (const { values } of cases) {
      const variables = { KIMI_OS: values.OS, KIMI_WORK_DIR: values.CWD };
      // The dots keep Kimi's loader from stripping the file.
      const template = `.\n${output('agents/a.md')}.`;
      jobs.push({ template, variables, files, text: `.\n${render(JSON.parse(output('.json')), { values }).text}.` });
    }
  }
  for (const [index, result] of renderWithKimi(jobs).entries())
    expect(result, JSON.stringify(jobs[index])).toEqual({ text: jobs[index].text });
});

test("Kimi's own system.md is one fragment for kimi-cli, module and python", async () => {
  const original = readFileSync(join(CORPUS, 'kimi-cli/system.md'), 'utf8');
  const manifest = `
placeholders: { ROLE_ADDITIONAL: {} }
agents:
  a: { fragments: system.md, targets: { module: {}, python: {}, kimi-cli: { system_prompt_args: { ROLE_ADDITIONAL: '' } } } }`;
  const output = await outputsOf({ [MANIFEST]: manifest, 'sources/system.md': original });
  const named = Object.fromEntries(Array.from(original.matchAll(/\$\{(\w+)\}/g), ([, name]) => [name, `<${name}>`]));
  const cases = ['Linux', 'Windows'].flatMap((KIMI_OS) =>
    ['', '- /data'].map((folders) => ({ ...named, KIMI_OS, KIMI_ADDITIONAL_DIRS_INFO: folders })),
  );
  const inKimi = (template) =>
    renderWithKimi(cases.map((variables) => ({ template, variables }))).map(({ text }) => text);
  const expected = inKimi(original);
  expect(new Set(expected).size).toBe(4);
  expect(inKimi(output('agents/a.md'))).toEqual(expected);
  const ended = expected.map((text) => `${text}\n`);
  expect(cases.map((values) => render(JSON.parse(output('.json')), { values }).text)).toEqual(ended);
  const [inPython] = renderInPython([{ source: output('.py'), cases: cases.map((values) => ({ values })) }]);
  expect(inPython.map(({ text }) => text)).toEqual(ended);
});
