import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CORPUS, corpusFiles } from '../support/corpus.js';
import { project } from '../support/project.js';

const withoutOuterBlankLines = (text) => text.replace(/^(?:[ \t]*\n)+/, '').replace(/(?:\n[ \t]*)+$/, '');
const read = (file) => readFileSync(file, 'utf8').replace(/\r\n?/g, '\n');
const bodyOf = (text) => withoutOuterBlankLines(text.replace(/^---\n[\s\S]*?\n---[ \t]*(?:\n|$)/, ''));

test('every Claude agent and Cursor rule imports, builds to its own text and passes check', () => {
  const made = project();
  const folders = ['claude-agents', 'cursor-rules'];
  const { status, imported } = made.json('import', ...folders.map((folder) => join(CORPUS, folder)));
  expect(status).toBe(0);
  expect(imported).toHaveLength(folders.flatMap((folder) => corpusFiles(folder)).length);
  expect(made.build().run('check').status).toBe(0);
  for (const { name, from, target } of imported) {
    const place = target === 'cursor' ? '.cursor/rules' : '.claude/agents';
    const body = bodyOf(read(resolve(made.folder, from)));
    expect(withoutOuterBlankLines(made.prompt(name)), name).toBe(body);
    expect(bodyOf(made.read(`${place}/${from.split('/').at(-1)}`)), name).toBe(body);
  }
});

test("TunaCode's sections and a template give what its own composer gives", () => {
  const order = `agent_role search_pattern critical_rules tool_use completion parallel_exec output_style examples
    advanced_patterns system_info user_instructions`.split(/\s+/);
  const made = project({ 'main.md': order.map((name) => `{{${name.toUpperCase()}}}`).join('\n\n====\n\n') });
  expect(made.json('import', 'main.md', join(CORPUS, 'tunacode/sections')).status).toBe(0);
  expect(createHash('sha256').update(made.build().prompt('main')).digest('hex')).toBe(
    'fa70b241831481ce3628a00521ba3304292eeec871cee488ea90fc6f568b3858',
  );
});

test("TunaCode's single file is split, and comes back whole", () => {
  const file = join(CORPUS, 'tunacode/single-file.md');
  const made = project();
  expect(made.json('import', file).imported[0].fragments).toHaveLength(10);
  expect(made.build().prompt('single-file')).toBe(`${withoutOuterBlankLines(read(file))}\n`);
});
