import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const CLAUDE = '.claude/agents/r.md';
const frontmatter = (lines) => `---\nname: r\n${lines}\n---\n\n# Heading\n`;
const toml = (line) => `name = "r"\ndescription = "No. # 1"\n${line}\ndeveloper_instructions = """\n# Heading\n"""\n`;
const kimi = (line) => `version: 1\nagent:\n  name: r\n  ${line}\n  system_prompt_path: ./p.md\n  tools: []\n`;

function commentsLostFrom(file, text) {
  const { ok, diagnostics } = project({ [file]: text, 'p.md': 'Review.\n' }).json('import', file);
  expect(ok).toBe(true);
  return diagnostics
    .filter(({ message }) => message.includes('comment'))
    .map(({ code, excerpt }) => `${code} ${excerpt.text.slice(excerpt.start, excerpt.end)}`);
}

test.each([
  [CLAUDE, frontmatter('# Why\ndescription: Reviews.')],
  [CLAUDE, frontmatter('description: Reviews.\ntools: [Read] # Why')],
  ['.codex/agents/r.toml', toml('# Why')],
  ['agent.yaml', kimi('# Why')],
])('import warns of a comment in %s (%#)', (file, text) => {
  expect(commentsLostFrom(file, text)).toEqual(['import-incomplete # Why']);
});

test.each([
  [CLAUDE, frontmatter('description: |\n  # Reviews\n  code')],
  [CLAUDE, frontmatter('description: "Reviews # 1"')],
  [CLAUDE, frontmatter('description: Reviews issue #1')],
  ['.codex/agents/r.toml', toml('')],
])('a # that is kept in %s is no such comment (%#)', (file, text) => {
  expect(commentsLostFrom(file, text)).toEqual([]);
});
