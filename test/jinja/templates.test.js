// Public projects' templates, imported as they are, give the text that Jinja2 was recorded to give.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { MANIFEST, project, REPOSITORY } from '../support/project.js';
import { renderInJavaScript, renderInPython } from '../support/python.js';

const FOLDER = resolve(process.env.PROMPTC_TEMPLATES ?? join(REPOSITORY, '../shared/templates'));

const hashOf = ({ text, error }) => error ?? createHash('sha256').update(text.trim()).digest('hex').slice(0, 16);

test.each(['holmesgpt', 'marvin', 'openhands', 'rd-agent', 'smolagents'])('%s', (name) => {
  const read = (file) => readFileSync(join(FOLDER, name, file), 'utf8');
  const templates = readdirSync(join(FOLDER, name), { recursive: true }).filter((file) =>
    /\.(?:j2|jinja2?)$/.test(file),
  );
  const files = Object.fromEntries(templates.map((file) => [`t/${file}`, read(file)]));
  const made = project(files);
  const { imported, skipped, diagnostics } = made.json('import', 't');
  expect(made.contents()).toEqual({ ...files, [MANIFEST]: expect.any(String) });

  const errors = diagnostics.filter(({ severity, line, help }) => severity === 'error' && line && help);
  const left = skipped.filter(({ reason }) => reason !== 'empty').map(({ path }) => path);
  expect(errors.map(({ file }) => file).sort()).toEqual(left.sort());

  made.build();
  const jobs = Object.entries(JSON.parse(read('cases.json'))).map(([file, cases]) => {
    const agent = imported.find(({ from }) => from === `t/${file}`)?.name;
    expect(agent, file).toBeDefined();
    const output = (ending) => made.read(`dist/${agent}/prompt.${ending}`);
    return { file, cases, source: output('py'), prompt: JSON.parse(output('json')) };
  });
  const inPython = renderInPython(jobs);
  for (const [index, { file, cases, prompt }] of jobs.entries()) {
    const recorded = cases.map(({ sha256 }) => sha256);
    expect
      .soft(
        cases.map((each) => hashOf(renderInJavaScript(prompt, each))),
        file,
      )
      .toEqual(recorded);
    expect.soft(inPython[index].map(hashOf), file).toEqual(recorded);
  }
});
