import { compile } from 'promptc';
import { parse } from 'yaml';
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

/** Splits a file whose frontmatter starts at byte 0. The blank line after it is no part of the body. */
export function splitFrontmatter(file) {
  const [, yaml, body] = /^---\n((?:.*\n)*?)---\n\n?([\s\S]*)$/.exec(file);
  return {
    yaml,
    body,
    get settings() {
      return parse(yaml);
    },
  };
}

export const PROMPT = 'dist/helper/system_prompt.md';
/** The file that holds each target's prompt. */
export const FILES = {
  'kimi-cli': '.kimi/agents/helper.md',
  'kimi-code': '.kimi-code/agents/helper.md',
  'claude-code': '.claude/agents/helper.md',
  opencode: '.opencode/agents/helper.md',
  cursor: '.cursor/rules/helper.mdc',
  skill: '.agents/skills/helper/SKILL.md',
  'agents-md': 'AGENTS.md',
};
export const RUNTIMES = Object.keys(FILES);
export const WITH_FRONTMATTER = ['kimi-code', 'claude-code', 'opencode', 'cursor', 'skill'];
export const WITHOUT_VARIABLES = ['claude-code', 'opencode', 'cursor', 'skill', 'agents-md'];

export function bodyOf({ outputs }, target) {
  const file = outputs[FILES[target]];
  return WITH_FRONTMATTER.includes(target) ? splitFrontmatter(file).body : file;
}
