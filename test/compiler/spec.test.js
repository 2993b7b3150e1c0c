import { readdirSync, readFileSync } from 'node:fs';
import { compile } from 'promptc';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';

// Each case in spec/*.yaml has:
//   text         the fragment a.md of the agent `a`; or `files`, by their paths from sources/
//   agent        more keys for that agent, and `project`, more keys for the manifest; or the whole `manifest`
//   output       the prompt of `a`, or `same` if that is `text`; or `outputs` by agent
//   diagnostics  each as "code file:line:column", or only its start; and `says`, words that they must hold

function manifestOf({ manifest, project = '', agent = '' }) {
  const keys = /^fragments:/m.test(agent) ? agent : `fragments: [a.md]\n${agent}`;
  // Many cases share one set of declarations, and each uses only some. test/rules has the cases for unused names.
  const rules = /^rules:/m.test(project) ? '' : '\nrules: { flag-unused: off, placeholder-unused: off }';
  return manifest ?? `agents:\n  a:\n${keys.trimEnd().replace(/^/gm, '    ')}\n${project}${rules}`;
}

const folder = new URL('spec/', import.meta.url);

describe.each(readdirSync(folder))('%s', (file) => {
  test.each(Object.entries(parse(readFileSync(new URL(file, folder), 'utf8'))))('%s', async (_name, spec) => {
    const sources = Object.entries({ ...(spec.text === undefined ? {} : { 'a.md': spec.text }), ...spec.files });
    const files = Object.fromEntries(sources.map(([path, text]) => [`sources/${path}`, text]));
    const { diagnostics, agents } = await compile({ files: { ...files, 'prompts.config.yaml': manifestOf(spec) } });

    const expected = [spec.diagnostics ?? []].flat();
    const found = diagnostics.map(({ code, file = '', line, column }, index) => {
      const words = [
        code,
        `${file.replace(/^sources\//, '').replace('prompts.config.yaml', 'manifest')}:${line}:${column}`,
      ];
      return words.slice(0, expected[index]?.split(' ').length).join(' ');
    });
    expect(found).toEqual(expected);
    const said = diagnostics.flatMap(({ severity, message, help, agents: reached }) => [
      `${severity}: ${message}`,
      help,
      `agents: ${reached}.`,
    ]);
    for (const words of [spec.says ?? []].flat()) expect(said.join('\n')).toContain(words);

    const outputs =
      spec.outputs ?? (spec.output === undefined ? undefined : { a: spec.output === 'same' ? spec.text : spec.output });
    if (outputs) expect(Object.fromEntries(agents.map(({ name, text }) => [name, text]))).toEqual(outputs);
    else expect(expected).not.toEqual([]);
  });
});
