import { parse } from 'yaml';
import { compile } from '../../src/index.js';
import { MANIFEST } from './project.js';

/** A project with one agent, `helper`, made of `sources/a.md`. `agent` and `settings` add to its manifest. */
export function helperFiles(targets, text = 'Be brief.\n', { agent, name = 'helper', ...settings } = {}) {
  const agents = { [name]: { description: 'Helps', fragments: ['*.md'], targets, ...agent } };
  return { [MANIFEST]: JSON.stringify({ ...settings, agents }, undefined, 2), 'sources/a.md': text };
}

/** Compiles in memory. `outputs` is by path, and `problems` holds a "severity code" for each diagnostic. */
export async function compileFiles(files) {
  const { diagnostics, agents } = await compile({ files });
  return {
    diagnostics,
    problems: diagnostics.map(({ severity, code }) => `${severity} ${code}`),
    outputs: Object.fromEntries(agents.flatMap(({ outputs }) => outputs.map(({ path, content }) => [path, content]))),
  };
}

export function compileHelper(...args) {
  return compileFiles(helperFiles(...args));
}

/** Splits a file whose frontmatter starts at byte 0. */
export function splitFrontmatter(file) {
  const [, yaml, body] = /^---\n((?:.*\n)*?)---\n([\s\S]*)$/.exec(file);
  return {
    yaml,
    body,
    get settings() {
      return parse(yaml);
    },
  };
}
